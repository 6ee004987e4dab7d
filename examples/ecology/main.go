// Ecology is a model of grass, sheep and wolves on arche-model. It runs replicates with
// different seeds, and writes what the animals did on each day to a CSV file.
package main

import (
	"encoding/csv"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"text/tabwriter"

	"github.com/mlange-42/arche-model/reporter"

	"github.com/archebt/arche-bt/bttask"
	"github.com/archebt/arche-bt/examples/internal/harness"
)

func main() { newExample().Main() }

// study is some replicates of the model. The harness plays the first, so it can be filmed and inspected; the others follow.
type study struct {
	replicates int
	file       string
	timed      bool

	*ecology
	seed    uint64
	header  []string
	results [][][]float64 // by replicate, day and column
	profile *bttask.Profile
}

func newExample() harness.Example {
	s := &study{}
	return harness.Example{
		Name:   "ecology",
		About:  "grass, sheep and wolves on arche-model, with replicates; a frame is six hours",
		Agents: 300, Frames: 200 * ticksInDay,
		Flags: func(flags *flag.FlagSet) {
			flags.IntVar(&s.replicates, "replicates", 3, "the `number` of runs; each has the next seed")
			flags.StringVar(&s.file, "csv", "", "write a row for each replicate and day to this `file`")
			flags.BoolVar(&s.timed, "profile", false, "say where the time went")
		},
		New: s.newGame,
	}
}

func (s *study) newGame(settings harness.Settings) (*harness.Game, error) {
	if s.replicates < 1 {
		return nil, fmt.Errorf("-replicates must be at least 1, not %d", s.replicates)
	} else if err := harness.CheckOutput("-csv", s.file); err != nil {
		return nil, err
	}
	s.ecology, s.seed, s.results, s.profile = newEcology(settings.Agents, settings.Workers), settings.Seed, nil, nil
	if s.timed {
		s.profile = s.ai.Profile()
	}
	census := s.ai.Census()
	return &harness.Game{
		Stages:   []harness.Stage{s.stage()},
		Legend:   legend,
		Populate: func() error { s.beginReplicate(census); return nil },
		Update:   func() error { s.model.Update(); return nil },
		Finish:   func(out io.Writer) error { return s.finish(census, out) },
	}, nil
}

// beginReplicate resets the model, which clears the census too. The plugin takes the new seed from the model.
func (s *study) beginReplicate(census *bttask.Census) {
	replicate := len(s.results)
	s.results = append(s.results, nil)
	s.reset(s.seed + uint64(replicate))
	for k, row := range []*bttask.CensusRow{census.Row(s.sheep, "sheep", "graze"), census.Row(s.wolf, "wolves", "chase")} {
		s.model.AddSystem(&reporter.RowCallback{
			Observer: row, UpdateInterval: ticksInDay,
			Callback: func(_ int, values []float64) {
				days := &s.results[replicate]
				if k == 0 {
					*days = append(*days, nil)
				}
				(*days)[len(*days)-1] = append((*days)[len(*days)-1], values...)
			},
		})
		if replicate == 0 {
			s.header = append(s.header, row.Header()...)
		}
	}
	s.model.Initialize()
}

func (s *study) finish(census *bttask.Census, out io.Writer) error {
	for ticks := s.ai.Frame(); len(s.results) < s.replicates; {
		s.model.Finalize()
		s.beginReplicate(census)
		for range ticks {
			s.model.Update()
		}
	}
	s.model.Finalize()
	if s.summarise(out); s.profile != nil {
		fmt.Fprintf(out, "\nWhere the time went\n%v", s.profile)
	}
	if s.file == "" {
		return nil
	}
	return s.writeCSV()
}

func (s *study) summarise(out io.Writer) {
	fmt.Fprint(out, "\nOn the last day of each replicate\n")
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', tabwriter.AlignRight)
	fmt.Fprint(table, "seed\tsheep\twolves\tsheep eaten so far\t\n")
	for replicate, days := range s.results {
		fmt.Fprintf(table, "%d\t", s.seed+uint64(replicate))
		for _, column := range []string{"sheep.inside", "wolves.inside", "chase.succeeded"} {
			fmt.Fprintf(table, "%.0f\t", days[len(days)-1][slices.Index(s.header, column)])
		}
		fmt.Fprintln(table)
	}
	table.Flush()
}

func (s *study) writeCSV() error {
	records := [][]string{append([]string{"seed", "day"}, s.header...)}
	for replicate, days := range s.results {
		for day, values := range days {
			record := []string{fmt.Sprint(s.seed + uint64(replicate)), fmt.Sprint(day)}
			for _, value := range values {
				record = append(record, strconv.FormatFloat(value, 'f', -1, 64))
			}
			records = append(records, record)
		}
	}
	file, err := os.Create(s.file)
	if err != nil {
		return err
	}
	return errors.Join(csv.NewWriter(file).WriteAll(records), file.Close())
}
