// Package radar holds the domain types that every other package shares:
// values, snapshots, events, scans and alerts. It does no I/O.
package radar
