package loop

import (
	"testing"

	. "github.com/onsi/gomega"
)

func TestOnlyACheckerThatRanCanRaiseAnAlarm(t *testing.T) {
	g := NewWithT(t)
	g.Expect(askChecker(t.Context(), `echo "$UNKIND_LAB"`, "UNKIND_LAB=a b")).To(Equal(&alarm{output: "a b\n"}))
	g.Expect(askChecker(t.Context(), "echo one; echo two >&2; exit 2")).To(Equal(&alarm{raised: true, output: "one\ntwo\n"}))
	for _, command := range []string{"no-such-checker", "/dev/null", "kill -9 $$"} {
		g.Expect(askChecker(t.Context(), command)).Error().To(MatchError(ContainSubstring("did not run to its end")), command)
	}
}
