package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// reachesPastManage reports whether owner.member, as in Store.Write, changes or sends something without going through manage.
func reachesPastManage(owner, member string) bool {
	switch owner {
	case "Store", "store":
		return member == "Write" || member == "Tx"
	case "Live":
		return member != "Refresh" && member != "Plan"
	case "Scanner", "Deliverer":
		return member != "Now"
	case "Client":
		return member == "Fetch" || member == "Send"
	case "importer":
		return member == "Import"
	case "e", "Engine", "engine":
		return member == "Round"
	default:
		return false
	}
}

func TestCommandsAndHandlersActOnlyThroughManage(t *testing.T) {
	// The demo plays the part of the world, and a login is no action on the radar.
	exempt := []string{"cli/demo/", "server/access/session.go"}
	tree := os.DirFS("../../internal")
	check := func(name string, _ fs.DirEntry, err error) error {
		isSource := strings.HasSuffix(name, ".go") && !strings.HasSuffix(name, "_test.go")
		if err != nil || !isSource || slices.ContainsFunc(exempt, func(prefix string) bool { return strings.HasPrefix(name, prefix) }) {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), filepath.Join("../../internal", name), nil, 0)
		if err != nil {
			return err
		}
		for node := range ast.Preorder(file) {
			if selector, ok := node.(*ast.SelectorExpr); ok && reachesPastManage(lastName(selector.X), selector.Sel.Name) {
				t.Errorf("%s uses %s.%s; make that a method of manage", name, lastName(selector.X), selector.Sel.Name)
			}
		}
		return nil
	}
	for _, folder := range []string{"cli", "server"} {
		if err := fs.WalkDir(tree, folder, check); err != nil {
			t.Fatal(err)
		}
	}
}

func lastName(x ast.Expr) string {
	switch x := x.(type) {
	case *ast.Ident:
		return x.Name
	case *ast.SelectorExpr:
		return x.Sel.Name
	default:
		return ""
	}
}
