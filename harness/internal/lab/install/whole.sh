# Saves all that an install did to a container node, and brings it back on a new one. $1 is the step.
# Files go in two archives. What lives only in the kernel is written down as commands, in replay.sh.
set -o pipefail
export LC_ALL=C
work=/run/checkpoint

# files lists those that pass a test of find's, without what the kubelet, the runtime and systemd make anew.
files() {
	local anew=() path
	for path in /var/lib/kubelet/{pods,plugins,plugins_registry,pod-resources,device-plugins} /var/lib/cni \
		/var/log/{pods,containers,journal} /run/{checkpoint,systemd,containerd,crio,k3s,log,netns,udev,lock,mount} \
		/run/{host-settings,credentials,dbus,user,utmp,'job-*','*.pid'}; do
		anew+=(-o -path "$path")
	done
	find / /var /tmp /run -xdev -ignore_readdir_race \( -type s -o -type p "${anew[@]}" \) -prune -o "$@" -print0 | sort -zu
}

# The engine unpacks the first archive, and sees neither the node's tmpfs nor the files that it would manage itself.
unseen='^/(run|tmp)(/|$)|^/etc/(hosts|hostname|resolv\.conf)$'

# pack ends with 1 when a file changes under it. The second archive then has that file.
pack() {
	tar --create --sparse --xattrs --xattrs-include='*' --numeric-owner --ignore-failed-read --blocking-factor 512 \
		--no-recursion --null --files-from - 2>$work/complaints || [ $? = 1 ] || { cat $work/complaints >&2; exit 2; }
}

sysctls() {
	sysctl --all --pattern '^net\.' 2>/dev/null | awk -F. '
		$3 ~ /^(conf|neigh)$/ && $4 !~ /^(all|default|lo|eth0)$/ { next }
		!/nf_conntrack_count|tcp_fastopen_key/' | sort
}

routes() { { ip -4 route show dev eth0 | sed 's/^/-4 /'; ip -6 route show dev eth0 | sed 's/^/-6 /'; } | sort; }

# unsaved describes what no checkpoint holds, but for what pods and their network make again.
unsaved() {
	echo "the host name $(hostname)"
	awk '$2 !~ "^/(var/lib/(kubelet|containers)|run/(containerd|containers|crio|k3s|netns|credentials|calico|cilium|user)|sys/fs)(/|$)" {
		print "the mount " $2 }' /proc/mounts
	ip -oneline link | awk '$2 !~ /^(cni|veth|flannel|cali|tunl0|vxlan.calico|cilium|lxc|kube-|nodelocaldns)/ {
		sub(/[@:].*/, "", $2); print "the link " $2 " with MTU " $5 }'
	ip -oneline address show scope global | awk '$2 == "eth0" || $2 == "lo" { print "the address " $4 }'
	ip rule | awk '!/fwmark|lookup local/ { print "the routing rule " $0 }'
	tc qdisc show dev eth0 | awk '$2 != "clsact" { print "the queue " $2 }'
	iptables-nft-save 2>&1 | awk '/incompatible/ { print "nftables rules in a table of iptables" }'
	find /run/systemd -regex '/run/systemd/\(transient\|system\)/.*\.\(service\|timer\)' -printf 'the unit %f\n'
	# An ssh that outlives its caller only keeps a connection open, as Ansible's does.
	ps --ppid 1 -o comm=,cgroup:9999= | awk '$1 !~ /^sshd?$/ && (!/\.service|kubepods/ || /\/ssh\.service/) { print "the process " $1 }'
}

# firewall leaves out the rules that kube-proxy and the pod network write again.
firewall() {
	local tool rules family name
	for tool in ip{,6}tables-{nft,legacy}; do
		rules=$($tool-save 2>/dev/null | awk '!/KUBE-|cali[-:]|CILIUM|CNI-|FLANNEL/') || continue
		! grep -qE '^-A |^:\S+ (DROP|-)' <<<"$rules" || printf '%s-restore <<<%q\n' $tool "$rules"
	done
	nft list tables | while read -r _ family name; do
		[[ "$family $name" =~ ^ip6?\ (filter|nat|mangle|raw|security)$|\ (hurry|kube-proxy|calico|flannel.*|cni_.*)$ ]] ||
			printf 'nft --file - <<<%q\n' "$(nft list table "$family" "$name")"
	done
}

# units starts them in their first order. One that only ran once is left out, as what it did is saved.
units() {
	systemctl list-units --type service,socket,timer --state active,activating --plain --no-legend | cut -d' ' -f1 |
		xargs -d'\n' systemctl show --property Id,Type,InactiveExitTimestampMonotonic |
		awk -v RS= -v since="$(cat $work/began)" '{
			delete unit; for (i = 1; i <= NF; i++) { split($i, pair, "="); unit[pair[1]] = pair[2] }
			if (unit["Type"] != "oneshot" && unit["InactiveExitTimestampMonotonic"] > since + 0)
				print unit["InactiveExitTimestampMonotonic"], unit["Id"] }' |
		sort -n | while read -r _ unit; do printf 'systemctl restart %q\n' "$unit"; done
}

replay() {
	printf 'sysctl -qe --load - <<<%q 2>/dev/null || true\n' "$(sysctls | comm -13 $work/sysctls -)"
	firewall
	routes | comm -23 $work/routes - | sed -E 's/^(-[46]) (.*)/ip \1 route delete \2 dev eth0/'
	routes | comm -13 $work/routes - | sed -E 's/^(-[46]) (.*)/ip \1 route replace \2 dev eth0/'
	echo systemctl daemon-reload
	units
}

case $1 in
mark)
	mkdir -p $work
	systemctl is-system-running --wait >/dev/null || true
	touch $work/first
	python3 -Sc 'import time; print(time.monotonic_ns() // 1000)' >$work/began
	sysctls >$work/sysctls
	routes >$work/routes
	unsaved | sort >$work/unsaved
	files -true >$work/files
	;;
unsaved)
	unsaved | sort | comm -3 $work/unsaved - | tr -d '\t'
	;;
first)
	replay >$work/replay.sh
	touch --date '-1 second' $work/second
	files -cnewer $work/first >$work/packed
	sed -zE "\,$unseen,d" $work/packed | pack
	;;
second)
	sort -zu $work/files $work/packed | comm -z -23 - <(files -true) >$work/deleted
	{
		files -cnewer $work/second
		files -cnewer $work/first | sed -znE "\,$unseen,p"
		printf '%s\0' $work/{deleted,replay.sh}
	} | sort -zu | pack
	;;
unpack)
	tar --extract --xattrs --xattrs-include='*' --numeric-owner --same-permissions --blocking-factor 512 --read-full-records --directory /
	;;
start)
	xargs --null --no-run-if-empty rm -rf -- <$work/deleted
	bash -e $work/replay.sh
	;;
esac
