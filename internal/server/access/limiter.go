package access

import (
	"maps"
	"net/http"
	"net/netip"
	"strings"
	"sync"
	"time"

	"plfm-radar/internal/store"
)

// budget allows a burst of wrong passwords, and then one every so often.
type budget struct {
	name  string
	burst int
	every time.Duration
}

// budgets returns all that a try is charged to. The client that a proxy names has
// the smallest, so one guesser leaves room for the others behind that proxy. The
// name may be forged, so the connection's own address is charged as well.
func (g *Gate) budgets(r *http.Request, name string, account store.Account) []budget {
	const burst, every = 5, 30 * time.Second
	// Were the owner's browser known for a name that nobody has, its allowance would tell such names apart.
	if id, known := g.knownBrowser(r, account); known && (name == "" || account.ID != 0) {
		return []budget{{"browser " + id, burst, every}}
	}
	peer := network(r.RemoteAddr)
	// A proxy appends the address that it saw; what stands before it is the client's own claim.
	hops := strings.Join(r.Header.Values("X-Forwarded-For"), ",")
	client := network(strings.TrimSpace(hops[strings.LastIndexByte(hops, ',')+1:]))
	charged := []budget{
		{"client " + peer + " " + client, burst, every}, {"peer " + peer, 2 * burst, every / 3}, {"everyone", 60, time.Second},
	}
	if name != "" {
		// It is larger than any one address's, so that no single guesser can lock a person out.
		charged = append(charged, budget{"name " + g.sign(store.FoldName(name)), 4 * burst, every / 5})
	}
	return charged
}

// network names whoever holds an address, with or without a port. One IPv6 subscriber holds a whole /64.
func network(address string) string {
	ip, _ := netip.ParseAddr(address)
	if withPort, err := netip.ParseAddrPort(address); err == nil {
		ip = withPort.Addr()
	}
	if ip = ip.Unmap(); ip.Is6() {
		return netip.PrefixFrom(ip, 64).Masked().String()
	}
	return ip.String()
}

// limiter keeps, for each budget in use, the moment at which it is whole again.
// Only a try that is let through adds to it, so the budget of everyone bounds its size.
type limiter struct {
	mu    sync.Mutex
	whole map[string]time.Time
}

// take charges a try to all the budgets, or to none and returns how long to wait.
func (l *limiter) take(now time.Time, budgets []budget) (wait time.Duration) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.whole == nil {
		l.whole = map[string]time.Time{}
	}
	maps.DeleteFunc(l.whole, func(_ string, whole time.Time) bool { return !whole.After(now) })
	for _, b := range budgets {
		if whole, used := l.whole[b.name]; used {
			wait = max(wait, whole.Sub(now)-time.Duration(b.burst-1)*b.every)
		}
	}
	if wait > 0 {
		return wait
	}
	for _, b := range budgets {
		whole, used := l.whole[b.name]
		if !used {
			whole = now
		}
		l.whole[b.name] = whole.Add(b.every)
	}
	return 0
}

// refund gives back a try whose password was right.
func (l *limiter) refund(budgets []budget) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, b := range budgets {
		l.whole[b.name] = l.whole[b.name].Add(-b.every)
	}
}
