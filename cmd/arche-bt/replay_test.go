package main

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// Files that open are tested in a browser, in inspector/pagetest.
func TestReplayRefusesWhatIsNoRecording(t *testing.T) {
	data, err := os.ReadFile("../../internal/recording/testdata/v1/day.rec")
	require.NoError(t, err)
	inScratch(t)
	writeFile(t, "empty.rec", "")
	writeFile(t, "cut.rec", string(data[:100]))
	writeFile(t, "damaged.rec", string(data[:len(data)-1])+"?")
	for path, cause := range map[string]string{
		"guard.json":  "this is not a recording of arche-bt",
		"empty.rec":   "the file is empty",
		"cut.rec":     "the recording is cut off before its first frame",
		"damaged.rec": "the recording is damaged in frame 0: its checksum is wrong",
	} {
		assert.Equal(t, result{1, "", path + ": " + cause + "\n"}, call("replay", path))
	}
	assert.Equal(t, 1, call("replay", "missing.rec").status)
	assert.Equal(t, 1, call("replay", ".").status)
	assert.Equal(t, 2, call("replay").status)
}
