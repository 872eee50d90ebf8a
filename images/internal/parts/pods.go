package parts

import (
	v1 "github.com/google/go-containerregistry/pkg/v1"

	"github.com/unkind-lab/unkind/images/internal/tree"
)

// The images that every node has beside kubeadm's.
const (
	busyboxImage = "unkind.test/busybox:1"
	toolsImage   = "unkind.test/tools:1"
)

// pod describes a pod image.
type pod struct {
	// Programs go at their paths.
	Programs map[string]Program
	// Borrow lists what is taken from the base.
	Borrow []string
	Files  tree.Tree
	// Applets links busybox's applets into /bin, where nothing else has the name.
	Applets bool
	Config  v1.Config
}

// sleeps idles, and unlike a bare sleep as process 1 it stops when it is asked to.
var sleeps = v1.Config{Cmd: []string{"sh", "-c", "trap 'exit 0' TERM INT; sleep 2147483647 & wait"}}

const busyboxPath = "usr/bin/busybox"

// shellPods lays out the images that scenarios run commands in.
func shellPods(busybox Program) map[string]pod {
	plain := pod{Programs: map[string]Program{busyboxPath: busybox}, Borrow: []string{"bin/busybox"}, Applets: true, Config: sleeps}
	tools := plain
	// Debian's busybox shell prefers its own applets to the PATH, so this image has dash.
	tools.Borrow = []string{"bin/sh", "bin/bash", "usr/bin/nsenter", "usr/bin/curl", "etc/ssl/certs/ca-certificates.crt"}
	return map[string]pod{busyboxImage: plain, toolsImage: tools}
}

// podFor lays out the image of one of kubeadm's programs where its manifests expect things.
func podFor(name string, program, etcdctl Program) pod {
	p := pod{Programs: map[string]Program{"usr/local/bin/" + name: program}, Config: v1.Config{Cmd: []string{"/usr/local/bin/" + name}}}
	switch name {
	case "pause":
		p.Borrow, p.Files = []string{"bin/busybox"}, tree.Tree{"pause": embedded(0o755, "pause")}
		p.Config = v1.Config{Entrypoint: []string{"/pause"}, User: "65535:65535"}
	case "coredns":
		// It stays root: another user would need a file capability to use NET_BIND_SERVICE.
		p = pod{Programs: map[string]Program{name: program}, Config: v1.Config{Entrypoint: []string{"/coredns"}}}
	case "etcd":
		p.Programs["usr/local/bin/etcdctl"] = etcdctl
	case "kube-proxy":
		p = withIptables(p)
		p.Borrow = append(p.Borrow, "usr/sbin/conntrack", "usr/sbin/nft", "sbin/ipset", "sbin/modprobe", "etc/protocols")
	}
	return p
}

// withIptables adds both backends, behind a wrapper that picks the one that the node uses.
func withIptables(p pod) pod {
	p.Borrow = append(p.Borrow, "bin/sh", "bin/grep", "bin/ln", "usr/sbin/xtables-nft-multi", "usr/sbin/xtables-legacy-multi",
		tree.LibraryDir+"/xtables")
	p.Files = tree.Tree{"usr/sbin/iptables-wrapper": embedded(0o755, "iptables-wrapper")}
	for _, family := range []string{"usr/sbin/iptables", "usr/sbin/ip6tables"} {
		for _, verb := range []string{"", "-save", "-restore"} {
			p.Files[family+verb] = tree.Link("iptables-wrapper")
			p.Files[family+"-nft"+verb] = tree.Link("xtables-nft-multi")
			p.Files[family+"-legacy"+verb] = tree.Link("xtables-legacy-multi")
		}
	}
	return p
}

// skeleton is what every pod image starts from.
func skeleton() tree.Tree {
	return tree.Tree{
		"tmp": tree.Dir(0o1777), "run": tree.Dir(0o755), "root": tree.Dir(0o700), "var/run": tree.Link("/run"),
		"etc/passwd":        tree.Text(0o644, "root:x:0:0:root:/root:/bin/sh\nnobody:x:65534:65534:nobody:/:/bin/false\n"),
		"etc/group":         tree.Text(0o644, "root:x:0:\nnogroup:x:65534:\n"),
		"etc/nsswitch.conf": tree.Text(0o644, "hosts: files dns\n"),
	}
}
