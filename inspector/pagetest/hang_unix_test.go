//go:build unix

package pagetest

import (
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestSavingWhileTheServerHangs(t *testing.T) {
	t.Parallel()
	p := editText(t, wait("1s"))
	p.setWait("1s", "2s")
	p.settle()
	require.NoError(t, p.server.cmd.Process.Signal(syscall.SIGSTOP))
	p.press("s", ctrl)
	p.awaitText("#saving", "Saving…")
	_, text := p.download(choice("Download mine"))
	assert.Equal(t, wait("2s"), text)

	require.NoError(t, p.server.cmd.Process.Signal(syscall.SIGCONT))
	p.await(`$('#banner').textContent === '' && !` + isUnsaved)
	assert.Equal(t, wait("2s"), read(t, p.path))
}
