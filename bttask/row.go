package bttask

import (
	"fmt"
	"math"

	"github.com/mlange-42/arche/ecs"

	"github.com/archebt/arche-bt/internal/base/suggest"
)

// CensusRow is the counts of some nodes as a row of a table. It is an observer.Row for arche-model's reporters.
type CensusRow struct {
	census *Census
	tree   *Tree
	nodes  []string
}

var rowColumns = [...]string{"inside", "succeeded", "failed", "interrupted", "seconds"}

// Row returns the row for the nodes with some IDs, or else for all that the tree has now.
//
// Panics if the tree lacks one, or is another plugin's.
func (c *Census) Row(tree *Tree, nodes ...string) *CensusRow {
	if tree.plugin != c.plugin {
		panic("bttask: the census is closed, or the tree is another plugin's")
	}
	row, version := &CensusRow{census: c, tree: tree}, tree.Version()
	for _, id := range nodes {
		if _, found := version.Index(id); !found {
			panic(fmt.Sprintf("bttask: tree %q has no node %q%s", tree.Name(), id, suggest.Key(id, version.tree.ByID)))
		}
		row.nodes = append(row.nodes, id)
	}
	for index := 0; len(nodes) == 0 && index < version.Len(); index++ {
		row.nodes = append(row.nodes, version.ID(index))
	}
	return row
}

// Header names five columns for each node, from "ID.inside" on: see [NodeCount].
func (r *CensusRow) Header() (names []string) {
	for _, id := range r.nodes {
		for _, column := range rowColumns {
			names = append(names, id+"."+column)
		}
	}
	return names
}

// Values returns those of the columns. They are NaN if the census is closed, or a reload has taken the node away.
func (r *CensusRow) Values(*ecs.World) []float64 {
	counts, values := r.census.Of(r.tree), make([]float64, 0, len(r.nodes)*len(rowColumns))
	for _, id := range r.nodes {
		if index, found := r.tree.Version().Index(id); found && index < len(counts) {
			c := &counts[index]
			values = append(values, float64(c.Inside), float64(c.Succeeded), float64(c.Failed), float64(c.Interrupted), c.Seconds)
			continue
		}
		for range rowColumns {
			values = append(values, math.NaN())
		}
	}
	return values
}

// Initialize is for arche-model. It does nothing.
func (*CensusRow) Initialize(*ecs.World) {}

// Update is for arche-model. It does nothing.
func (*CensusRow) Update(*ecs.World) {}
