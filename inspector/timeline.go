package inspector

import (
	"cmp"
	"slices"
	"time"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/internal/exec"
	"github.com/archebt/arche-bt/internal/program"
	"github.com/archebt/arche-bt/internal/recording"
)

// maxSteps is the length of a timeline.
const maxSteps = 500

// timeline is the recent steps of one agent, from the game or from a recording.
type timeline struct {
	steps []wireStep
	// serial is that of the last step of any timeline that a page may take for this one.
	serial *int
	// eventName returns that of a type of event.
	eventName func(uint64) string
	// last is the version that the agent was last seen in.
	last *version
}

func (g *game) newTimeline(first gap) *timeline {
	t := &timeline{serial: &g.serial, eventName: func(event uint64) string { return g.engine.Events()[event].Name }}
	t.add(wireStep{Gap: first})
	return t
}

// timelineOf begins one with what the recorder has of an agent, if it is on.
func (g *game) timelineOf(agent agentID) *timeline {
	ring, clock := g.engine.Ring(), g.engine.Agents().Clock().Read()
	if ring == nil {
		return g.newTimeline(unwatched)
	}
	t, trees := g.newTimeline(unrecorded), map[uint32]*exec.Tree{}
	for tree := range ring.Trees(clock) {
		trees[uint32(tree.Serial)] = tree
	}
	t.replay(recording.RecordsOf(ring.Backward(clock), agent.entity, maxSteps), func(serial uint32) *version { return g.versions.get(trees[serial]) })
	return t
}

func (t *timeline) replay(records []recording.Dated, versionOf func(serial uint32) *version) {
	for _, record := range records {
		v := versionOf(record.Tree)
		t.record(record.Frame.Number, record.Frame.Time, v, record.Notes(nil, v.Tree))
	}
}

func (t *timeline) add(step wireStep) {
	*t.serial++
	step.Serial = *t.serial
	t.steps = append(t.steps[max(len(t.steps)+1-maxSteps, 0):], step)
}

// noteVersion marks a reload, through which an agent may carry on without a step.
func (t *timeline) noteVersion(v *version) {
	if t.last != nil && v.Name() == t.last.Name() && v.Serial != t.last.Serial {
		t.add(wireStep{Gap: reloaded})
	}
	t.last = v
}

// The words of page/debugger/timeline.js.
var (
	reasons = [...]string{
		exec.ByStart: "start", exec.ByResult: "result", exec.ByTimer: "timer", exec.ByGuard: "guard", exec.ByParallel: "parallel",
		exec.ByNextFrame: "next frame", exec.ByOrder: "order", exec.ByReload: "reload", exec.ByImport: "import",
	}
	happenings = [...]string{exec.Entered: "entered", exec.Finished: "ended", exec.Halted: "interrupted", exec.Scored: "scored"}
	fates      = [...]string{
		exec.Unheard: "no node acted on it", exec.Unwanted: "the tree has ended, or never asks for it", exec.Crowded: "the queue is full",
	}
)

// record adds the notes of one step.
func (t *timeline) record(frame int64, now time.Duration, v *version, notes []exec.Note) {
	t.noteVersion(v)
	for len(notes) > 0 {
		// The values that a node has read come before its answer, if it gives one.
		count := 0
		for count < len(notes) && isReading(notes[count]) && notes[count].Node == notes[0].Node {
			count++
		}
		note, values := notes[0], v.wordsFor(notes[:count])
		if count < len(notes) && notes[count].Node == note.Node && (count == 0 || notes[count].Happening != exec.Halted) {
			note, count = notes[count], count+1
		}
		step := wireStep{Frame: frame, Time: now.Seconds(), Reason: reasons[note.Reason], Cause: v.spotAt(note.Cause), Details: values}
		t.describe(&step, v, note)
		t.add(step)
		t.shareCause()
		notes = notes[count:]
	}
}

// shareCause joins the last step with those before it. One that has crossed into or out of a tree that a run node chose has no cause of its own.
func (t *timeline) shareCause() {
	last := &t.steps[len(t.steps)-1]
	for k := len(t.steps) - 2; k >= 0 && t.steps[k].Frame == last.Frame && t.steps[k].Reason == last.Reason; k-- {
		if t.steps[k].Cause != nil || last.Cause == nil {
			last.Cause = cmp.Or(last.Cause, t.steps[k].Cause)
			return
		}
		t.steps[k].Cause = last.Cause
	}
}

func (t *timeline) describe(step *wireStep, v *version, note exec.Note) {
	switch step.At = v.spotAt(note.Node); note.Happening {
	case exec.Entered:
		if last := &t.steps[len(t.steps)-1]; note.Node == 0 && last.Event == "entered" && last.At.Node.Kind == blueprint.KindRun && last.Frame == step.Frame {
			last.Details = "chose " + v.Name()
		}
	case exec.Finished:
		step.Outcome, step.IsCondition = program.OutcomeAmong(v.Outcomes, note.Result), v.Nodes[note.Node].IsCondition
		if step.Outcome != blueprint.Success && step.Outcome != blueprint.Failure {
			step.Details = joined("outcome "+string(step.Outcome), "; ", step.Details)
		}
	case exec.Scored:
		step.At, step.Details = v.scoredBy(note.Node), joined(wordsForScore(note.Value), ", from ", step.Details)
	case exec.Posted:
		step.Event, step.Reason, step.Cause = "dropped", "event", nil
		if step.Name, step.Details = t.eventName(note.Value), fates[note.Which]; exec.Fate(note.Which) == exec.Queued {
			step.Event = "queued"
		}
		return
	case exec.Read, exec.Missed, exec.Reread:
		step.Event = "read"
		return
	}
	step.Event = happenings[note.Happening]
}

func joined(first, between, second string) string {
	if second == "" {
		return first
	}
	return first + between + second
}

// since returns a copy of the steps after the one with a serial.
func (t *timeline) since(serial int) []wireStep {
	return slices.DeleteFunc(slices.Clone(t.steps), func(step wireStep) bool { return step.Serial <= serial })
}
