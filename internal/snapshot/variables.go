package snapshot

import (
	"fmt"
	"reflect"
	"strings"
	"time"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/internal/program"
)

// variableMatch is what an old variable has become.
type variableMatch struct {
	now *program.Variable
	// If it is gone, a suspect is a new one that it may have been renamed to.
	suspect *program.Variable
}

// matchVariables goes by name within calls that survive, and then by use.
func (m *match) matchVariables() {
	calls := map[string]string{}
	for old, n := range m.Nodes {
		if n.Kind == blueprint.KindSubtree && m.now[old] != none {
			calls[n.ID+"/"] = m.tree.Info[m.now[old]].ID + "/"
		}
	}
	calls[""] = ""
	m.variables = make([]variableMatch, len(m.Variables))
	taken, prefixes := map[*program.Variable]bool{}, make([]*string, len(m.Variables))
	for k, old := range m.Variables {
		if v := m.tree.Variable(old.ID); v != nil && v.Prefix() == "" { // the name may have a slash of its own
			m.variables[k].now, taken[v] = v, true
			continue
		}
		cut := strings.LastIndexByte(old.ID, '/') + 1
		if prefix, survives := calls[old.ID[:cut]]; survives {
			prefixes[k], m.variables[k].now = &prefix, m.tree.Variable(prefix+old.ID[cut:])
			taken[m.variables[k].now] = true
		}
	}
	for k, old := range m.Variables {
		if v := m.boundAt(old.Use); m.variables[k].now == nil && v != nil && !taken[v] && prefixes[k] != nil && v.Prefix() == *prefixes[k] {
			m.variables[k].now, taken[v] = v, true
		}
	}
	gained := map[[2]string]*program.Variable{}
	for _, v := range m.tree.Variables {
		if !taken[v] {
			gained[[2]string{v.Prefix(), v.Type.String()}] = v
		}
	}
	for k, old := range m.Variables {
		if m.variables[k].now == nil && prefixes[k] != nil {
			m.variables[k].suspect = gained[[2]string{*prefixes[k], old.Type}]
		}
	}
}

// boundAt returns the variable that an old use has now, or nil.
func (m *match) boundAt(u *use) *program.Variable {
	if u == nil || u.Node < 0 || u.Node >= len(m.now) || u.Operand < 0 || m.now[u.Node] == none {
		return nil
	}
	return m.tree.Operand(m.now[u.Node], u.Operand).Variable
}

// decodeVariables refuses a value that would be lost. A reload cannot refuse, and leaves the variable its initial value.
func (p *plan) decodeVariables() error {
	for _, saved := range p.Variables {
		if saved.Variable < 0 || saved.Variable >= len(p.match.variables) {
			return fmt.Errorf("it has variable %d, which the saved tree does not have", saved.Variable)
		}
		old, v := p.match.Variables[saved.Variable], p.match.variables[saved.Variable]
		var err error
		var decoded reflect.Value
		switch duration := reflect.TypeFor[time.Duration]().String(); {
		case v.now != nil && (old.Type == duration) != (v.now.Type.String() == duration) && p.match.lacksPorts && !isZero(saved.Value):
			err = fmt.Errorf("the saved %.100s does not fit a %v", old.Type, v.now.Type) // format 1 has both as numbers
		case v.now != nil:
			if decoded, err = p.values.decode(saved.Value, v.now.Type); err == nil {
				p.variables = append(p.variables, assignment[*program.Variable]{v.now, decoded})
			}
		case v.suspect != nil && !p.isReload && !isZero(saved.Value):
			err = fmt.Errorf("it is gone, and %s is new; if it was renamed, give it its old name back; if not, keep it declared", v.suspect.ID)
		}
		if err != nil && !p.isReload && !isZero(saved.Value) {
			return fmt.Errorf("variable %.100s: %w", old.ID, err)
		}
	}
	return nil
}
