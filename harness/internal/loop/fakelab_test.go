package loop

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	v1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/unkind-lab/unkind/harness/internal/cluster"
	"github.com/unkind-lab/unkind/harness/internal/diagnosis/evidence"
	"github.com/unkind-lab/unkind/harness/internal/lab"
	"github.com/unkind-lab/unkind/harness/internal/lab/check"
	"github.com/unkind-lab/unkind/harness/internal/lab/install"
	"github.com/unkind-lab/unkind/harness/internal/node"
	"github.com/unkind-lab/unkind/harness/internal/scenario"
	"github.com/unkind-lab/unkind/reports"
)

// story says what a fake lab is like now, from the times at which its scripts ran. Tests run it on synctest's clock.
type story func(past) moment

// past holds when each of the scenario's scripts last ran.
type past map[string]time.Time

func (p past) did(script string) bool { return !p[script].IsZero() }

// latest is the last time that any of the scripts ran.
func (p past) latest(scripts ...string) (last time.Time) {
	for _, script := range scripts {
		if p[script].After(last) {
			last = p[script]
		}
	}
	return last
}

// moment is all that can be seen of a fake lab. The zero value is a healthy one.
type moment struct {
	pods   []v1.Pod
	events []v1.Event
	// unit is the one unit, app. Its lines are the log of the pods too.
	unit *unit
	// output and exit are those of a command check, which may hang.
	output string
	exit   int
	hangs  bool
	// installLog makes the install fail.
	installLog string
	// candidate is the answer of candidate.sh.
	candidate         string
	apiDown, diskFull bool
}

type unit struct {
	state   string
	started time.Time
	// boom holds the times at which it logged that word.
	boom []time.Time
}

func (u *unit) log(since time.Time) (text string) {
	for _, at := range u.boom {
		if !at.Before(since) && !at.After(time.Now()) {
			text += "boom\n"
		}
	}
	return text
}

// fakeLab is one machine with its API server.
type fakeLab struct {
	story   story
	cluster *cluster.Cluster
	mu      sync.Mutex
	past    past
}

func (f *fakeLab) now() moment {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.story(f.past)
}

func (f *fakeLab) Install(context.Context, []install.Stall) (*install.Attempt, error) {
	if log := f.now().installLog; log != "" {
		return &install.Attempt{Output: log, Failure: "it exited with 1"}, nil
	}
	return &install.Attempt{}, nil
}

func (f *fakeLab) Called() string { return "fake" }

func (f *fakeLab) Unanswered(context.Context) ([]reports.Request, error) { return nil, nil }

func (f *fakeLab) Unhurry(context.Context) error { return nil }

func (f *fakeLab) Target(context.Context) evidence.Target { return evidence.Target{} }

func (f *fakeLab) Delete(context.Context) error {
	f.cluster.Disconnect()
	return nil
}

func (f *fakeLab) Name() string { return "cp1" }

const fakeKubeconfig = `{"current-context": "c", "contexts": [{"name": "c", "context": {"cluster": "c", "user": "c"}}],
	"clusters": [{"name": "c", "cluster": {"server": "http://cp1:6443"}}], "users": [{"name": "c", "user": {}}]}`

func (f *fakeLab) Run(ctx context.Context, cmd node.Command) (err error) {
	line, last, now := strings.Join(cmd.Args, " "), cmd.Args[len(cmd.Args)-1], f.now()
	say := func(format string, args ...any) { _, err = fmt.Fprintf(cmd.Stdout, format, args...) }
	switch {
	case strings.Contains(line, "exec socat"):
		return f.serve(cmd.Stdin, cmd.Stdout)
	case last == cluster.AdminConf:
		say("%s", fakeKubeconfig)
	case strings.Contains(line, "log=$(mktemp)"), last == "operate":
		f.mu.Lock()
		defer f.mu.Unlock()
		f.past[last] = time.Now()
	case strings.Contains(line, "command_not_found_handle") && now.hangs:
		<-ctx.Done()
	case strings.Contains(line, "command_not_found_handle"):
		if say("%s", now.output); now.exit != 0 {
			return &node.ExitError{Code: now.exit}
		}
	case strings.Contains(line, "InvocationID") && (now.unit == nil || !slices.Contains(cmd.Args, "app")):
		say("LoadState=not-found\n\f\n\n\f\n")
	case strings.Contains(line, "InvocationID"):
		seconds, _ := strconv.Atoi(last)
		u := now.unit
		say("LoadState=loaded\nActiveState=%s\nRun=1\nAge=%.0f\n\f\n%s\n\f\n%s", u.state, time.Since(u.started).Seconds(),
			u.log(time.Now().Add(-time.Duration(seconds)*time.Second)), u.log(u.started))
	case strings.Contains(line, hostScript):
		say("%d 4096\n8000000\n", map[bool]int{true: 100, false: 1 << 22}[now.diskFull])
	case strings.Contains(line, candidateScript):
		say("%s\n", now.candidate)
	}
	return err
}

