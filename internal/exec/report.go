package exec

import (
	"github.com/archebt/arche-bt/components"
	"github.com/archebt/arche-bt/internal/storage"
)

// Report is a result that a task has given, with the cursor of its run.
type Report struct {
	components.TaskTree
	Outcome components.Code
	// Ticket: it is no result, but says that the run has given out its ticket, with a Stamp.
	Stamp  uint32
	Ticket bool
	// Task is for whoever takes the report.
	Task storage.Task
}

// ending is a report from a row of the chunk at hand. A loop seldom has the row's cursor in
// the cache, so the cursors are read together at the end of the chunk, where their misses overlap.
type ending struct {
	row     uint8
	outcome components.Code
}

// Report ends the task of a round, once the reports are taken.
func (v *View) Report(round storage.Round, outcome components.Code) {
	if !v.InPass() {
		v.reports = append(v.reports, Report{TaskTree: *v.Running(round), Outcome: outcome})
		return
	}
	v.Check(round)
	v.endings = append(v.endings, ending{uint8(round), outcome})
}

func (v *View) reportEndings() {
	cursors := v.Cursors()
	for _, e := range v.endings {
		v.reports = append(v.reports, Report{})
		report := &v.reports[len(v.reports)-1]
		report.TaskTree, report.Outcome = cursors[e.row], e.outcome
	}
	v.endings = v.endings[:0]
}

// Seek is [storage.Rows.Seek], which keeps what has been reported.
func (v *View) Seek(pass *storage.Pass, chunk int) {
	v.reportEndings()
	v.Rows.Seek(pass, chunk)
}

// Leave is [storage.Rows.Leave], likewise.
func (v *View) Leave() {
	v.reportEndings()
	v.Rows.Leave()
}

// HasReports reports whether there are any to take.
func (v *View) HasReports() bool { return len(v.reports)+len(v.endings) > 0 }

// TakeReports returns those since it was last called. They are good until the next.
func (v *View) TakeReports() []Report {
	v.reportEndings()
	reports := v.reports
	v.reports = v.reports[:0]
	return reports
}
