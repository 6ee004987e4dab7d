package main

import (
	"fmt"
	"io"
	"text/tabwriter"
)

func printTable(out io.Writer, rows [][]result) {
	fmt.Fprintln(out, "Nanoseconds per agent and frame; then arche-bt against the rivals, its allocations per frame, and its bytes per agent beyond hand-fsm's.")
	fmt.Fprintln(out)
	w := tabwriter.NewWriter(out, 0, 0, 2, ' ', tabwriter.AlignRight)
	fmt.Fprint(w, "workload\tagents\t")
	for _, c := range contenders {
		fmt.Fprint(w, c.name, "\t")
	}
	fmt.Fprintln(w, "cost / hand-fsm\tspeed / pointer-tree\tspeed / go-behaviortree\tallocs\tbytes\t")
	for _, row := range rows {
		ours, hand := row[0], row[1]
		fmt.Fprintf(w, "%s\t%d\t", ours.Workload, ours.Agents)
		for i := range contenders {
			fmt.Fprint(w, figure(row, i, func(r result) float64 { return r.Nanos }))
		}
		if workloadNamed(ours.Workload).asleep {
			fmt.Fprint(w, "-\t") // hand-fsm does nothing at all
		} else {
			fmt.Fprintf(w, "%.2f\t", ours.Nanos/hand.Nanos)
		}
		for i := 2; i < len(contenders); i++ {
			fmt.Fprint(w, figure(row, i, func(r result) float64 { return r.Nanos / ours.Nanos }))
		}
		fmt.Fprintf(w, "%g\t%+.0f\t\n", ours.Allocs, ours.Bytes-hand.Bytes)
	}
	_ = w.Flush()
}

// figure prints a number about contender i, if it took part.
func figure(row []result, i int, of func(result) float64) string {
	if i >= len(row) {
		return "-\t"
	}
	if v := of(row[i]); v < 1 {
		return fmt.Sprintf("%.2f\t", v)
	}
	return fmt.Sprintf("%.1f\t", of(row[i]))
}

// printExtras measures arche-bt against itself.
func printExtras(out, progress io.Writer) error {
	const agents = 100_000
	patrol := workloadNamed("patrol")
	fmt.Fprintln(progress, "patrol in two worlds")
	fmt.Fprintf(out, "\npatrol, %d agents a world: two worlds on two goroutines do %.2f times the work of one.\n", agents, twoWorlds(patrol, agents))

	fmt.Fprintln(progress, "patrol with the inspector")
	cost, err := inspected(patrol, agents)
	if err == nil {
		fmt.Fprintf(out, "patrol, %d agents: with the inspector's population view open, it costs %.2f times as much.\n", agents, cost)
	}
	return err
}
