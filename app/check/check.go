// Package check gathers all that can be found wrong with a build beyond its own
// problems: slips in the art, faulty crops and broken limits. It writes only the cache.
package check

import (
	"context"
	"slices"

	"spritekiln/budget/advice"
	"spritekiln/pipeline"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/progress"
	"spritekiln/pipeline/slip"
)

// Report is what a check found. It does not change.
type Report struct {
	slip.Findings
	Crops  Crops             `json:"crops"`
	Limits []advice.Standing `json:"limits"`
	// Problems leaves out the build's own.
	Problems problem.List `json:"-"`
}

// Run checks a build. A limit that needs encodes which the build lacks is left unsure.
func Run(ctx context.Context, r *pipeline.Result, show progress.Func) (*Report, error) {
	findings, err := slip.Find(ctx, r, show)
	if err != nil {
		return nil, err
	}
	crops, faults, err := checkCrops(ctx, r, show)
	if err != nil {
		return nil, err
	}
	limits, broken := advice.Limits(r.Catalog, r.Project.Settings)
	report := &Report{Findings: findings, Crops: crops, Limits: limits, Problems: slices.Concat(faults, broken)}
	for _, f := range findings.Slips {
		report.Problems = append(report.Problems, f.Problem)
	}
	return report, nil
}

// Finding returns the slip behind a problem. The report may be nil.
func (r *Report) Finding(p problem.Problem) (slip.Finding, bool) {
	if r == nil || !p.Kind.IsSlip() {
		return slip.Finding{}, false
	}
	i := slices.IndexFunc(r.Slips, func(f slip.Finding) bool { return f.Problem == p })
	if i < 0 {
		return slip.Finding{}, false
	}
	return r.Slips[i], true
}
