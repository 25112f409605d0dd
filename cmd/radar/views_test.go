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

// pastTheView returns the places where a file reads the whole store or, for a handler, the whole plan.
// A command is the owner's, who has the configuration file and may open the database by its path.
func pastTheView(file *ast.File, isCommand bool) (places []token.Pos) {
	harmless := map[ast.Expr]bool{}
	for node := range ast.Preorder(file) {
		switch node := node.(type) {
		case *ast.CallExpr:
			switch name := lastName(node.Fun); {
			case name == "NewSigner": // the installation's own keys
				harmless[node.Args[1]] = true
			case name == "Store": // of an atomic value
				harmless[node.Fun] = true
			case name == "Plan" && !isCommand && !harmless[node]:
				places = append(places, node.Pos())
			}
		case *ast.SelectorExpr:
			if slices.Contains([]string{"Zone", "Language", "PublicURL", "Secret"}, node.Sel.Name) {
				harmless[node.X] = true
			}
			opensByPath := isCommand && lastName(node.X) == "store"
			if node.Sel.Name == "Store" && !harmless[node] && !isView(node.X) && !opensByPath {
				places = append(places, node.Pos())
			}
		}
	}
	return places
}

// isView knows a history.View by its name. The dashboard's visit v and the tools' call c each hold one.
func isView(x ast.Expr) bool {
	if call, ok := x.(*ast.CallExpr); ok {
		x = call.Fun
	}
	return slices.Contains([]string{"view", "View", "v", "c"}, lastName(x))
}

func TestCommandsAndHandlersReadOnlyThroughAView(t *testing.T) {
	// The gate finds out who the user is, browser.go reads the language and the public address, and people.go names a user's groups.
	exempt := []string{"cli/demo/", "server/access/", "server/ui/browser.go", "server/people/people.go"}
	check := func(name string, _ fs.DirEntry, err error) error {
		isSource := strings.HasSuffix(name, ".go") && !strings.HasSuffix(name, "_test.go")
		if err != nil || !isSource || slices.ContainsFunc(exempt, func(prefix string) bool { return strings.HasPrefix(name, prefix) }) {
			return err
		}
		positions := token.NewFileSet()
		file, err := parser.ParseFile(positions, filepath.Join("../../internal", name), nil, 0)
		if err != nil {
			return err
		}
		for _, place := range pastTheView(file, strings.HasPrefix(name, "cli/")) {
			t.Errorf("%s reads what every group has; use the user's view", positions.Position(place))
		}
		return nil
	}
	for _, folder := range []string{"cli", "server"} {
		if err := fs.WalkDir(os.DirFS("../../internal"), folder, check); err != nil {
			t.Fatal(err)
		}
	}
}
