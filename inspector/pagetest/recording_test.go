package pagetest

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/mlange-42/arche/ecs"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	bp "github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/bttask"
)

// lookAt drags the slider to a frame.
func (p *page) lookAt(frame int64) {
	p.t.Helper()
	p.eval(fmt.Sprintf(`$('#frames').value = %d, $('#frames').dispatchEvent(new Event('input'))`, frame))
	p.awaitText("#totals", fmt.Sprintf("After frame %d:", frame))
}

// recordedCamp has run for 200 frames with nobody looking. The first of its agents died in frame 70.
func recordedCamp() (_ *camp, _ *bttask.Recorder, dead ecs.Entity) {
	c := newCamp(30, upheavals)
	recorder, dead := c.ai.Record(1<<20), c.agents[0]
	for c.runUntil(200); c.ai.Frame() < 200; {
		c.update(false)
	}
	return c, recorder, dead
}

// looksBack compares a page that has the recording of that camp with a plain log.
func (p *page) looksBack(dead ecs.Entity) {
	t, whole := p.t, logUntil(200)
	p.follow(dead.ID())
	p.awaitText("#agent h2", "1 (gen 1)")
	p.click(alsoFollowed("1"))
	p.await(`$('#agent h2').textContent === 'Agent 1' && $('#steps').textContent.includes('the game stopped the agent')`)
	assert.Equal(t, whole.timeline(dead, 0), p.timeline())

	for _, frame := range []int64{30, 160, 60} {
		log := logUntil(frame + 1)
		p.lookAt(frame)
		p.await(fmt.Sprintf(`%s && $$('.card').length === %d`, hasFigures, len(log.figures())))
		require.Equal(t, log.figures(), p.figures(), "frame %d", frame)
		assert.Equal(t, log.timeline(dead, 0), p.timeline())
	}
	assert.Equal(t, `["camp (until frame 129)","Download JSON"]`, p.eval(`[$('#documents').value, $('[data-command=save]').textContent]`))

	var last bttask.Step
	for _, step := range slices.Backward(logUntil(61).steps) {
		if step.Name == "Hungry" && step.Outcome == bp.Failure && (last.Agent.IsZero() || step.Frame == last.Frame) {
			last = step
		}
	}
	p.click(card("Hungry"))
	p.click(named("failed"))
	p.click(`$('[data-ending]')`)
	p.awaitText("#agent h2", fmt.Sprint("Agent ", last.Agent.ID()))
	p.awaitText("#agent", fmt.Sprint("after frame ", last.Frame))
	assert.Contains(t, p.timeline(), fmt.Sprint(last.Frame, " failed Hungry"))
	p.await(`card('Choose').matches('.active')`)
}

func TestThePageLooksBackThroughTheRecorder(t *testing.T) {
	t.Parallel()
	c, _, dead := recordedCamp()
	p := visitGame(t, c.serve(t, ":0").url)
	p.looksBack(dead)
	p.click(named("present"))
	p.awaitText("#totals", "30 entities: 30 in this tree")
	assert.Equal(t, `["camp","Apply"]`, p.eval(`[$('#documents').value, $('[data-command=save]').textContent]`))
}

func TestARecordingIsReplayedWithNoGame(t *testing.T) {
	t.Parallel()
	_, recorder, dead := recordedCamp()
	path := filepath.Join(t.TempDir(), "camp.rec")
	require.Panics(t, func() {
		defer recorder.WriteOnPanic(path)
		panic("<b>out of berries</b>")
	})
	server := start(t, "arche-bt", "replay", path)
	p := visit(t, inChromium(t), server.url)
	p.awaitText("#banner", "when it panicked: <b>out of berries</b>")
	p.awaitText("#totals", "After frame 199: 30 in this tree")
	p.looksBack(dead)
	p.lookAt(190)
	p.click(command("pause"))
	p.awaitFrame(199)

	data := read(t, path)
	require.NoError(t, os.WriteFile(path, []byte(data[:len(data)*2/3]), 0o644))
	server.restart()
	p.awaitText("#banner", "camp.rec is cut short")
	p.lookAt(160)
	assert.Equal(t, logUntil(161).figures(), p.figures())
}
