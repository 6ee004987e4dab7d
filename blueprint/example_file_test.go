package blueprint_test

import (
	"encoding/json"
	"fmt"
	"reflect"
	"testing/fstest"
	"time"

	"github.com/archebt/arche-bt/blueprint"
)

func ExampleLoad() {
	// In a game, this is an os.DirFS or an embed.FS.
	files := fstest.MapFS{"guard.json": {Data: []byte(`{
		"version": 1,
		"name": "guard",
		"root": {"sequence": [
			{"task": "GoTo", "ports": {"target": "{Home.Pos}"}},
			{"wait": "1.5s"}
		]}
	}`)}}
	tree, err := blueprint.Load(files, "guard.json")
	if err != nil {
		panic(err)
	}
	fmt.Print(tree)
	// Output:
	// tree guard
	//   sequence
	//     task GoTo target={Home.Pos}
	//     wait duration=1.5s
}

func ExampleMarshal() {
	data, err := blueprint.Marshal(blueprint.NewTree("guard", blueprint.Forever(blueprint.Sequence(
		blueprint.Timeout(5*time.Second, blueprint.Leaf("GoTo").Bind("target", "Home.Pos")),
		blueprint.Wait(2*time.Second),
	))))
	if err != nil {
		panic(err)
	}
	fmt.Printf("%s", data)
	// Output:
	// {
	//   "version": 1,
	//   "name": "guard",
	//   "root": {"forever": {"sequence": [
	//     {"timeout": "5s", "do": {"leaf": "GoTo", "ports": {"target": "{Home.Pos}"}}},
	//     {"wait": "2s"}
	//   ]}}
	// }
}

func ExampleWatch() {
	file := &fstest.MapFile{}
	watcher := blueprint.Watch(fstest.MapFS{"guard.json": file}, "guard.json", blueprint.Load)
	watcher.Interval = 0

	for _, saved := range []string{`{"version": 1, "na`, `{"version": 1, "name": "guard", "root": {"idle": []}}`} {
		file.Data = []byte(saved)
		for range 3 { // frames
			if tree, err := watcher.Poll(); err != nil {
				fmt.Println(err)
			} else if tree != nil {
				fmt.Println("reload", tree.Name) // ai.Reload(tree)
			}
		}
	}
	// Output:
	// guard.json:1: not valid JSON: the file ends before its last bracket is closed
	// reload guard
}

func ExampleCatalogue_MarshalJSON() {
	// A game has its catalogue from its plugin.
	catalogue := blueprint.Catalogue{Components: []blueprint.ComponentInfo{{Name: "Age", Type: reflect.TypeFor[time.Duration]()}}}
	data, err := json.Marshal(catalogue)
	if err != nil {
		panic(err)
	}
	fmt.Printf("%s", data)
	// Output: {"version":1,"components":[{"name":"Age","type":"time.Duration"}],"types":{"time.Duration":{"shape":"duration"}}}
}