func (f *fakeLab) serve(in io.Reader, out io.Writer) error {
	for requests := bufio.NewReader(in); ; {
		request, err := http.ReadRequest(requests)
		if err != nil {
			return err
		}
		if _, err := io.Copy(io.Discard, request.Body); err != nil || f.now().apiDown {
			return errors.New("connection refused")
		}
		recorder := httptest.NewRecorder()
		recorder.Header().Set("Content-Type", "application/json")
		if answer := f.answer(request); answer == nil {
			recorder.WriteHeader(http.StatusNotFound)
		} else if err := json.NewEncoder(recorder).Encode(answer); err != nil {
			return err
		}
		response := recorder.Result()
		response.ContentLength = int64(recorder.Body.Len())
		if err := response.Write(out); err != nil {
			return err
		}
	}
}

func (f *fakeLab) answer(request *http.Request) any {
	now, query := f.now(), request.URL.Query()
	// Every pod of the health gate has ended well by the time that it is made.
	probe := v1.Pod{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "Pod"}, ObjectMeta: metav1.ObjectMeta{Name: "probe", Namespace: "default"}}
	probe.Status.ContainerStatuses = []v1.ContainerStatus{{State: v1.ContainerState{Terminated: &v1.ContainerStateTerminated{}}}}
	switch resource := path.Base(request.URL.Path); {
	case request.Method != http.MethodGet:
		return probe
	case query.Has("watch"):
		return map[string]any{"type": "ADDED", "object": probe}
	case resource == "nodes":
		ready := v1.NodeStatus{Conditions: []v1.NodeCondition{{Type: v1.NodeReady, Status: v1.ConditionTrue}}}
		return v1.NodeList{Items: []v1.Node{{ObjectMeta: metav1.ObjectMeta{Name: "cp1"}, Status: ready}}}
	case resource == "events":
		return v1.EventList{Items: now.events}
	case resource == "pods":
		return v1.PodList{Items: slices.DeleteFunc(now.pods, func(pod v1.Pod) bool {
			key, value, _ := strings.Cut(query.Get("labelSelector"), "=")
			elsewhere := strings.Contains(request.URL.Path, "/namespaces/") && !strings.Contains(request.URL.Path, "/"+pod.Namespace+"/")
			return elsewhere || pod.Labels[key] != value
		})}
	case resource == "log":
		seconds, err := strconv.Atoi(query.Get("sinceSeconds"))
		if since := time.Now().Add(-time.Duration(seconds) * time.Second); err == nil && since.After(now.unit.started) {
			return now.unit.log(since)
		}
		return now.unit.log(now.unit.started)
	}
	return nil
}

type unwatched struct{}

func (unwatched) Step(string)   {}
func (unwatched) Output(string) {}
func (unwatched) Phase(string)  {}

// parse loads a scenario whose one fault is the script "break".
func parse(t *testing.T, text string) *scenario.Scenario {
	t.Helper()
	s, err := scenario.Parse([]byte("apiVersion: unkind/v1\nkind: Scenario\nname: test\nsummary: test\nfaults: [{run: break}]\n"+text), scenario.Origin{}, nil)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func fakeBlueprint() *lab.Blueprint {
	member := cluster.Member{Name: "cp1", Role: scenario.ControlPlane, Joins: true}
	return &lab.Blueprint{Provider: "kind", Members: []cluster.Member{member}, Artifacts: map[string]reports.Part{"kubelet": {}}}
}

func fakeBench(blueprint *lab.Blueprint, follows story) *bench {
	f := &fakeLab{story: follows, past: past{"boot": time.Now().Add(-time.Hour)}}
	f.cluster = &cluster.Cluster{Hosts: []cluster.Host{{Member: blueprint.Members[0], Node: f}}, Gateway: f, Family: "ipv4",
		Kubernetes: "v1.30.3", Kubeconfig: cluster.Location{Node: "cp1", Path: cluster.AdminConf}}
	return &bench{machines: f, blueprint: blueprint, Scene: check.Scene{Cluster: f.cluster, Since: time.Now()}}
}

// play runs a scenario on labs that follow the story.
func play(t *testing.T, text string, try Try, goal Goal, follows story) Outcome {
	t.Helper()
	s, blueprint := parse(t, text), fakeBlueprint()
	runner := &Runner{Options: Options{Cold: true}, standIn: func(b *lab.Blueprint) *bench { return fakeBench(b, follows) }}
	if try.Job == nil {
		try.Job = &Job{}
	}
	try.Scenario, try.Goal, try.Provider, try.broken = s, goal, "kind", blueprint
	return runner.Run(t.Context(), try, unwatched{})
}
