package main

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func Example() {
	main()
	// Output:
	// after 1s the hero is at 2.0
	// after 2s the hero is at 4.0
	// after 3s the hero is at 5.0
}

func read(t *testing.T, name string) string {
	data, err := os.ReadFile(name)
	require.NoError(t, err)
	return strings.ReplaceAll(string(data), "\r\n", "\n")
}

// blocks returns the page's code blocks in one language.
func blocks(t *testing.T, language string) (found []string) {
	for _, match := range regexp.MustCompile("(?s)```"+language+"\n(.*?)```").FindAllStringSubmatch(read(t, "../guide.md"), -1) {
		found = append(found, match[1])
	}
	return found
}

// A reader who pastes the blocks in order gets exactly the files that are tested.
func TestPageShowsTheTestedCode(t *testing.T) {
	files := []string{read(t, "main.go"), read(t, "stage_test.go"), read(t, "steps_test.go")}
	assert.Equal(t, strings.Join(files, "\n"), strings.Join(blocks(t, "go"), "\n"))
}

func TestPageShowsWhatTheProgramPrints(t *testing.T) {
	printed := blocks(t, "text")
	require.Len(t, printed, 1)
	asComment := strings.ReplaceAll("Output:\n"+strings.TrimSpace(printed[0]), "\n", "\n\t// ")
	assert.Contains(t, read(t, "page_test.go"), asComment+"\n}")
}
