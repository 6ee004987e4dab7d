package main

import (
	"os"
	"os/exec"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// Component.Of uses the whole of Go's budget for inlining, and a call for each row would cost more than most tasks.
func TestTaskLoopsAreInlined(t *testing.T) {
	report, err := exec.CommandContext(t.Context(), "go", "build", "-o", os.DevNull, "-gcflags=-m", ".").CombinedOutput()
	require.NoError(t, err, "%s", report)
	for _, method := range []string{`Component\[go\.shape.*\]\.Of`, `Running\[go\.shape.*\]\.All`} {
		assert.True(t, regexp.MustCompile(`archebt\.go:.*inlining call to bttask\.`+method).Match(report), method)
	}
}
