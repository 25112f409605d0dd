package config

import "slices"

// InGroup reports whether the target belongs to the group with an id. Every target belongs to the empty one.
func (t *Target) InGroup(id string) bool {
	return id == "" || slices.ContainsFunc(t.Groups, func(g *Group) bool { return g.ID == id })
}
