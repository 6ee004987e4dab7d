package harness

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"text/tabwriter"
	"time"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/bttask"
	"github.com/archebt/arche-bt/examples/internal/picture"
)

// report has a chapter for each tree. Trees of one name in several worlds share one.
type report struct{ chapters []*chapter }

type chapter struct {
	copies   []counted
	timeline *timeline
}

type counted struct {
	tree   *bttask.Tree
	census *bttask.Census
}

func newReport(game *Game) *report {
	r := &report{}
	byName := map[string]*chapter{}
	for _, stage := range game.worlds() {
		census := stage.AI.Census()
		for _, tree := range stage.AI.Trees() {
			c := byName[tree.Name()]
			if c == nil {
				c = &chapter{}
				byName[tree.Name()], r.chapters = c, append(r.chapters, c)
			}
			c.copies = append(c.copies, counted{tree, census})
			if c.timeline == nil {
				c.timeline = followFirst(stage.AI, tree)
			}
		}
	}
	return r
}

func (r *report) write(out io.Writer) {
	for _, c := range r.chapters {
		fmt.Fprintf(out, "\n%v", c.copies[0].tree)
		if c.timeline != nil {
			c.timeline.write(out)
		}
		c.writeShares(out)
	}
}

func (c *chapter) writeShares(out io.Writer) {
	counts := c.counts()
	if len(counts) == 0 || counts[0].Seconds == 0 {
		return
	}
	fmt.Fprint(out, "\nHow all agents shared their time\n")
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', tabwriter.AlignRight)
	fmt.Fprint(table, "time\tsucceeded\tfailed\tinterrupted\t\n")
	labels := labelsOf(c.copies[0].tree.Blueprint())
	rest, overlap := 100.0, false
	for _, n := range counts {
		overlap = overlap || n.Kind == blueprint.KindParallel
		if label, ok := labels[n.Node]; ok && (n.Seconds > 0 || n.Kind == blueprint.KindAction) {
			share := 100 * n.Seconds / counts[0].Seconds
			rest -= share
			fmt.Fprintf(table, "%.1f%%\t%d\t%d\t%d\t  %s\n", share, n.Succeeded, n.Failed, n.Interrupted, label)
		}
	}
	if rest >= 0.05 && !overlap {
		fmt.Fprintf(table, "%.1f%%\t\t\t\t  between these: delays, and loops of instant work\n", rest)
	}
	table.Flush()
}

// counts adds up the censuses of all worlds. The root comes first.
func (c *chapter) counts() []bttask.NodeCount {
	sum := c.copies[0].census.Of(c.copies[0].tree)
	for _, other := range c.copies[1:] {
		for _, n := range other.census.Of(other.tree) {
			if i := slices.IndexFunc(sum, func(s bttask.NodeCount) bool { return s.Node == n.Node }); i >= 0 {
				sum[i].Seconds += n.Seconds
				sum[i].Succeeded += n.Succeeded
				sum[i].Failed += n.Failed
				sum[i].Interrupted += n.Interrupted
			}
		}
	}
	return sum
}

// labelsOf describes the leaves of a tree, by their compiled IDs, each with the state and the calls that it is in.
func labelsOf(tree *blueprint.Tree) map[string]string {
	labels := map[string]string{}
	states := map[*blueprint.Node]string{}
	for id, node := range tree.Walk() {
		for i := range node.Children {
			states[&node.Children[i]] = states[node]
			if node.Kind == blueprint.KindState {
				states[&node.Children[i]] = node.Name + ": "
			}
		}
		if node.Tree != nil {
			for innerID, inner := range labelsOf(node.Tree) {
				labels[id+"/"+innerID] = states[node] + cmp.Or(node.ID, node.Tree.Name) + ": " + inner
			}
		} else if len(node.Children) == 0 && node.Kind != blueprint.KindEdge || node.Kind == blueprint.KindWaitUntil {
			labels[id] = states[node] + node.String()
		}
	}
	return labels
}

func seconds(d time.Duration) string { return picture.Time(d, 2) }
