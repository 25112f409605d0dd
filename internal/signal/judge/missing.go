package judge

import (
	"slices"

	"github.com/expr-lang/expr/ast"
)

// missing rewrites a condition so that a test of a value that is not there is
// untrue by itself, and the rest of `price < 1500 || restock` still has its say.
type missing struct{}

// Visit implements ast.Visitor.
func (missing) Visit(node *ast.Node) {
	switch n := (*node).(type) {
	case *ast.UnaryNode:
		if n.Operator == "!" || n.Operator == "not" {
			orElse(&n.Node, true) // an unknown stock state is not "sold out"
		}
	case *ast.BinaryNode:
		switch n.Operator {
		case "&&", "and", "||", "or":
			orElse(&n.Left, false)
			orElse(&n.Right, false)
		case "<", "<=", ">", ">=":
			for _, value := range slices.Concat(operands(n.Left), operands(n.Right)) {
				present := &ast.BinaryNode{Operator: "!=", Left: value, Right: &ast.NilNode{}}
				ast.Patch(node, &ast.BinaryNode{Operator: "&&", Left: present, Right: *node})
			}
		}
	}
}

func isName(node ast.Node) bool {
	switch node.(type) {
	case *ast.IdentifierNode, *ast.MemberNode:
		return true
	default:
		return false
	}
}

func orElse(node *ast.Node, fallback bool) {
	if isName(*node) {
		ast.Patch(node, &ast.BinaryNode{Operator: "??", Left: *node, Right: &ast.BoolNode{Value: fallback}})
	}
}

// operands returns the named values that a piece of arithmetic cannot do without.
func operands(node ast.Node) []ast.Node {
	switch n := node.(type) {
	case *ast.UnaryNode:
		return operands(n.Node)
	case *ast.BinaryNode:
		if slices.Contains([]string{"+", "-", "*", "/", "%", "**", "^"}, n.Operator) {
			return slices.Concat(operands(n.Left), operands(n.Right))
		}
	case *ast.BuiltinNode:
		if slices.Contains([]string{"abs", "int", "float", "round", "floor", "ceil"}, n.Name) && len(n.Arguments) == 1 {
			return operands(n.Arguments[0])
		}
	}
	var size nodeCount
	if isName(node) {
		ast.Walk(&node, &size)
	}
	if size == 0 || size > maxCopied {
		return nil
	}
	return []ast.Node{node}
}

// maxCopied bounds a value that is tested for nil beforehand. The test repeats
// it, so comparisons within comparisons would double the condition at each level.
const maxCopied = 200

type nodeCount int

// Visit implements ast.Visitor.
func (c *nodeCount) Visit(*ast.Node) { *c++ }
