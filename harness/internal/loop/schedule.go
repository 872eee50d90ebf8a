package loop

import (
	"cmp"
	"context"
	"runtime"
	"slices"
	"time"

	"github.com/shirou/gopsutil/v4/cpu"
	"github.com/shirou/gopsutil/v4/mem"

	"github.com/unkind-lab/unkind/harness/internal/speed"
)

const (
	labMemory = 2 << 30
	// Beyond mostLabs, nodes run out of the host's inotify instances.
	mostLabs = 8
)

// Together runs work on each try, longest first. With jobs at 0 it runs as many at once as the machine has room for.
func Together(ctx context.Context, tries []Try, jobs int, work func(index int)) {
	r := room{usual: jobs, most: jobs}
	if jobs == 0 {
		r = machineRoom(ctx)
	}
	r.run(ctx, tries, work)
}

// room is how many labs run at once: usual at any time, and up to most while idle reports that the others only wait.
type room struct {
	usual, most int
	// idle takes some seconds to tell. It is nil when the user has chosen the number.
	idle func(context.Context) bool
}

// machineRoom allows a lab two thirds of a CPU, and half that while there is CPU time to spare.
func machineRoom(ctx context.Context) room {
	usual := max(1, min(runtime.GOMAXPROCS(0)*3/2/speed.Slowness(), freeMemory(ctx)/labMemory, mostLabs))
	if speed.Slowness() > 1 {
		return room{usual, usual, machineIsIdle}
	}
	return room{usual, min(2*usual, mostLabs), machineIsIdle}
}

func freeMemory(ctx context.Context) int {
	memory, err := mem.VirtualMemoryWithContext(ctx)
	if err != nil {
		return 0 // which leaves one lab
	}
	return int(memory.Available)
}

// machineIsIdle counts all of the host's work against the CPUs that this process may use, which may be fewer.
// It looks for longer than labs take to boot, during which they mostly wait. One lab too many costs more than it
// gains, since each then lives longer, and an idle control plane still takes CPU.
func machineIsIdle(ctx context.Context) bool {
	percents, err := cpu.PercentWithContext(ctx, 6*time.Second, true)
	if err != nil {
		<-ctx.Done()
		return false
	}
	var busy float64
	for _, percent := range percents {
		busy += percent / 100
	}
	return busy < 0.7*float64(runtime.GOMAXPROCS(0)) && freeMemory(ctx) > 2*labMemory
}

func (r room) run(ctx context.Context, tries []Try, work func(index int)) {
	order := make([]int, len(tries))
	for index := range order {
		order[index] = index
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(Duration(tries[b].Scenario), Duration(tries[a].Scenario)) })
	ended, used, vms := make(chan int, len(tries)), 0, 0
	leave := func(index int) {
		if used -= r.weight(tries[index]); tries[index].Provider != "kind" {
			vms--
		}
	}
	// After an interrupt the rest still run, to report at once that they were interrupted.
	for _, index := range order {
		weight := r.weight(tries[index])
		if tries[index].Provider != "kind" {
			vms++
		}
		for used+weight > r.usual {
			done, idle := r.await(ctx, ended, vms == 0 && used+weight <= r.most)
			if idle {
				break
			}
			leave(done)
		}
		used += weight
		go func() {
			work(index)
			ended <- index
		}()
	}
	for used > 0 {
		leave(<-ended)
	}
}

// weight keeps others away from an emulated VM, which may never get its API server up if it shares its two CPUs.
func (r room) weight(try Try) int {
	if r.idle == nil || try.Provider == "kind" {
		return 1
	}
	return min(r.usual, 3*len(try.Scenario.Environment.Nodes))
}

// await returns a try that has ended, or with orIdle that the machine has room for one more all the same.
func (r room) await(ctx context.Context, ended <-chan int, orIdle bool) (index int, idle bool) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	spare := make(chan struct{})
	go func() {
		for orIdle && ctx.Err() == nil {
			if r.idle(ctx) {
				close(spare)
				return
			}
		}
	}()
	select {
	case index = <-ended:
		return index, false
	case <-spare:
		return 0, true
	}
}
