package systems

import "github.com/archebt/arche-bt/internal/engine"

// notebook collects what happens in a step, for observers and the census.
type notebook struct {
	noting bool
	notes  []engine.Note
	why    why
	// bookmarked and whyBefore are where things stood before a guard was read.
	bookmarked int
	whyBefore  why
}

type why struct {
	reason engine.Reason
	cause  index
}

func (w *walker) openNotebook() {
	if w.noting = w.Engine.Probes.Want(w.Cursor.Agent); w.noting {
		w.notes, w.bookmarked, w.why = w.notes[:0], 0, why{engine.ByReload, none}
	}
}

func (w *walker) closeNotebook() {
	agent := w.Cursor.Agent
	w.done()
	if w.noting && len(w.notes) > 0 {
		w.Engine.Probes.Publish(agent, w.Tree, w.notes)
	}
}

// because gives the reason for the notes that follow.
func (n *notebook) because(reason engine.Reason, cause index) { n.why = why{reason, cause} }

func (w *walker) reasonToEnter() engine.Reason {
	if w.Agent.Is(engine.Seated) {
		return engine.ByNextFrame
	}
	return engine.ByStart
}

func (n *notebook) note(i index, what engine.Happening, result code) {
	n.notes = append(n.notes, engine.Note{Node: i, Happening: what, Result: result, Reason: n.why.reason, Cause: n.why.cause})
}

// noteEnd passes on the answer of node i, and notes it unless it is running.
func (n *notebook) noteEnd(i index, result code) code {
	if n.noting && result != running {
		n.note(i, engine.Finished, result)
	}
	return result
}

// noteHalt notes the nodes from a cursor up to top as halted.
func (w *walker) noteHalt(top index, c cursor) {
	if !w.noting {
		return
	}
	i := c.at
	if c.phase != waiting { // it has not begun, or has been noted as finished
		i = w.nodes[i].Parent
	}
	for ; i >= top; i = w.nodes[i].Parent {
		w.note(i, engine.Halted, 0)
	}
}

func (n *notebook) bookmark() { n.bookmarked, n.whyBefore = len(n.notes), n.why }

// forget drops the notes of a guard that changed nothing, which would bury all others.
func (n *notebook) forget() {
	if n.noting {
		n.notes, n.why = n.notes[:n.bookmarked], n.whyBefore
	}
}
