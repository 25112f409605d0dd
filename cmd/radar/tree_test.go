package main

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// rows is the table in docs/architecture.md, from the top.
var rows = [][]string{
	{"cli"}, {"server"}, {"manage"}, {"engine"}, {"schedule", "history"}, {"scan", "alert"}, {"config"},
	{"channel"}, {"fetch"}, {"store"}, {"extract"}, {"signal", "timing"}, {"radar"},
}

func rowOf(folder string) int {
	return slices.IndexFunc(rows, func(row []string) bool { return slices.Contains(row, folder) })
}

func TestAFolderImportsOnlyFromTheRowsBelowIt(t *testing.T) {
	tree := os.DirFS("../../internal")
	err := fs.WalkDir(tree, ".", func(name string, _ fs.DirEntry, err error) error {
		folder, _, _ := strings.Cut(name, "/")
		isSource := strings.HasSuffix(name, ".go") && !strings.HasSuffix(name, "_test.go")
		if err != nil || !isSource || folder == "testkit" {
			return err
		}
		if rowOf(folder) < 0 {
			t.Errorf("%s is in a folder that has no row", name)
		}
		for _, imported := range foldersImportedBy(t, tree, name) {
			if imported != folder && rowOf(imported) <= rowOf(folder) {
				t.Errorf("%s imports from %s", name, imported)
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}

func foldersImportedBy(t *testing.T, tree fs.FS, name string) (folders []string) {
	source, err := fs.ReadFile(tree, name)
	if err != nil {
		t.Fatal(err)
	}
	file, err := parser.ParseFile(token.NewFileSet(), name, source, parser.ImportsOnly)
	if err != nil {
		t.Fatal(err)
	}
	for _, spec := range file.Imports {
		path, _ := strconv.Unquote(spec.Path.Value)
		if inside, ours := strings.CutPrefix(path, "plfm-radar/internal/"); ours {
			folder, _, _ := strings.Cut(inside, "/")
			folders = append(folders, folder)
		}
	}
	return folders
}
