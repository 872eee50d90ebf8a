package loop

import (
	"testing"
	"testing/synctest"

	. "github.com/onsi/gomega"

	"github.com/unkind-lab/unkind/harness/internal/lab/check"
)

func TestAGateThatRunsOutOfTimeStillNamesTheUnreadyPod(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := fakeBench(fakeBlueprint(), func(past) (m moment) {
			sickAPIServer(&m)
			return m
		})
		defer b.Cluster.Disconnect()
		NewWithT(t).Expect(check.HealthyWithin(t.Context(), b.Scene, 5*second)).To(MatchError(MatchRegexp("kube-apiserver-cp1 .*not ready")))
	})
}
