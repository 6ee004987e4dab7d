package btcpp

import (
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/internal/program"
)

// game is what the caller has said of the program that the trees are for.
type game struct {
	catalogue *blueprint.Catalogue
	leaves    map[string]*blueprint.LeafInfo
	enums     blueprint.Constants
	// kept are the entries that the game keeps, and fields those of its Blackboard, by their loose names.
	kept, fields map[string]keptEntry
}

type keptEntry struct {
	key   blueprint.Key
	class class
}

// blackboardName is that of the component or resource whose fields are entries.
const blackboardName = "Blackboard"

// loose makes battery_level the same name as BatteryLevel.
func loose(name string) string { return strings.ToLower(strings.ReplaceAll(name, "_", "")) }

func (l *loader) readCatalogue() {
	if l.catalogue == nil {
		return
	}
	l.leaves, l.fields = map[string]*blueprint.LeafInfo{}, map[string]keptEntry{}
	for i, leaf := range l.catalogue.Leaves {
		l.leaves[leaf.Name] = &l.catalogue.Leaves[i]
		if (leaf.Kind == blueprint.KindControl || leaf.Kind == blueprint.KindScope) && !l.Maps(leaf.Name) {
			l.Register([]string{leaf.Name})
		}
	}
	for _, holder := range slices.Concat(l.catalogue.Components, l.catalogue.Resources) {
		if holder.Name != blackboardName || holder.Type.Kind() != reflect.Struct {
			continue
		}
		for _, f := range reflect.VisibleFields(holder.Type) {
			if f.IsExported() {
				l.fields[loose(f.Name)] = keptEntry{blueprint.Key(blackboardName + "." + f.Name), classOf(f.Type)}
			}
		}
	}
	for name, kept := range l.kept {
		probe := blueprint.NewTree("probe", blueprint.Assign("·", kept.key), blueprint.Variable{Name: "·"})
		if compiled, problems := program.Compile(probe, l.catalogue); problems == nil {
			l.kept[name] = keptEntry{kept.key, classOf(compiled.Variables[0].Type)}
		}
	}
}

// keptByGame finds an entry that is no variable. A constant is known in every tree, and the others in the main one.
func (l *loader) keptByGame(name string, inMain bool) (kept keptEntry, found bool) {
	if kept, found = l.kept[name]; !found && len(l.fields) > 0 {
		kept, found = l.fields[loose(name)]
	}
	if found {
		return kept, inMain
	}
	if constant, found := l.constant(name); found && l.names[name]&written == 0 {
		return keptEntry{blueprint.Key(name), classOf(reflect.TypeOf(constant))}, true
	}
	return kept, false
}

func (l *loader) constant(name string) (constant any, found bool) {
	if constant, found = l.enums.Values[name]; !found && l.catalogue != nil {
		constant, found = l.catalogue.Constants[name]
	}
	return constant, found
}

// enum returns the value of a constant that is a whole number.
func (l *loader) enum(name string) (_ float64, isMember bool) {
	constant, _ := l.constant(name)
	switch v := reflect.ValueOf(constant); {
	case v.CanInt():
		return float64(v.Int()), true
	case v.CanUint():
		return float64(v.Uint()), true
	}
	return 0, false
}

var capitals = regexp.MustCompile(`^[A-Z][A-Z0-9_]*$`)

// looksLikeEnum reports whether a name that nobody has explained is left for the game to have as a constant.
func (l *loader) looksLikeEnum(name string) bool {
	_, isKept := l.keptByGame(name, true)
	return capitals.MatchString(name) && !isKept && l.names[name]&(pointedAt|written) == 0
}

func (l *loader) noteEnum(text string) {
	if _, isMember := l.enum(text); isMember {
		l.members[text] = true
	}
}

// isNumber reports whether a text that is written to an entry can be read as a number.
func (l *loader) isNumber(text string, u *uses) bool {
	_, found := l.numberIn(text)
	return found || u.wanted == numeric && l.looksLikeEnum(text)
}

// numberIn reads a text as a script does where it meets a number.
func (l *loader) numberIn(text string) (_ float64, found bool) {
	if number, isMember := l.enum(text); isMember {
		return number, true
	}
	return program.NumberIn(text)
}

// portOf returns what the catalogue, or else a TreeNodesModel, says of a port of the node. Its type may be nil.
func (s *conversion) portOf(name string) blueprint.Port {
	if leaf := s.leaves[s.name()]; leaf != nil {
		if i := slices.IndexFunc(leaf.Ports, func(p blueprint.Port) bool { return p.Name == name }); i >= 0 {
			return leaf.Ports[i]
		}
	}
	isOutput := s.models[s.name()].outputs[name]
	return blueprint.Port{Input: !isOutput, Output: isOutput}
}

// portArgument returns what an attribute gives a port of one of the project's nodes, or nil if it gives nothing.
func (s *conversion) portArgument(name, text string) any {
	port, argument := s.portOf(name), s.argument(name, text)
	key, isKey := argument.(blueprint.Key)
	_, isMember := s.enum(text)
	switch {
	case isKey:
	case text == "" && (!port.Input || port.Type != nil && classOf(port.Type) != textual):
		return nil // as Groot saves a port that was left blank
	case !port.Input && s.format != "4":
		key = s.key(text)
	case isMember && port.Type != nil && classOf(port.Type) == whole:
		return blueprint.Key(text)
	default:
		return argument
	}
	v := s.valueOf(key)
	if v.isForeign = true; port.Type != nil {
		v.declared |= classOf(port.Type)
	}
	if port.Output {
		s.names[string(key)] |= written
	}
	return key
}
