package program

// Access is what the keys of a program do to memory that agents could meet in.
type Access struct {
	// Shared: it writes to another entity, to a resource, or where a component or pointer leads.
	Shared bool
	// Own are the catalogue's components that it writes on its agent, and Others those that it reads on any entity.
	Own, Others []int
}

// Access works that out.
func (p *Program) Access() (a Access) {
	for i := range p.Insts {
		for k := range p.Operands[i] {
			a.add(&p.Operands[i][k], p.Operands[i][k].Output)
		}
		for k := range p.Info[i].Arguments {
			argument := &p.Info[i].Arguments[k]
			a.add(&argument.Operand, argument.IsKey)
		}
		if p.Info[i].Value != nil {
			a.add(p.Info[i].Value, false)
		}
	}
	return a
}

func (a *Access) add(o *Operand, written bool) {
	switch {
	case written && o.Source == InComponent:
		a.Own = append(a.Own, o.Entry)
	case written && !o.isVariable():
		a.Shared = true
	case o.Source == InEntity:
		a.Others = append(a.Others, o.Entry)
	}
	for _, arg := range o.Args {
		a.add(arg, false)
	}
}

// isVariable reports whether the operand lies in a variable, which has its own copy of any list.
func (o *Operand) isVariable() bool {
	return o.Source == InVariable || (o.Source == Element || o.Source == InArgument) && o.Args[0].isVariable()
}
