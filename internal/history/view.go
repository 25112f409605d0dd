// Package history reads the past. Its subpackages work on the plan and the reader of a View, which hold what one user may see.
package history

import (
	"context"
	"fmt"
	"sync"

	"plfm-radar/internal/config"
	"plfm-radar/internal/radar"
	"plfm-radar/internal/store"
)

// View is the radar as one user sees it. What is another group's is not in it, and so is answered as what does not exist.
type View struct {
	User  radar.User
	Plan  *config.Plan
	Store store.Reader
}

// Views makes views. It keeps what it has narrowed until the plan changes, once for all who have the same groups.
type Views struct {
	mu      sync.Mutex
	plan    *config.Plan
	lastRow int64
	kept    map[string]narrowed
}

type narrowed struct {
	plan  *config.Plan
	sight *store.Sight
}

// Of returns a user's view of a whole store and plan. If the database fails meanwhile, so does every read of the view.
func (v *Views) Of(ctx context.Context, whole store.Reader, plan *config.Plan, user radar.User) View {
	if user.AllGroups && user.SeesSecrets() {
		return View{user, plan, whole.For(user.ID, nil)}
	}
	n, err := v.narrowed(ctx, whole, plan, user)
	if err != nil {
		n = narrowed{plan.For(user), store.FailedSight(err)}
	}
	return View{user, n.plan, whole.For(user.ID, n.sight)}
}

func (v *Views) narrowed(ctx context.Context, whole store.Reader, plan *config.Plan, user radar.User) (narrowed, error) {
	lastRow, err := whole.LastTargetRow(ctx)
	if err != nil {
		return narrowed{}, err
	}
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.plan != plan || v.lastRow != lastRow {
		v.plan, v.lastRow, v.kept = plan, lastRow, map[string]narrowed{}
	}
	key := fmt.Sprintf("%t %t %q", user.SeesSecrets(), user.AllGroups, user.Groups)
	if n, found := v.kept[key]; found {
		return n, nil
	}
	n, err := narrow(ctx, whole, plan, user)
	if err == nil {
		v.kept[key] = n
	}
	return n, err
}

func narrow(ctx context.Context, whole store.Reader, plan *config.Plan, user radar.User) (n narrowed, err error) {
	n = narrowed{plan.For(user), store.SightOfAll()}
	if !user.AllGroups {
		var groups, channels []string
		for _, g := range n.plan.Groups {
			groups = append(groups, g.ID)
		}
		for _, ch := range n.plan.Channels {
			channels = append(channels, ch.ID)
		}
		n.sight, err = whole.SightOf(ctx, groups, channels, func(target string) (found, member bool) {
			member = n.plan.Target(target) != nil
			return member || plan.Target(target) != nil, member
		})
		if err != nil {
			return narrowed{}, err
		}
		n.plan.RecallFrom(plan, n.sight.Sees)
	}
	if !user.SeesSecrets() {
		// Only their own targets count: a gap where another group's password is a word of the news would give it away.
		former, err := whole.RepeatedSecrets(ctx, n.sight)
		if err != nil {
			return narrowed{}, err
		}
		seen := n.plan
		n.sight.Secrets = seen.Concealer(former...)
		n.sight.IsID = func(id string) bool {
			return seen.Target(id) != nil || seen.Group(id) != nil || seen.Channel(id) != nil
		}
	}
	return n, nil
}
