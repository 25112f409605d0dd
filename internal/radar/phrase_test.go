package radar

import (
	"context"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"maps"
	"os"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"text/template/parse"
)

// probe is an argument that notes the verb with which it was printed.
type probe struct {
	position int
	verbs    map[int]rune
}

func (p probe) Format(_ fmt.State, verb rune) {
	if strings.ContainsRune("sqv", verb) {
		verb = 's' // each language quotes in its own way
	}
	p.verbs[p.position] = verb
}

var verb = regexp.MustCompile(`%(\[\d+\])?[sqvd%]`)

// mismatch says what is wrong with two formats that are given count arguments, or nothing.
func mismatch(en, zh string, count int) string {
	if count == 0 {
		if verb.MatchString(en) || verb.MatchString(zh) {
			return "without arguments, a verb is printed as it stands"
		}
		return ""
	}
	var taken [2]map[int]rune
	for i, format := range []string{en, zh} {
		taken[i] = map[int]rune{}
		args := make([]any, count)
		for position := range args {
			args[position] = probe{position + 1, taken[i]}
		}
		if text := fmt.Sprintf(format, args...); strings.Contains(text, "%!(") || strings.Contains(text, "(MISSING)") || strings.Contains(text, "(BADINDEX)") {
			return fmt.Sprintf("%q does not take %d arguments", format, count)
		}
	}
	if !maps.Equal(taken[0], taken[1]) || len(taken[0]) != count {
		return fmt.Sprintf("of %d arguments, %q takes %s and %q takes %s", count, en, spell(taken[0]), zh, spell(taken[1]))
	}
	return ""
}

func spell(verbs map[int]rune) (text string) {
	for _, position := range slices.Sorted(maps.Keys(verbs)) {
		text += fmt.Sprintf("%%[%d]%c", position, verbs[position])
	}
	return text
}

