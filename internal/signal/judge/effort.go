package judge

import (
	"reflect"
	"time"

	"github.com/expr-lang/expr"
	"github.com/expr-lang/expr/ast"

	"plfm-radar/internal/radar"
)

// Conditions run while a scan commits, and every other write waits for them. Expr bounds
// their memory but not their time, and a loop's turn can cost anything, so only a clock will do.
const (
	// The conditions of a scan get firstAllowance, and allowancePerTest more for each test of an event.
	firstAllowance   = 5 * time.Second
	allowancePerTest = time.Millisecond
	// maxUniq bounds the one built-in function that takes quadratic time, as it does unless all its values are texts.
	maxUniq = 10_000
)

var (
	errTooSlow  = radar.Say("the conditions ran past their limit of %d seconds for one scan", "条件的执行时间超过了每次扫描 %d 秒的上限", firstAllowance/time.Second).Err()
	errTooLarge = radar.Say("it builds more than the limit of 1,000,000 values", "生成的值超过了 1,000,000 个的上限").Err()
	errLongUniq = radar.Say("uniq was given more than its limit of %d values", "uniq 的参数超过了 %d 个值的上限", maxUniq).Err()
)

// effort keeps the time of one scan's conditions.
type effort struct {
	// overdrawn is the time spent, less what the tests have earned.
	overdrawn time.Duration
	started   time.Time
	exhausted bool
}

func (e *effort) start() { e.started = time.Now() }

func (e *effort) stop() { e.overdrawn += time.Since(e.started) - allowancePerTest }

// excuse takes a wait that began at a moment off the clock.
func (e *effort) excuse(since time.Time) { e.overdrawn -= time.Since(since) }

func (e *effort) check() (bool, error) {
	if e.exhausted = e.exhausted || e.overdrawn+time.Since(e.started) > firstAllowance; e.exhausted {
		return false, errTooSlow
	}
	return true, nil
}

// No condition can spell these names.
const checkEffort, checkUniq = "check effort", "check uniq"

// metered rewrites a condition so that it is checked at each turn of a loop, and before uniq.
type metered struct{ loops bool }

// Visit implements ast.Visitor.
func (m *metered) Visit(node *ast.Node) {
	call := func(name string, arguments ...ast.Node) ast.Node {
		return &ast.CallNode{Callee: &ast.IdentifierNode{Value: name}, Arguments: arguments}
	}
	switch n := (*node).(type) {
	case *ast.PredicateNode:
		m.loops = true
		ast.Patch(&n.Node, &ast.SequenceNode{Nodes: []ast.Node{call(checkEffort), n.Node}})
	case *ast.BuiltinNode:
		if n.Name == "uniq" && len(n.Arguments) == 1 {
			ast.Patch(&n.Arguments[0], call(checkUniq, n.Arguments[0]))
		}
	}
}

var uniqGuard = expr.Function(checkUniq, func(arguments ...any) (any, error) {
	if list := reflect.ValueOf(arguments[0]); list.Kind() == reflect.Slice && list.Len() > maxUniq {
		for i := range list.Len() {
			if _, isText := list.Index(i).Interface().(string); !isText {
				return nil, errLongUniq
			}
		}
	}
	return arguments[0], nil
})
