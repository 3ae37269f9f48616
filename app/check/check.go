// Package check gathers all that can be found wrong with a build beyond its own
// problems: slips in the art, faulty crops and broken limits. It writes only the cache.
package check

import (
	"context"

	"spritekiln/budget/advice"
	"spritekiln/pipeline"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/progress"
)

// Report is what a check found.
type Report struct {
	Limits []advice.Standing `json:"limits"`
	// Problems leaves out the build's own.
	Problems problem.List `json:"-"`
}

// Run checks a build.
func Run(_ context.Context, r *pipeline.Result, _ progress.Func) (*Report, error) {
	report := &Report{}
	report.Limits, report.Problems = advice.Limits(advice.Library(r.Catalog), r.Project.Settings)
	return report, nil
}
