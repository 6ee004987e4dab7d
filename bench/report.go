package main

import (
	"fmt"
	"io"
	"slices"
	"text/tabwriter"
)

// printTable prints a line for each contender of each cell.
func printTable(out io.Writer, cells [][]result) {
	w := tabwriter.NewWriter(out, 0, 0, 2, ' ', tabwriter.AlignRight)
	fmt.Fprintln(w, "workload\tagents\tcontender\tns/agent/frame\tmedian ms\tslowest ms\t/ hand-fsm\t/ pointer-tree\tallocs/frame\tbytes/agent\t")
	for _, cell := range cells {
		for _, r := range cell {
			fmt.Fprintf(w, "%s\t%d\t%s\t%.2f\t%.3f\t%.3f\t%s\t%s\t%.3g\t%.0f\t\n", r.Workload, r.Agents, r.Contender, r.Nanos, r.Nanos*float64(r.Agents)/1e6, r.Slowest,
				ratio(r, cell, "hand-fsm"), ratio(r, cell, "pointer-tree"), r.Allocs, r.Bytes)
		}
		fmt.Fprintln(w, "\t\t\t\t\t\t\t\t\t\t")
	}
	_ = w.Flush()
}

// ratio prints a contender's cost as a multiple of a rival's, if that took part and did anything.
func ratio(r result, cell []result, rival string) string {
	i := slices.IndexFunc(cell, func(other result) bool { return other.Contender == rival })
	if i < 0 || rival == "hand-fsm" && workloadNamed(r.Workload).asleep {
		return "-"
	}
	return fmt.Sprintf("%.2f", r.Nanos/cell[i].Nanos)
}

// printExtras measures arche-bt against itself.
func printExtras(out, progress io.Writer) error {
	fmt.Fprintln(progress, "the calls between a colony's frames")
	if err := reportStalls(out, 0, false); err != nil {
		return err
	}
	const agents = 100_000
	patrol := workloadNamed("patrol")
	fmt.Fprintln(progress, "patrol in two worlds")
	fmt.Fprintf(out, "\npatrol, %d agents a world: two worlds on two goroutines do %.2f times the work of one.\n", agents, twoWorlds(patrol, agents))

	fmt.Fprintln(progress, "patrol and colony with the recorder")
	if err := printRecorded(out); err != nil {
		return err
	}

	fmt.Fprintln(progress, "patrol with the inspector")
	cost, err := inspected(patrol, agents)
	if err == nil {
		fmt.Fprintf(out, "patrol, %d agents: with the inspector's population view open, it costs %.2f times as much.\n", agents, cost)
	}
	return err
}
