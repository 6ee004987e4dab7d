package btcpp

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/archebt/arche-bt/blueprint"
)

// reader is the way in which a standard node reads a number.
type reader struct {
	// literal turns its text into what a blueprint takes.
	literal func(text string) (any, error)
	// formula does the same for the expression of a whole number.
	formula string
}

var (
	rounds = reader{formula: "%s", literal: func(text string) (any, error) {
		count, err := integer(text)
		if count < blueprint.Unlimited {
			err = fmt.Errorf("%d is neither a count nor -1", count)
		}
		return count, err
	}}
	milliseconds = reader{formula: "%s * 1ms", literal: func(text string) (any, error) {
		count, err := integer(text)
		if count < 0 {
			err = fmt.Errorf("%d is negative", count)
		}
		return time.Duration(count) * time.Millisecond, err
	}}
	// timeLimit takes 0 for none.
	timeLimit = reader{formula: "cond(%[1]s == 0, 1000000h, %[1]s * 1ms)", literal: func(text string) (any, error) {
		if strings.TrimSpace(text) == "0" {
			return nil, errors.New("a Timeout that takes its time from an entry cannot be switched off with 0")
		}
		return milliseconds.literal(text)
	}}
)

// threshold reads a count of children, in which -1 is all and -2 all but one.
func threshold(children int) reader {
	return reader{formula: "cond(%[1]s < 0, %[1]s + " + strconv.Itoa(children+1) + ", %[1]s)", literal: func(text string) (any, error) {
		given, err := integer(text)
		count := given
		if given < 0 {
			count += children + 1
		}
		if err == nil && (count < 1 || count > children) {
			err = fmt.Errorf("%d is out of range for %d children", given, children)
		}
		return count, err
	}}
}

func integer(text string) (int, error) {
	i, err := strconv.ParseInt(strings.TrimSpace(text), 10, 32)
	if err != nil {
		return 0, fmt.Errorf("%.60q is not a whole number of 32 bits", text)
	}
	return int(i), nil
}

func (s *conversion) required(read reader, attribute string) any {
	number := s.number(read, attribute)
	if number == nil {
		s.Errorf(s.source, "%s needs the attribute %s", s.name(), attribute)
	}
	return number
}

// number takes an attribute as a literal, a key or an expression. It returns nil if there is none.
func (s *conversion) number(read reader, spellings ...string) any {
	attribute, text, given := s.take(spellings...)
	if !given {
		return nil
	}
	key, isKey := s.argument(attribute, text).(blueprint.Key)
	if !isKey {
		number, err := read.literal(text)
		if err != nil {
			s.Errorf(s.source, "%s: %v", attribute, err)
		}
		return number
	}
	v := s.valueOf(key)
	// Unless a script or the game has given the entry a type, it takes that of the node's port.
	if v.wanted |= numeric; v.typing.class == unknown || v.typing.class == duration {
		if v.readers == nil {
			v.readers = map[string]reader{}
		}
		v.readers[fmt.Sprint(s.name(), len(s.children))] = read
		return key
	}
	t := &translation{conversion: s, attribute: attribute}
	name, _ := s.pointer(attribute, text)
	x := term{code: string(t.spell(name)), precedence: primary, class: v.typing.class}
	return blueprint.Expression(fmt.Sprintf(read.formula, t.toWhole(t.parseNumber(x)).code))
}

var truth = map[string]bool{
	"true": true, "True": true, "TRUE": true, "1": true,
	"false": false, "False": false, "FALSE": false, "0": false,
}

// flag takes an attribute that is true or false.
func (s *conversion) flag(attribute string, otherwise bool) bool {
	_, text, given := s.take(attribute)
	if !given {
		return otherwise
	}
	set, isBool := truth[text]
	if !isBool {
		s.Errorf(s.source, "%s: %.60q is neither true nor false", attribute, text)
	}
	return set
}
