// Bench measures what it costs to run behaviour trees with arche-bt and with
// three rivals. docs/performance.md describes the workloads and the method.
//
//	go run ./bench                                      the whole table
//	go run ./bench -workload patrol -agents 10000 -json  one cell
//	go run ./bench -stalls                              the calls between frames
//	go run ./bench -recorder                            the recorder's cost
package main

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
)

// cell is a workload at a size.
type cell struct {
	workload string
	agents   int
}

var table = []cell{
	{"patrol", 10_000}, {"patrol", 100_000}, {"patrol", 1_000_000},
	{"churn", 10_000}, {"wide", 10_000}, {"deep", 10_000}, {"guarded", 10_000}, {"expression", 10_000}, {"parallel", 10_000},
	{"asleep", 1_000_000},
	{"game", 10_000}, {"game", 100_000}, {"colony", 20_000},
}

const mostAgents = 5_000_000

func main() {
	name := flag.String("workload", "", "run only this workload: "+strings.Join(workloadNames(), ", "))
	agents := flag.Int("agents", 0, "the number of agents (default: the sizes of the table)")
	asJSON := flag.Bool("json", false, "print a line of JSON for each contender")
	onlyStalls := flag.Bool("stalls", false, "time only a colony's snapshot, restore, reload, save and load")
	onlyRecorder := flag.Bool("recorder", false, "time only what the recorder adds to patrol and colony")
	flag.Parse()

	cells, err := choose(*name, *agents, flag.Args())
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(2)
	}
	switch {
	case *onlyStalls:
		err = reportStalls(os.Stdout, *agents, *asJSON)
	case *onlyRecorder:
		err = printRecorded(os.Stdout)
	default:
		err = run(cells, *asJSON, os.Stdout, os.Stderr)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func workloadNames() (names []string) {
	for _, w := range workloads {
		names = append(names, w.name)
	}
	return names
}

func workloadNamed(name string) workload { return workloads[slices.Index(workloadNames(), name)] }

// choose returns the cells of the table that the flags ask for.
func choose(name string, agents int, arguments []string) (cells []cell, _ error) {
	switch {
	case len(arguments) > 0:
		return nil, errors.New("there are no arguments; name a workload with -workload")
	case name != "" && !slices.Contains(workloadNames(), name):
		return nil, fmt.Errorf("there is no workload %q; choose from %s", name, strings.Join(workloadNames(), ", "))
	case agents < 0 || agents > mostAgents:
		return nil, fmt.Errorf("-agents must be from 1 to %d", mostAgents)
	}
	for _, c := range table {
		if agents > 0 {
			c.agents = agents
		}
		if name == "" || c.workload == name {
			cells = append(cells, c)
		}
	}
	return slices.Compact(cells), nil
}

func run(cells []cell, asJSON bool, out, progress io.Writer) error {
	var rows [][]result
	for _, c := range cells {
		fmt.Fprintf(progress, "%s, %d agents\n", c.workload, c.agents)
		results, err := measure(workloadNamed(c.workload), c.agents, contendersFor(workloadNamed(c.workload), c.agents))
		if err != nil {
			return err
		}
		rows = append(rows, results)
		for i := 0; asJSON && i < len(results); i++ {
			if err := json.NewEncoder(out).Encode(results[i]); err != nil {
				return err
			}
		}
	}
	if asJSON {
		return nil
	}
	printTable(out, rows)
	if !slices.Equal(cells, table) {
		return nil
	}
	return printExtras(out, progress)
}
