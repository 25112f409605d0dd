// Package lazy puts off work until it is needed, so that a feature that is not in use costs nothing at the start.
package lazy

import (
	"regexp"
	"sync"
)

// Regexp compiles a pattern when it is first asked for.
func Regexp(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}
