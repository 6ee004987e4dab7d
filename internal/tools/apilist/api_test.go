// Package apilist keeps api.txt, the list of everything that the module exports,
// true. So every change of the API shows in a diff.
package apilist

import (
	"flag"
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const (
	module  = "github.com/archebt/arche-bt/"
	listing = "../../../api.txt"
)

var update = flag.Bool("update", false, "write api.txt anew")

func TestAPIIsAsListed(t *testing.T) {
	text, err := os.ReadFile(listing)
	require.NoError(t, err)
	listed := strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' || r == '\r' })
	actual := features(t)

	if *update {
		require.NoError(t, os.WriteFile(listing, []byte(strings.Join(actual, "\n")+"\n"), 0o644))
		return
	}
	const how = "then run: go test ./internal/tools/apilist -update"
	assert.Empty(t, missing(listed, actual), "these were removed or changed; if the manual showed one, give the upgrade step in CHANGELOG.md, "+how)
	assert.Empty(t, missing(actual, listed), "these are new; see that each earns its place, "+how)
}

func TestThePluginLinksOnlyArcheAndTheStandardLibrary(t *testing.T) {
	linked := goList(t, "-deps", "-f", "{{if not .Standard}}{{.Module.Path}}{{end}}", module+"bttask")
	slices.Sort(linked)
	assert.Equal(t, []string{"github.com/mlange-42/arche", strings.TrimSuffix(module, "/")}, slices.Compact(linked))
	assert.NotContains(t, goList(t, "-deps", module+"blueprint"), "github.com/mlange-42/arche/ecs")
}

func missing(wanted, have []string) []string {
	return slices.DeleteFunc(slices.Clone(wanted), func(line string) bool { return slices.Contains(have, line) })
}

func goList(t *testing.T, args ...string) []string {
	out, err := exec.Command("go", append([]string{"list"}, args...)...).Output()
	require.NoError(t, err)
	return strings.FieldsFunc(string(out), func(r rune) bool { return r == '\n' })
}

func features(t *testing.T) (lines []string) {
	var public []string
	for _, path := range goList(t, "-f", `{{if and .GoFiles (ne .Name "main")}}{{.ImportPath}}{{end}}`, module+"...") {
		if !strings.Contains(path, "/internal") {
			public = append(public, path)
		}
	}
	exports := map[string]string{}
	for _, line := range goList(t, append([]string{"-export", "-deps", "-f", "{{.ImportPath}} {{.Export}}"}, public...)...) {
		path, file, _ := strings.Cut(line, " ")
		exports[path] = file
	}
	packages := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) { return os.Open(exports[path]) })
	for _, path := range public {
		pkg, err := packages.Import(path)
		require.NoError(t, err)
		for _, name := range pkg.Scope().Names() {
			if object := pkg.Scope().Lookup(name); object.Exported() {
				for _, feature := range describe(object) {
					lines = append(lines, strings.TrimPrefix(path, module)+": "+feature)
				}
			}
		}
	}
	slices.Sort(lines)
	return lines
}

func describe(object types.Object) []string {
	short := func(other *types.Package) string {
		if other == object.Pkg() {
			return ""
		}
		return other.Name()
	}
	switch object := object.(type) {
	case *types.Const:
		return []string{types.ObjectString(object, short) + " = " + object.Val().ExactString()}
	case *types.TypeName:
		if named, ok := object.Type().(*types.Named); ok {
			return describeType(named, short)
		}
	}
	return []string{types.ObjectString(object, short)}
}

func describeType(named *types.Named, short types.Qualifier) (lines []string) {
	name, underlying := types.TypeString(named, short), types.TypeString(named.Underlying(), short)
	if fields, ok := named.Underlying().(*types.Struct); ok {
		underlying = "struct"
		for field := range fields.Fields() {
			if field.Exported() {
				lines = append(lines, fmt.Sprintf("type %s, field %s %s", name, field.Name(), types.TypeString(field.Type(), short)))
			}
		}
		if types.Comparable(named) {
			lines = append(lines, "type "+name+", comparable")
		}
	}
	for method := range named.Methods() {
		if method.Exported() {
			lines = append(lines, types.ObjectString(method, short))
		}
	}
	return append(lines, "type "+name+" "+underlying)
}
