package exec

import (
	"go/build"
	"os"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// Several machines can run at once only as long as none of them moves an entity.
func TestTheMachineCanOnlyReadTheWorld(t *testing.T) {
	pkg, err := build.ImportDir(".", 0)
	require.NoError(t, err)
	assert.NotContains(t, pkg.Imports, "github.com/mlange-42/arche/ecs")

	// A store is handed on to the rows of a view, and is neither kept nor called.
	use := regexp.MustCompile(`(?m)\bstore\.[A-Z]\w*|^\t\w+ +\*storage\.Store`)
	for _, file := range pkg.GoFiles {
		source, err := os.ReadFile(file)
		require.NoError(t, err)
		assert.Empty(t, use.FindAllString(string(source), -1), file)
	}
}
