# Reachability probes, from the node and from the network namespaces of pods that are there already.
# Each prints "KIND FROM TO DETAIL RESULT". FROM is "node" or a pod's addresses.
# Given: $peers, $service (the API's address and port), $forwards (the Corefile's resolvers), $remote (pods)
# and $hooks (webhooks, as ADDRESS,PORT). The output of the other commands is in the folder $UNKIND_OUTPUT.

# within NAMESPACE SECONDS COMMAND...
within() {
	ns=$1 limit=$(($2 + ${slow:-0})); shift 2
	if [ "$ns" = - ]; then timeout "$limit" "$@"; else nsenter --net="$ns" timeout "$limit" "$@"; fi
}

outcome() {
	case $1:$2 in
	124:* | 143:* | *timed\ out*) echo timeout ;;
	*refused*) echo refused ;;
	*No\ route* | *unreachable* | *not\ permitted* | *denied* | *not\ known* | *name\ resolution*) echo unreachable ;;
	*) echo unknown ;;
	esac
}

tcp() {
	for seconds in 1 2; do
		if said=$(within "$1" $seconds bash -c 'exec 3<>"/dev/tcp/$0/$1"' "$3" "$4" 2>&1); then result=open; else result=$(outcome $? "$said"); fi
		[ $result = timeout ] || break
	done
	echo "tcp $2 $3 $4 $result"
}

