package components_test

import (
	"hash/fnv"
	"reflect"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/components"
	"github.com/archebt/arche-bt/internal/base/value"
)

// Saves hold these codes, so they must never change.
func TestCodesDependOnTheNameAlone(t *testing.T) {
	assert.Zero(t, components.Ended(blueprint.Success))
	assert.EqualValues(t, 1, components.CodeOf(blueprint.Failure))
	for _, name := range []blueprint.Outcome{"tired", "Success", "müde"} {
		hash := fnv.New32a()
		hash.Write([]byte(name))
		assert.EqualValues(t, hash.Sum32()|1<<31, components.CodeOf(name))
	}
}

func TestComponentsHoldNoPointers(t *testing.T) {
	for _, c := range []any{components.TaskTree{}, components.TaskTransition{}, components.TreeResult{}, components.Branch{}, components.Detached{}} {
		assert.Empty(t, value.PointerOffsets(reflect.TypeOf(c)), "%T", c)
	}
}
