// Package pagetest uses the inspector's page in real browsers, with the mouse and the keyboard.
package pagetest

import (
	"os"
	"os/exec"
	"testing"
)

// tab is what the tests need of a browser.
type tab interface {
	navigate(url string) error
	// evaluate returns the JSON of an expression.
	evaluate(expression string) (string, error)
	// point presses the button at one place, and releases it at another or the same.
	point(from, to position) error
	press(key rune, held modifier) error
}

type position struct{ X, Y float64 }

// modifier has the bits of Chromium's protocol.
type modifier int

const (
	alt modifier = 1 << iota
	ctrl
	meta
	shift
)

// lookFor returns the first of these programs that is installed.
func lookFor(t *testing.T, names ...string) string {
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	if os.Getenv("ARCHE_BT_REQUIRE_BROWSER") != "" {
		t.Fatalf("ARCHE_BT_REQUIRE_BROWSER is set, but there is no %s on the PATH", names[0])
	}
	t.Skipf("there is no %s on the PATH, so the page is not tested in it", names[0])
	return ""
}
