// Package target reads the place that a project publishes to: its listing, the
// records of its releases, and the one that is live.
package target
