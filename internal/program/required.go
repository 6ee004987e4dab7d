package program

import (
	"fmt"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/internal/base/suggest"
)

// Need is a required variable that is read, and that nothing in the tree gives a value.
type Need struct {
	*Variable
	// Reader is the first node that reads it.
	Reader Index
}

// Name returns the variable's ID without its prefix.
func (n Need) Name() string { return n.name }

// Explain returns the problem with a need that was not met, with some advice.
func (p *Program) Explain(need Need, advice string) blueprint.Problem {
	var written []string
	for _, v := range p.Variables {
		if v.Written && v != need.Variable {
			written = append(written, v.name)
		}
	}
	return p.Problem(need.Reader, fmt.Sprintf("nothing writes %.100q: %s%s", need.ID, advice, suggest.Hint(need.name, written)))
}

func (c *compiler) findNeeds() {
	open := map[*Variable]bool{}
	for _, s := range c.calls {
		for _, declared := range s.tree.Variables {
			if _, given := c.arguments(s)[declared.Name]; declared.Required && !given {
				open[s.variables[declared.Name]] = true
			}
		}
	}
	var reads []Need
	for i := Index(0); len(open) > 0 && int(i) < len(c.Insts); i++ {
		read := map[*Variable]bool{}
		c.eachRead(i, func(v *Variable) { read[v], reads = true, append(reads, Need{v, i}) })
		c.eachWrite(i, func(v *Variable) {
			if c.Insts[i].Op != OpAssign || !read[v] { // n = n + 1 gives no first value
				delete(open, v)
			}
		})
	}
	for _, need := range reads {
		if open[need.Variable] {
			open[need.Variable], c.Needs = false, append(c.Needs, need)
		}
	}
}

func (c *compiler) eachRead(i Index, visit func(*Variable)) {
	var walk func(*Operand)
	walk = func(o *Operand) {
		if o.Variable != nil && !o.Output {
			visit(o.Variable)
		}
		for _, arg := range o.Args {
			walk(arg)
		}
	}
	for k := range c.Operands[i] {
		walk(&c.Operands[i][k])
	}
	for k := range c.Info[i].Arguments {
		walk(&c.Info[i].Arguments[k].Operand)
	}
	if c.Info[i].Value != nil {
		walk(c.Info[i].Value)
	}
}

// eachWrite also visits the variables that may be written: by a tree that is run, or a leaf whose ports are not known.
func (c *compiler) eachWrite(i Index, visit func(*Variable)) {
	for v := range c.Written(i) {
		visit(v)
	}
	if _, known := c.portsOf(i); c.Insts[i].Op == OpRun || !known && c.Insts[i].Op != OpCall {
		for port := range c.given(i) {
			if key := c.keyAt(i, port); key != nil && key.Variable != nil {
				visit(key.Variable)
			}
		}
	}
}
