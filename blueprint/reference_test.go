package blueprint_test

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/archebt/arche-bt/blueprint"
	"github.com/archebt/arche-bt/internal/base/grammar"
)

func TestReferenceHasEveryKindWithItsPorts(t *testing.T) {
	page, err := os.ReadFile("../docs/nodes.md")
	require.NoError(t, err)
	row := regexp.MustCompile("(?m)^\\| `(\\w+)` \\| `.+?\\|(.*?)\\|")
	documented := map[blueprint.Kind]string{}
	for _, cells := range row.FindAllStringSubmatch(string(page), -1) {
		documented[blueprint.Kind(cells[1])] = strings.TrimSpace(cells[2])
	}

	for _, info := range grammar.Kinds() {
		var ports []string
		for _, port := range info.Ports {
			ports = append(ports, "`"+port.Name+"`")
		}
		if assert.Contains(t, documented, blueprint.Kind(info.Name)) && !info.Registered && blueprint.Kind(info.Name) != blueprint.KindSubtree {
			assert.Equal(t, strings.Join(ports, ", "), documented[blueprint.Kind(info.Name)], blueprint.Kind(info.Name))
		}
	}
	assert.Len(t, documented, len(grammar.Kinds()))
}