# Asks for the root's name servers, twice if need be, and prints the answer's code.
dns() {
	for seconds in 1 2; do
		said=$(within "$1" $seconds bash -c 'exec 3<>"/dev/udp/$0/$1" && printf "uk\1\0\0\1\0\0\0\0\0\0\0\0\2\0\1" >&3 && od -An -tu1 -N4 <&3' "$3" "${4:-53}" 2>&1) &&
			result=rcode$((${said##* } % 16)) && break
		result=$(outcome $? "$said")
	done
	echo "dns $2 $3 ${4:-53} $result"
}

# Linux sets Don't Fragment on a ping that fits the route, so no flag is needed, and BusyBox has none.
echoes() {
	case $2 in *:*) header=48 ;; *) header=28 ;; esac
	within "$1" 3 $pinger -c 1 -W 1 -s $(($3 - header)) "$2" >/dev/null 2>&1
}

mtu() {
	set -- "$1" "$2" "$3" $(within "$1" 3 ip -o route get "$3" 2>/dev/null | sed -n 's/.* dev \([^ ]*\).*/\1/p')
	[ -n "$4" ] && [ "$4" != lo ] || return 0
	size=$(within "$1" 3 ip -o link show dev "$4" | sed -n 's/.* mtu \([0-9]*\).*/\1/p')
	if echoes "$1" "$3" "$size"; then echo "mtu $2 $3 $size open"; return; fi
	echoes "$1" "$3" 100 || { echo "ping $2 $3 100 timeout"; return; }
	# Where path MTU discovery works, each end loses one packet to learn from.
	if echoes "$1" "$3" "$size" || echoes "$1" "$3" "$size"; then echo "mtu $2 $3 $size open"; return; fi
	echo "mtu $2 $3 $size timeout"
	for smaller in 8950 1500 1480 1450 1420 1400 1350 1300 1280 1200 1000 576; do
		{ [ $smaller -lt "$size" ] && echoes "$1" "$3" $smaller && echo "mtu $2 $3 $smaller open"; } &
	done
	wait
}

# tunnel END PORT pings the far end of a VXLAN tunnel, whose packets go to that UDP port.
tunnel() {
	if echoes - "$1" 100 || echoes - "$1" 100; then echo "tunnel node $1 $2 open"; else echo "tunnel node $1 $2 timeout"; fi
}

has bash && has timeout || exit 127
pinger=ping; has ping || pinger="busybox ping"
nameservers() { sed -n 's/^[[:space:]]*nameserver[[:space:]]*\([^[:space:]#]*\).*/\1/p' "$@" 2>/dev/null; }
routers=$({ ip route show default; ip -6 route show default; } 2>/dev/null | sed -n 's/^default via \([^ ]*\).*/\1/p' | grep -v ^fe80)
kubelet_args=$(cat "$UNKIND_OUTPUT/kubelet-args" 2>/dev/null)
flag() { echo "$kubelet_args" | sed -n "s/.* --$1[= ]\([^ ]*\).*/\1/p"; }
kubelet_config=$(flag config) kubelet_dropins=$(flag config-dir) kubelet_resolv=$(flag resolv-conf)
[ -n "$kubelet_resolv" ] || kubelet_resolv=$(cat "${kubelet_config:-/var/lib/kubelet/config.yaml}" ${kubelet_dropins:+"$kubelet_dropins"/*.conf} 2>/dev/null |
	sed -n 's/^ *"*resolvConf"*: *["'\'']*\([^"'\'' ]*\).*/\1/p' | tail -n 1)
coredns=$(grep -lx coredns /proc/[0-9]*/comm 2>/dev/null | head -n 2)
copies=$(for f in $coredns; do nameservers "${f%comm}root/etc/resolv.conf"; done)
for server in $copies; do echo "copy coredns $server 53 listed"; done
for server in $(nameservers "${kubelet_resolv:-/etc/resolv.conf}"); do echo "copy kubelet $server 53 listed"; done
resolvers=$(printf '%s\n' $(nameservers /etc/resolv.conf /run/systemd/resolve/resolv.conf $kubelet_resolv) $copies $routers $forwards | sort -u)

# With the API dead, the node's own files still name the API server and etcd's members.
named=$(grep -hsE 'server:|--initial-cluster=' /etc/kubernetes/kubelet.conf /etc/kubernetes/bootstrap-kubelet.conf /etc/kubernetes/manifests/etcd.yaml |
	grep -oE 'https://[^,/ ]+:[0-9]+' | sed 's,https://,,; s/:\([0-9]*\)$/,\1/; s/[][]//g')
for target in $({ printf '%s\n' $named; for peer in $peers; do for port in 6443 10250 2379 2380; do echo "$peer,$port"; done; done; } | sort -u); do
	tcp - node "${target%,*}" "${target##*,}" &
done
for server in $resolvers; do dns - node "$server" & done
for peer in $(printf '%s\n' $peers $routers | sort -u); do mtu - node "$peer" & done
for link in $(ip -d -o link show type vxlan 2>/dev/null | sed -n 's/^[0-9]*: \([^:@]*\).* dstport \([0-9]*\).*/\1,\2/p'); do
	ends=$({ ip route show dev "${link%,*}"; ip -6 route show dev "${link%,*}"; } 2>/dev/null | sed -n 's/.* via \([^ ]*\).* onlink.*/\1/p')
	for end in $(printf '%s\n' $ends | sort -u | head -n 8); do tunnel "$end" "${link##*,}" & done
done
# A machine outside the cluster has no way to a service, and would only wait.
[ -z "$service" ] || [ ! -d /var/lib/kubelet -a -z "$kubelet_args" ] || tcp - node $service &
[ ! -e /etc/kubernetes/manifests/kube-apiserver.yaml ] || for hook in $hooks; do tcp - node "${hook%,*}" "${hook##*,}" & done

seen=
for ns in $(for f in $coredns; do echo "${f%comm}ns/net"; done) $(ls -td /run/netns/cni-* /run/netns/????????-????-* 2>/dev/null | head -n 3); do
	from=$(within "$ns" 3 ip -o addr show scope global 2>/dev/null | while read -r _ _ _ address _; do printf '%s,' "${address%/*}"; done)
	from=${from%,}
	case "$seen " in *" $from "*) continue ;; esac
	[ -n "$from" ] || continue
	[ -z "$service" ] || tcp "$ns" "$from" $service &
	case $ns in /proc/*) for server in $resolvers; do dns "$ns" "$from" "$server" & done ;; esac
	[ -n "$seen" ] || for pod in $remote; do mtu "$ns" "$from" "$pod" & done
	seen="$seen $from"
done
wait
