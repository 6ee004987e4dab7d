package behavior3_test

import (
	"fmt"
	"testing/fstest"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/blueprint/behavior3"
)

func ExampleLoad() {
	fsys := fstest.MapFS{"guard.json": {Data: []byte(`{
		"title": "Guard", "root": "1",
		"nodes": {
			"1": {"name": "Priority", "children": ["2", "3"]},
			"2": {"name": "Attack", "properties": {"range": 5}},
			"3": {"name": "Wait", "properties": {"milliseconds": 500}}
		}}`)}}

	tree, err := behavior3.Load(fsys, "guard.json")
	if err != nil {
		panic(err)
	}
	fmt.Print(tree)
	// Output:
	// tree Guard
	//   reactiveSelector
	//     leaf Attack range=5
	//     wait duration=500ms
}

func ExampleMap() {
	fsys := fstest.MapFS{"bark.json": {Data: []byte(`{
		"title": "Dog", "root": "1",
		"nodes": {
			"1": {"name": "Rest", "child": "2", "properties": {"for": "3s"}},
			"2": {"name": "Bark"}
		}}`)}}

	tree, err := behavior3.Load(fsys, "bark.json",
		behavior3.Map("Rest", func(n blueprint.Node) (blueprint.Node, error) {
			cooldown := blueprint.Node{Kind: blueprint.KindCooldown, Children: n.Children}
			return cooldown.Set("duration", n.Ports["for"]), nil
		}))
	if err != nil {
		panic(err)
	}
	fmt.Print(tree)
	// Output:
	// tree Dog
	//   cooldown duration=3s
	//     leaf Bark
}
