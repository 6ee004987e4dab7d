// Package proof tests the whole engine on random trees and random scenarios: against
// a plain interpreter, across saves, reloads and mishaps, and in a long, rough run.
//
// The search is short and has a fixed seed. For a longer one, and the long soak:
//
//	go test ./internal/proof -timeout 0 -cases 5000 -rapid.seed 0
//	go test ./internal/proof -timeout 0 -run Soak -soak 60 -v
//	go test ./internal/proof -run - -fuzz FuzzLoad -fuzzminimizetime 1x
//	go test ./internal/proof -run - -bench Growth
package proof

import (
	"flag"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

var cases = flag.Int("cases", 50, "how many cases to try of each property, and more of a cheap one")

func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	m.Run()
}

func check(t *testing.T, weight float64, property func(*generator)) {
	require.NoError(t, flag.Set("rapid.checks", strconv.Itoa(max(1, int(weight*float64(*cases))))))
	rapid.Check(t, func(t *rapid.T) { property(newGenerator(t)) })
}