func TestATimeoutIsExplainedInPlainWords(t *testing.T) {
	got := Explain(fmt.Errorf("robot: %w", context.DeadlineExceeded))
	if want := (Phrase{EN: "robot: no answer came in time", ZH: "robot: 等待超时"}); got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestMismatch(t *testing.T) {
	for _, c := range []struct {
		en, zh string
		count  int
		fits   bool
	}{
		{"%d of %q", "“%[2]s”中的 %[1]d 个", 2, true},
		{"100%", "100%", 0, true},
		{"%s", "%s", 0, false},
		{"%s", "无", 1, false},
		{"%s", "%s %s", 1, false},
		{"%d of %s", "%s 中的 %d 个", 2, false},
		{"%s %s", "%[1]s", 2, false},
		{"%[1]s", "%[1]s", 2, false},
	} {
		if got := mismatch(c.en, c.zh, c.count); (got == "") != c.fits {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}

// sources returns the project's files that have an extension, by path, without its tests.
func sources(t *testing.T, extension string) map[string]string {
	t.Helper()
	project, texts := os.DirFS("../.."), map[string]string{}
	for _, folder := range []string{"cmd", "internal"} {
		err := fs.WalkDir(project, folder, func(name string, _ fs.DirEntry, err error) error {
			if err != nil || path.Ext(name) != extension || strings.HasSuffix(name, "_test.go") || strings.Contains(name, "/testdata/") {
				return err
			}
			text, err := fs.ReadFile(project, name)
			texts[name] = string(text)
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	return texts
}

// literal returns the text of a string literal, or of a sum of them.
func literal(e ast.Expr) (string, bool) {
	switch e := e.(type) {
	case *ast.BasicLit:
		text, err := strconv.Unquote(e.Value)
		return text, err == nil
	case *ast.BinaryExpr:
		left, isLeft := literal(e.X)
		right, isRight := literal(e.Y)
		return left + right, isLeft && isRight
	default:
		return "", false
	}
}

// Vet checks no call of Say, which has two formats. A function is like Say if its parameters end in en, zh and args.
func TestBothLanguagesTakeTheSameArguments(t *testing.T) {
	positions, files := token.NewFileSet(), map[string]*ast.File{}
	scoped := func(file, function string) string {
		if token.IsExported(function) {
			return function
		}
		return path.Dir(file) + "." + function
	}
	// firstFormat holds, by the name of a function, the places that en has among its parameters.
	firstFormat := map[string][]int{}
	for name, text := range sources(t, ".go") {
		file, err := parser.ParseFile(positions, name, text, parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		files[name] = file
		declare := func(function string, signature *ast.FuncType) {
			var parameters []string
			for _, field := range signature.Params.List {
				for _, parameter := range field.Names {
					parameters = append(parameters, parameter.Name)
				}
			}
			key, at := scoped(name, function), slices.Index(parameters, "en")
			if at >= 0 && slices.Equal(parameters[at:], []string{"en", "zh", "args"}) && !slices.Contains(firstFormat[key], at) {
				firstFormat[key] = append(firstFormat[key], at)
			}
		}
		for node := range ast.Preorder(file) {
			switch node := node.(type) {
			case *ast.FuncDecl:
				declare(node.Name.Name, node.Type)
			case *ast.AssignStmt:
				if function, ok := node.Rhs[0].(*ast.FuncLit); ok {
					declare(calledAs(node.Lhs[0]), function.Type)
				}
			}
		}
	}
	checked := 0
	for name, file := range files {
		for node := range ast.Preorder(file) {
			call, ok := node.(*ast.CallExpr)
			if !ok || call.Ellipsis.IsValid() {
				continue
			}
			for _, at := range firstFormat[scoped(name, calledAs(call.Fun))] {
				if len(call.Args) < at+2 {
					continue
				}
				en, isEN := literal(call.Args[at])
				if zh, isZH := literal(call.Args[at+1]); isEN && isZH {
					checked++
					if fault := mismatch(en, zh, len(call.Args)-at-2); fault != "" {
						t.Errorf("%s: %s", positions.Position(call.Pos()), fault)
					}
				}
			}
		}
	}
	if t.Logf("%d calls", checked); checked < 500 {
		t.Error("too few calls were found")
	}
}

func calledAs(function ast.Expr) string {
	switch function := function.(type) {
	case *ast.Ident:
		return function.Name
	case *ast.SelectorExpr:
		return function.Sel.Name
	default:
		return ""
	}
}

// The pages' templates call Say by the name t.
func TestTemplatesGiveBothLanguagesTheSameArguments(t *testing.T) {
	checked := 0
	for name, text := range sources(t, ".html") {
		tree, defined := parse.New(name), map[string]*parse.Tree{}
		tree.Mode = parse.SkipFuncCheck
		if _, err := tree.Parse(text, "", "", defined); err != nil {
			t.Fatal(err)
		}
		for _, tree := range defined {
			eachCommand(tree.Root, func(words []parse.Node, piped int) {
				if len(words) < 3 || words[0].String() != "t" {
					return
				}
				en, isEN := words[1].(*parse.StringNode)
				if zh, isZH := words[2].(*parse.StringNode); isEN && isZH {
					checked++
					if fault := mismatch(en.Text, zh.Text, len(words)-3+piped); fault != "" {
						place, _ := tree.ErrorContext(en)
						t.Errorf("%s: %s", place, fault)
					}
				}
			})
		}
	}
	if t.Logf("%d calls", checked); checked < 100 {
		t.Error("too few calls were found")
	}
}

// eachCommand visits the commands under a node, with the number of arguments that a pipe adds to each.
func eachCommand(node parse.Node, visit func(words []parse.Node, piped int)) {
	var inner []parse.Node
	switch n := node.(type) {
	case *parse.ListNode:
		if n != nil {
			inner = n.Nodes
		}
	case *parse.ActionNode:
		inner = []parse.Node{n.Pipe}
	case *parse.TemplateNode:
		inner = []parse.Node{n.Pipe}
	case *parse.IfNode:
		inner = []parse.Node{n.Pipe, n.List, n.ElseList}
	case *parse.RangeNode:
		inner = []parse.Node{n.Pipe, n.List, n.ElseList}
	case *parse.WithNode:
		inner = []parse.Node{n.Pipe, n.List, n.ElseList}
	case *parse.PipeNode:
		for i := 0; n != nil && i < len(n.Cmds); i++ {
			visit(n.Cmds[i].Args, min(i, 1))
			inner = append(inner, n.Cmds[i].Args...)
		}
	}
	for _, n := range inner {
		eachCommand(n, visit)
	}
}
