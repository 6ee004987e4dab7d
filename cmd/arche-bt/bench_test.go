package main

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// BenchmarkCommands runs each command, and each importer, on trees that grow tenfold.
func BenchmarkCommands(b *testing.B) {
	for _, nodes := range []int{200, 2000, 20_000} {
		var json, xml, ids, entries []string
		for i := range nodes / 2 {
			json = append(json, fmt.Sprintf(`{"invert": {"task": "Job%d", "ports": {"speed": 2}}}`, i))
			xml = append(xml, fmt.Sprintf(`<Inverter><Job%d speed="{speed}"/></Inverter>`, i))
			ids = append(ids, fmt.Sprintf(`"i%d"`, i))
			entries = append(entries, fmt.Sprintf(`"i%d": {"name": "Inverter", "child": "j%[1]d"}, "j%[1]d": {"name": "Job%[1]d", "properties": {"speed": 2}}`, i))
		}
		folder := b.TempDir()
		for name, text := range map[string]string{
			"t.json": native(`{"selector": [` + strings.Join(json, ",") + `]}`),
			"t.xml":  `<root><BehaviorTree><Fallback>` + strings.Join(xml, "") + `</Fallback></BehaviorTree></root>`,
			"t.b3":   `{"root": "r", "nodes": {"r": {"name": "MemPriority", "children": [` + strings.Join(ids, ",") + `]}, ` + strings.Join(entries, ",") + `}}`,
		} {
			require.NoError(b, os.WriteFile(filepath.Join(folder, name), []byte(text), 0o644))
		}
		for _, line := range []string{
			"check t.json", "check t.xml", "check t.b3", "convert t.json", "sim t.json",
			"show t.json", "show -format mermaid t.json", "show -format dot t.json",
		} {
			b.Run(fmt.Sprint(line, "/", nodes), func(b *testing.B) {
				b.Chdir(folder)
				for b.Loop() {
					require.Zero(b, run(strings.Fields(line), io.Discard, io.Discard))
				}
			})
		}
	}
}
