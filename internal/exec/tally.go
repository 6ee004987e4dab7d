package exec

// Tally is the census of one node.
type Tally struct {
	Inside, Succeeded, Failed, Interrupted int
	// RereadHeld and RereadFailed are the answers of a condition that changed nothing.
	RereadHeld, RereadFailed int
	// Seconds is the time that all agents together have spent inside.
	Seconds float64
}

// Count adds some notes to the tallies of their tree.
func Count(tallies []Tally, notes []Note) {
	for k := range notes {
		switch note := &notes[k]; note.Happening {
		case Entered:
			tallies[note.Node].Inside++
		case Finished:
			t := &tallies[note.Node]
			if t.Inside--; note.Result.Failed() {
				t.Failed++
			} else {
				t.Succeeded++
			}
		case Halted:
			tallies[note.Node].Inside--
			tallies[note.Node].Interrupted++
		case Reread:
			held, failed := note.Rereads()
			tallies[note.Node].RereadHeld += held
			tallies[note.Node].RereadFailed += failed
		}
	}
}
