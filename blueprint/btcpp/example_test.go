package btcpp_test

import (
	"fmt"
	"testing/fstest"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/blueprint/btcpp"
)

func ExampleLoad() {
	fsys := fstest.MapFS{"door.xml": {Data: []byte(`
		<root BTCPP_format="4">
		  <BehaviorTree ID="Enter">
		    <Fallback>
		      <Condition ID="IsOpen" door="{door}"/>
		      <Timeout msec="1500"><Push door="{door}" force="20"/></Timeout>
		    </Fallback>
		  </BehaviorTree>
		</root>`)}}

	tree, err := btcpp.Load(fsys, "door.xml")
	if err != nil {
		panic(err)
	}
	fmt.Print(tree)
	// Output:
	// tree Enter
	//   var door (kept) (required)
	//   selector
	//     condition IsOpen door={door}
	//     timeout duration=1.5s
	//       leaf Push door={door} force=20
}

func ExampleMap() {
	fsys := fstest.MapFS{"idle.xml": {Data: []byte(`
		<root BTCPP_format="4">
		  <BehaviorTree ID="Idle">
		    <TakeTurns>
		      <PickOne><Yawn/><Stretch/></PickOne>
		      <Whistle/>
		    </TakeTurns>
		  </BehaviorTree>
		</root>`)}}

	_, err := btcpp.Load(fsys, "idle.xml")
	fmt.Println(err)

	tree, err := btcpp.Load(fsys, "idle.xml",
		btcpp.Registered("TakeTurns"),
		btcpp.Map("PickOne", func(n blueprint.Node) (blueprint.Node, error) {
			return blueprint.Random(n.Children...), nil
		}))
	if err != nil {
		panic(err)
	}
	fmt.Print(tree)
	// Output:
	// idle.xml:4: Idle/TakeTurns: control node "TakeTurns" is not supported and has no mapping
	// idle.xml:5: Idle/TakeTurns/PickOne[0]: control node "PickOne" is not supported and has no mapping
	// tree Idle
	//   leaf TakeTurns
	//     random
	//       leaf Yawn
	//       leaf Stretch
	//     leaf Whistle
}
