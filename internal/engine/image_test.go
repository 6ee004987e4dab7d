package engine

import (
	"reflect"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/archebt/arche-bt/internal/exec"
)

// If this fails for a new field, decide whether a later update can depend on it. If so, copy it in [Behaviours.Copy] and [Behaviours.Restore].
func TestEachFieldOfTheResourceIsInASnapshotOrIsNoState(t *testing.T) {
	for of, fields := range map[reflect.Type]struct{ copied, others string }{
		reflect.TypeFor[Behaviours](): {
			"store table env tickets hasEnded alone inFrame",
			"settings resources resource machine leaves leafNamed tasks functions constants eventNamed declared told catalogue linked compiled " +
				"catchingUp shuffling orders team placing switched probes refused busy",
		},
		reflect.TypeFor[exec.Env](): {"Agents Trees Events Raised", "World TreeNamed Spread Traced Terse temporaries Counting machines taken"},
	} {
		for f := range of.Fields() {
			assert.Contains(t, strings.Fields(fields.copied+" "+fields.others), f.Name, "a field of %v", of)
		}
	}
}
