package pagetest

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/require"
)

// firefoxTab speaks Marionette, the protocol that is built into Firefox: WebDriver's commands, as
// JSON with its length in front, over TCP. So no driver needs to be installed.
type firefoxTab struct {
	conn    net.Conn
	replies *bufio.Reader
}

type object = map[string]any

// inFirefox tries again if Firefox does not open its first session, which happens on a loaded machine.
func inFirefox(t *testing.T) tab {
	f, err := startFirefox(t)
	if err != nil {
		t.Log("starting Firefox again:", err)
		f, err = startFirefox(t)
	}
	require.NoError(t, err)
	require.NoError(t, f.send("WebDriver:SetWindowRect", object{"width": 1500, "height": 1000}, nil))
	return f
}

func startFirefox(t *testing.T) (f firefoxTab, err error) {
	program, profile := lookFor(t, "firefox-esr", "firefox"), t.TempDir()
	write(t, filepath.Join(profile, "user.js"), `user_pref("marionette.port", 0);`)
	cmd := exec.Command(program, "--headless", "--marionette", "--no-remote", "--profile", profile, "--window-size=1500,1000")
	cmd.Env = append(os.Environ(), "HOME="+profile)
	require.NoError(t, cmd.Start())
	t.Cleanup(func() {
		if f.conn == nil || f.send("Marionette:Quit", object{"flags": []string{"eForceQuit"}}, nil) != nil {
			_ = cmd.Process.Kill()
		}
		_ = cmd.Wait()
	})
	require.Eventually(t, func() bool {
		port, err := os.ReadFile(filepath.Join(profile, "MarionetteActivePort"))
		if err == nil {
			f.conn, err = net.Dial("tcp", "127.0.0.1:"+strings.TrimSpace(string(port)))
		}
		return err == nil
	}, patience, 50*time.Millisecond)
	f.replies = bufio.NewReader(f.conn)
	require.NoError(t, f.receive(new(any)), "the greeting")
	if err = f.send("WebDriver:NewSession", object{}, nil); err != nil {
		_ = cmd.Process.Kill()
	}
	return f, err
}

func (f firefoxTab) receive(into any) error {
	var length int
	if _, err := fmt.Fscanf(f.replies, "%d:", &length); err != nil {
		return err
	}
	data := make([]byte, length)
	if _, err := io.ReadFull(f.replies, data); err != nil {
		return err
	}
	return json.Unmarshal(data, into)
}

func (f firefoxTab) send(command string, parameters object, result any) error {
	_ = f.conn.SetDeadline(time.Now().Add(patience))
	data, _ := json.Marshal([]any{0, 1, command, parameters})
	if _, err := fmt.Fprintf(f.conn, "%d:%s", len(data), data); err != nil {
		return err
	}
	var fault struct{ Message string }
	if err := f.receive(&[]any{nil, nil, &fault, result}); err != nil || fault.Message == "" {
		return err
	}
	return fmt.Errorf("%s: %s", command, fault.Message)
}

func (f firefoxTab) navigate(url string) error {
	return f.send("WebDriver:Navigate", object{"url": url}, nil)
}

func (f firefoxTab) evaluate(expression string) (string, error) {
	var result struct{ Value json.RawMessage }
	err := f.send("WebDriver:ExecuteScript", object{"script": "return (" + expression + ")", "args": []any{}}, &result)
	return string(result.Value), err
}

func (f firefoxTab) perform(device string, actions ...object) error {
	return f.send("WebDriver:PerformActions", object{"actions": []object{{"type": device, "id": device, "actions": actions}}}, nil)
}

func (f firefoxTab) point(from, to position) error {
	move := func(p position) object { return object{"type": "pointerMove", "x": int(p.X), "y": int(p.Y)} }
	return f.perform("pointer", move(from), object{"type": "pointerDown", "button": 0}, move(to), object{"type": "pointerUp", "button": 0})
}

var (
	webDriverKeys = map[string]string{
		kb.Backspace: "\uE003", kb.Enter: "\uE006", kb.Escape: "\uE00C", kb.ArrowUp: "\uE013", kb.ArrowDown: "\uE015", kb.Delete: "\uE017",
		kb.Tab: "\uE004", kb.ArrowLeft: "\uE012",
	}
	webDriverModifiers = map[modifier]string{shift: "\uE008", ctrl: "\uE009", alt: "\uE00A", meta: "\uE03D"}
)

func (f firefoxTab) press(key rune, held modifier) error {
	name, isSpecial := webDriverKeys[string(key)]
	if !isSpecial {
		name = string(key)
	}
	actions := []object{{"type": "keyDown", "value": name}, {"type": "keyUp", "value": name}}
	for bit, name := range webDriverModifiers {
		if held&bit != 0 {
			actions = append(append([]object{{"type": "keyDown", "value": name}}, actions...), object{"type": "keyUp", "value": name})
		}
	}
	return f.perform("key", actions...)
}
