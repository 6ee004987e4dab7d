package value_test

import (
	"reflect"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/internal/base/value"
)

func TestFieldsReadsTags(t *testing.T) {
	fields, err := value.Fields(reflect.TypeFor[struct {
		Plain    int32
		Progress int32                     `bt:"-"`
		Result   int32                     `bt:",out" doc:"What came of it."`
		Maybe    blueprint.Optional[int32] `bt:"maybe,inout" default:"2"`
		_        int32
	}]())
	require.NoError(t, err)
	number := reflect.TypeFor[int32]()
	assert.Equal(t, []value.Field{
		{Name: "Plain", Input: true, Type: number},
		{Name: "Result", Description: "What came of it.", Output: true, Type: number, Index: 2, Offset: 8},
		{Name: "maybe", Default: "2", Input: true, Output: true, Type: number, Index: 3, Offset: 12, Optional: true, GivenOffset: 16},
	}, fields)
}

func TestFieldsRefusesBadTags(t *testing.T) {
	for want, leaf := range map[string]any{
		"has a bt tag but is not exported": struct {
			speed int `bt:"speed"`
		}{speed: 1},
		`has two ports named "A"`: struct {
			A int
			B int `bt:"A"`
		}{},
	} {
		_, err := value.Fields(reflect.TypeOf(leaf))
		assert.ErrorContains(t, err, want)
	}
}
