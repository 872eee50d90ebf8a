package repro

import (
	"fmt"
	"slices"

	"github.com/unkind-lab/unkind/harness/internal/catalogue"
	"github.com/unkind-lab/unkind/harness/internal/diagnosis/evidence"
	"github.com/unkind-lab/unkind/harness/internal/scenario"
)

// What a laptop runs.
const mostNodes, mostControlPlanes = 4, 3

type shape struct{ controlPlanes, workers int }

func (s shape) String() string {
	return count(s.controlPlanes, "control plane") + " and " + count(s.workers, "worker")
}

func (s shape) total() int { return s.controlPlanes + s.workers }

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

func shapeOf(nodes []scenario.Node) (s shape) {
	for _, n := range nodes {
		switch n.Role {
		case scenario.ControlPlane:
			s.controlPlanes++
		case scenario.Worker:
			s.workers++
		}
	}
	return s
}

// fitTopology only ever adds nodes, so those that the template names keep their names and addresses.
func (r *Repro) fitTopology(facts Facts) {
	nodes := r.template.Environment.Nodes
	lab, wanted := shapeOf(nodes), shape{facts.ControlPlanes, facts.Workers}
	if wanted == (shape{}) && facts.Nodes > 0 && r.draft {
		r.note("Nodes: the report has %d and does not give their roles, so one is taken for a control plane.", facts.Nodes)
		wanted = shape{1, facts.Nodes - 1}
	}
	if wanted == (shape{}) {
		if facts.Nodes > 0 {
			r.note("Nodes: the report has %d and does not give their roles, so this has %s.", facts.Nodes, lab)
		} else {
			r.note("Nodes: the report does not list them, so this has %s.", lab)
		}
		return
	}
	limit, why := r.largestShape()
	grown := lab
	room := func() bool { return len(nodes) < mostNodes }
	add := func(prefix, role string, counter *int) {
		nodes = r.addNode(nodes, prefix, role)
		*counter++
	}
	// The first worker comes before further control planes, because having one matters more than their number.
	for _, workers := range []int{1, limit.workers} {
		for room() && grown.workers < min(workers, wanted.workers, limit.workers) {
			add("worker", scenario.Worker, &grown.workers)
		}
		for room() && grown.controlPlanes < min(wanted.controlPlanes, limit.controlPlanes) {
			add("cp", scenario.ControlPlane, &grown.controlPlanes)
		}
	}
	switch {
	case grown == wanted:
		r.note("Nodes: %s, as in the report, under the lab's own names.", grown)
		return
	case grown.controlPlanes >= wanted.controlPlanes && grown.workers >= wanted.workers:
		why = "the scenario needs them"
	case why == "" || grown.controlPlanes >= wanted.controlPlanes && limit.workers > 0:
		why = fmt.Sprintf("a lab is kept to %d nodes, and %d control planes", mostNodes, mostControlPlanes)
	}
	r.substitute("Nodes", grown.String(), fmt.Sprintf("%s (%s)", wanted, count(wanted.total(), "node")), why)
}

var placesPods = evidence.Lazy(`(?i)taint|cordon|nodes are available|nodeName|nodeSelector|hostPort|hostPath`)

// largestShape says how far the template may grow with its symptom and findings intact, and what holds it back.
// A fault on one node of a running cluster never qualifies: pods would just start on another.
func (r *Repro) largestShape() (shape, string) {
	s, env := r.template, r.template.Environment
	onGateway := func(f scenario.Fault) bool { return f.Node == scenario.Gateway }
	everywhere := func(f scenario.Fault) bool {
		return f.When == scenario.AfterInstall && (onGateway(f) || f.Manifest != "")
	}
	beforeInstall := func(f scenario.Fault) bool { return f.When == scenario.BeforeInstall && !onGateway(f) }
	switch {
	case r.draft:
		return shape{mostControlPlanes, mostNodes}, ""
	case env.Provider != "kind":
		return shape{}, "each further node would be a VM"
	case s.Installer != nil || s.Operation != nil || s.Control != nil || len(env.Setup)+len(env.Files)+len(env.Releases) > 0 || !env.OnBridge():
		return shape{}, "the scenario prepares its nodes one by one"
	case len(catalogue.Rounds(s)) > 1 || placesPods.Match(r.body):
	case every(s.Faults, beforeInstall) && every(s.Symptoms, func(c scenario.Check) bool { return c.Install != nil }):
		return shape{mostControlPlanes, mostNodes}, ""
	case every(s.Faults, everywhere):
		return shape{workers: mostNodes}, "further control planes could hide the symptom"
	}
	return shape{}, "further nodes could hide the symptom"
}

func every[T scenario.Fault | scenario.Check](items []T, holds func(T) bool) bool {
	return len(items) > 0 && !slices.ContainsFunc(items, func(item T) bool { return !holds(item) })
}

func (r *Repro) addNode(nodes []scenario.Node, prefix, role string) []scenario.Node {
	if len(nodes) == 1 {
		r.doc.spellOutOnlyNode(nodes[0])
	}
	added := scenario.Node{Role: role}
	for n := 1; added.Name == "" || slices.ContainsFunc(nodes, func(other scenario.Node) bool { return other.Name == added.Name }); n++ {
		added.Name = fmt.Sprintf("%s%d", prefix, n)
	}
	r.doc.appendNode(added)
	return append(slices.Clone(nodes), added)
}
