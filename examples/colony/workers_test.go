package main

import (
	"testing"

	"github.com/archebt/arche-bt/examples/internal/exampletest"
)

func TestTheReportIsTheSameForAnyWorkers(t *testing.T) { exampletest.SameForAnyWorkers(t, example) }
