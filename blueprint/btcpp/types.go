package btcpp

import (
	"reflect"
	"slices"
	"strconv"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/internal/program"
)

// An entry holds a value of any type, but a variable has one. So the trees are converted several times:
// each pass notes how every entry is used, and the next takes it for what those uses show.

// class is the type of an entry or a term, as far as a script can tell. Several make a set.
type class uint8

const (
	unknown class = 0
	boolean class = 1 << iota
	whole
	fractional
	// numeric is whole or fractional: only the game knows which.
	numeric
	textual
	// duration is read and written as milliseconds.
	duration
	other

	numbers = whole | fractional | numeric
)

func classOf(t reflect.Type) class {
	return map[program.Class]class{
		program.Truth: boolean, program.Integer: whole, program.Real: fractional,
		program.Text: textual, program.Duration: duration, program.Other: other,
	}[program.ClassOf(t)]
}

var zeros = map[class]any{boolean: false, whole: 0, fractional: 0.0, numeric: 0.0, textual: ""}

// typeName is empty for a class that is not one type.
func (c class) typeName() string {
	if zeros[c] == nil {
		return ""
	}
	return reflect.TypeOf(zeros[c]).String()
}

func (c class) list() reflect.Type { return reflect.SliceOf(reflect.TypeOf(zeros[c])) }

// uses are what one pass has seen of a value.
type uses struct {
	// declared are the classes that the game gives it, created those that := writes, and assigned those that = and the like do.
	declared, created, assigned class
	// wanted are those that it is read as. One that is joined to a text is most likely one.
	wanted   class
	isJoined bool
	// items is the class of what a loop takes from it.
	items class
	// isComputed: a script or a comparison reads or writes it. isRead: one reads it.
	isComputed, isRead bool
	// isForeign: its type is that of a port or key, or of an entry that is such.
	isForeign bool
	// texts are the literals that SetBlackboard and SubTree write to it.
	texts []string
	// readers has one entry for each type of node and number of children.
	readers map[string]reader
}

// typing is what follows from the uses.
type typing struct {
	class, items      class
	isRead, isForeign bool
}

func (u *uses) typing(isLast bool, isNumber func(string, *uses) bool) typing {
	t := typing{items: u.items, isRead: u.isRead, isForeign: u.isForeign}
	switch {
	case u.declared&(u.declared-1) == 0 && u.declared != unknown:
		t.class = u.declared
	case u.items != unknown:
		t.class = other
	case !u.isComputed:
	default:
		t.class = u.guess(isNumber)
		if t.class == unknown && isLast && !u.isForeign {
			t.class = fractional
		} else if t.class&numbers != 0 && u.isForeign {
			t.class = numeric
		}
	}
	return t
}

func (u *uses) guess(isNumber func(string, *uses) bool) class {
	written := u.created | u.assigned
	hasWords := slices.ContainsFunc(u.texts, func(text string) bool { return !isNumber(text, u) })
	hasFractions := slices.ContainsFunc(u.texts, func(text string) bool {
		_, err := strconv.Atoi(text)
		return err != nil
	})
	switch {
	case u.created&^boolean == whole && written&textual == 0:
		return whole
	case u.created == textual, written == textual:
		return textual
	case written == boolean:
		return boolean
	case written == unknown && (u.wanted&textual != 0 || hasWords && u.wanted != boolean):
		return textual
	case written == unknown && u.wanted == boolean:
		return boolean
	case written == unknown && u.wanted == unknown:
		if u.texts != nil || u.isJoined && !u.isForeign {
			return textual
		}
		return unknown
	case u.texts != nil && !hasFractions && u.created == unknown && written&fractional == 0:
		return whole
	}
	return fractional
}

// settle draws the conclusions of a pass, and reports whether any is new.
func (l *loader) settle(isLast bool) (changed bool) {
	for _, v := range l.entries {
		if v.same == nil {
			before := v.typing
			v.typing = v.uses.typing(isLast, l.isNumber)
			changed = changed || v.typing != before
		}
	}
	return changed
}

// describe gives a variable its type. One whose type is the game's gets only a first value, for tools that run without the game.
func (t typing) describe(v *blueprint.Variable) {
	switch zero := zeros[t.class]; {
	case t.items != unknown && !t.isForeign:
		v.Type = t.items.list().String()
	case zero == nil:
	case !t.isForeign:
		v.Type = t.class.typeName()
	case t.isRead || t.class == numeric:
		v.Initial = zero
	}
}
