package store

// WalkAtMost lets a few rows stand for many, on an engine that walks the nearest before it asks its index.
func (s *Store) WalkAtMost(rows int64) {
	s.writer.engine.search.walk = min(s.writer.engine.search.walk, rows)
}
