package budget

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
)

type recorder struct{ errors string }

func (*recorder) Helper() {}

func (r *recorder) Errorf(format string, args ...any) { r.errors += fmt.Sprintf(format, args...) }

var sink []byte

func TestTheBudgetGrowsWithTheInput(t *testing.T) {
	var small, large recorder
	checkSmall, checkLarge := Start(&small, 10), Start(&large, 1<<20)
	for range 400 {
		sink = make([]byte, 1<<20)
	}
	checkSmall()
	checkLarge()
	assert.Contains(t, small.errors, "an input of 10 bytes allocated 400 MiB")
	assert.Empty(t, large.errors)
}
