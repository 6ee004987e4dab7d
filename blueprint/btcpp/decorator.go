package btcpp

import (
	"reflect"
	"strings"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/internal/program"
)

func inverter(s *conversion, k skip) blueprint.Node {
	return blueprint.Invert(s.child(0, k.inverted()))
}

// force is for ForceFailure, or else ForceSuccess.
func force(build func(blueprint.Node) blueprint.Node, fails bool) converter {
	return func(s *conversion, k skip) blueprint.Node {
		return s.retell(k, fails, 1, func(k skip) blueprint.Node { return build(s.child(0, k)) })
	}
}

// counting is for the loops that end with a skip, as they do with one of the results.
func counting(kind blueprint.Kind, attribute string) converter {
	return func(s *conversion, k skip) blueprint.Node {
		count := s.required(rounds, attribute)
		return s.retell(k, kind == blueprint.KindRepeat, 1, func(k skip) blueprint.Node {
			beside := s.within.rounds
			s.within.rounds = 1
			n := blueprint.Node{Kind: kind, Children: s.all(k)}.Set("count", count)
			// Version 3 lets no frame pass between rounds.
			if times, _ := count.(int); s.format == "3" && times > 1 && times <= program.MaxEagerRounds/s.within.rounds {
				n, s.within.rounds = n.Set("eager", true), times*s.within.rounds
			}
			s.within.rounds = max(s.within.rounds, beside)
			return n
		})
	}
}

func keepRunning(s *conversion, _ skip) blueprint.Node {
	return blueprint.Repeat(blueprint.Unlimited, s.child(0, skip{})).Set("yield", true)
}

func timeout(s *conversion, k skip) blueprint.Node {
	if strings.TrimSpace(s.ports["msec"]) == "0" { // means no limit
		return blueprint.Sequence(s.all(k)...)
	}
	return blueprint.Timeout(0, s.child(0, k)).Set("duration", s.required(timeLimit, "msec"))
}

func delay(s *conversion, k skip) blueprint.Node {
	return blueprint.Delay(0, s.child(0, k)).Set("duration", s.required(milliseconds, "delay_msec"))
}

// loop takes one item of a queue in a frame, at most.
func loop(item class) converter {
	return func(s *conversion, k skip) blueprint.Node {
		nextFrame := blueprint.Repeat(2, blueprint.Succeed())
		each := blueprint.Node{Kind: blueprint.KindForEach}.Over(blueprint.Sequence(s.child(0, skip{}), nextFrame))
		var steps []blueprint.Node
		_, text, given := s.take("queue")
		queue, isKey := s.argument("queue", text).(blueprint.Key)
		if !given {
			s.Errorf(s.source, "%s needs the attribute queue", s.name())
		}
		if each = each.Set("forEach", s.items(text, item, isKey)); isKey {
			copied := s.own("queue", s.queueType(queue, item))
			steps, each = append(steps, blueprint.Assign(copied, queue)), each.Bind("forEach", copied)
		}
		if _, text, given := s.take("value"); given {
			each = each.Bind("item", s.loopValue(text, item, isKey && s.valueOf(queue).typing.isForeign))
		}
		switch steps = append(steps, each); s.ports["if_empty"] {
		case "", "SUCCESS":
			return inTurn(steps...)
		case "RUNNING":
			s.Errorf(s.source, "if_empty=RUNNING is not supported: a queue is copied when the loop starts, so nothing can be added to it")
		}
		return blueprint.Sequence(append(steps, s.status("if_empty", "SUCCESS", k))...)
	}
}

// queueType is empty for a queue whose type is the game's.
func (s *conversion) queueType(queue blueprint.Key, item class) string {
	v := s.valueOf(queue)
	if v.items = item; v.typing.isForeign {
		return ""
	}
	return item.list().String()
}

func (s *conversion) loopValue(text string, item class, isForeign bool) blueprint.Key {
	name, isPointer := s.pointer("value", text)
	if !isPointer {
		s.Errorf(s.source, "value names the entry that gets each item, so it needs braces")
	}
	s.names[name] |= written
	key := s.key(name)
	v := s.valueOf(key)
	v.isComputed, v.created, v.isForeign = true, v.created|item, v.isForeign || isForeign
	return key
}

// items reads a literal queue.
func (s *conversion) items(text string, item class, isKey bool) any {
	if isKey {
		return nil
	}
	list, err := program.Convert(blueprint.Text(text), item.list())
	if err != nil {
		s.Errorf(s.source, "queue: %v", err)
		return nil
	}
	if list.Len() == 0 {
		list = reflect.MakeSlice(list.Type(), 0, 0) // so that a file has [] for it, and not null
	}
	return list.Interface()
}

func sleep(s *conversion, _ skip) blueprint.Node {
	return blueprint.Wait(0).Set("duration", s.required(milliseconds, "msec"))
}

func setBlackboard(s *conversion, _ skip) blueprint.Node {
	_, output, _ := s.take("output_key")
	_, text, given := s.take("value")
	if output == "" || !given {
		s.Errorf(s.source, "SetBlackboard needs the attributes output_key and value")
		return blueprint.Node{}
	}
	name, isPointer := s.pointer("output_key", output)
	if !isPointer {
		name = output
	} else if s.format == "4" {
		s.Errorf(s.source, "in format 4, output_key=%.60q writes to whichever entry that one names, which is not supported; "+
			"to write to %.60q itself, leave out the braces", output, name)
	}
	s.names[strings.TrimPrefix(name, "@")] |= written
	key := s.key(name)
	n := blueprint.Assign(key, s.argument("value", text))
	s.flow(n.Ports, "value", entry{s.within, key})
	return n
}
