package advice

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"spritekiln/budget"
	"spritekiln/budget/size"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/project"
)

// Standing is how the matches of one limit fare.
type Standing struct {
	// Name is empty where the settings have no limits, and all is judged on every device.
	Name string `json:"name"`
	OK   bool   `json:"ok"`
	// Verdicts counts each match once for each device.
	Verdicts int `json:"verdicts"`
	// Memory and Download are the most that any of them takes, and Scale the smallest tier.
	Memory size.DecodedBytes `json:"decodedBytes"`
	// Download is 0 unless the limit has a figure for it.
	Download size.FileBytes `json:"downloadBytes,omitempty"`
	Scale    float64        `json:"scale"`
	// Unsure means that a figure which it needs waits for encodes. It has not passed yet.
	Unsure bool `json:"-"`
}

// Limits judges a library by the limits of the settings, and returns an error for each that
// it breaks. With no limits, every pairing must be playable on every device.
func Limits(library *budget.Library, s project.Settings) (standings []Standing, problems problem.List) {
	limits := s.Limits
	if len(limits) == 0 {
		limits = []project.Limit{{}}
	}
	for _, limit := range limits {
		standing, faults := judgeLimit(library, limit, Devices(s))
		standing.Name = limit.Name
		standing.OK = len(faults) == 0 && !standing.Unsure
		standings = append(standings, standing)
		problems = append(problems, faults...)
	}
	return standings, problems
}

func judgeLimit(library *budget.Library, limit project.Limit, devices []budget.Device) (s Standing, problems problem.List) {
	grid, err := gridOf(library, limit, devices)
	if err != nil {
		return s, problem.List{{
			Severity: problem.Error, Kind: problem.BadSetting, Path: project.SettingsFile, Entry: limit.Name,
			Text: fmt.Sprintf("The limit %q cannot be judged: %v.", limit.Name, err), Fix: "Correct the name in that limit.",
		}}
	}
	verdicts := slices.Concat(grid.WorstFirst()...)
	s = Standing{Verdicts: len(verdicts), Scale: 1}
	for _, v := range verdicts {
		s.Memory = max(s.Memory, v.Decoded)
		s.Scale = min(s.Scale, v.Scale)
		if limit.DownloadMB != nil {
			s.Download = max(s.Download, v.Download)
		}
		s.Unsure = s.Unsure || unsure(library, limit, v)
	}
	if s.Unsure {
		return s, nil
	}
	for _, b := range boundsOf(limit) {
		problems = append(problems, b.breach(limit, verdicts)...)
	}
	return s, problems
}

func gridOf(library *budget.Library, limit project.Limit, devices []budget.Device) (_ budget.Grid, err error) {
	if len(limit.Devices) > 0 {
		devices, err = DevicesNamed(devices, limit.Devices)
	}
	if err != nil {
		return nil, err
	}
	m := budget.Match{Factions: Names(limit.Match), Shared: Names(limit.Shared), Angles: Names(limit.Angles)}
	if len(limit.Units) > 0 {
		m.Units = Names(limit.Units)
	}
	return Judge(library, m, devices)
}

// unsure reports whether a verdict rests on a picture that is still to be encoded.
func unsure(library *budget.Library, limit project.Limit, v budget.Verdict) bool {
	return limit.DownloadMB != nil && library.Report(v.Match, v.Device).Unencoded > 0
}

// bound is one thing that a limit asks of each verdict.
type bound struct {
	// excess is above 0 for a verdict that breaks it, and largest for the worst.
	excess func(budget.Verdict) float64
	text   func(budget.Verdict) string
	fix    string
}

func boundsOf(limit project.Limit) []bound {
	const lessMemory = "The budget lists the changes that would save memory."
	over := bound{
		excess: func(v budget.Verdict) float64 { return float64(v.Over) },
		text:   budget.Verdict.Text,
		fix:    lessMemory + " If the game has no need of that device or of every camera angle, add a limit that names those which it needs.",
	}
	if limit.Name != "" {
		over.fix = lessMemory
	}
	bounds := []bound{over}
	if limit.MemoryMB != nil {
		most := size.DecodedBytes(math.Round(*limit.MemoryMB * size.MB))
		bounds = append(bounds, bound{
			excess: func(v budget.Verdict) float64 { return float64(v.Decoded - most) },
			text: func(v budget.Verdict) string {
				return fmt.Sprintf("It takes %s of memory, which is %s more than the %g MB allowed.", v.Decoded, v.Decoded-most, *limit.MemoryMB)
			},
			fix: lessMemory + " Or raise the limit.",
		})
	}
	if limit.DownloadMB != nil {
		most := size.FileBytes(math.Round(*limit.DownloadMB * size.MB))
		bounds = append(bounds, bound{
			excess: func(v budget.Verdict) float64 { return float64(v.Download - most) },
			text: func(v budget.Verdict) string {
				return fmt.Sprintf("It is a download of %s, which is %s more than the %g MB allowed.", v.Download, v.Download-most, *limit.DownloadMB)
			},
			fix: "The budget lists what each unit and sheet costs. Publish less, or at a lower quality, or raise the limit.",
		})
	}
	if limit.MinTier != nil {
		bounds = append(bounds, bound{
			excess: func(v budget.Verdict) float64 { return *limit.MinTier - v.Scale },
			text: func(v budget.Verdict) string {
				return fmt.Sprintf("It is played at %s, and the least allowed is %s.", v.Size(), budget.Verdict{Scale: *limit.MinTier}.Size())
			},
			fix: lessMemory + " Or allow a smaller tier.",
		})
	}
	return bounds
}

// breach returns one error, about the worst of the verdicts that break the bound.
func (b bound) breach(limit project.Limit, verdicts []budget.Verdict) problem.List {
	failing := slices.DeleteFunc(slices.Clone(verdicts), func(v budget.Verdict) bool { return b.excess(v) <= 0 })
	if len(failing) == 0 {
		return nil
	}
	worst := slices.MaxFunc(failing, func(x, y budget.Verdict) int { return cmp.Compare(b.excess(x), b.excess(y)) })
	text := fmt.Sprintf("%s on %s: %s", worst.Match, worst.Device.Name, b.text(worst))
	if limit.Name != "" {
		text = fmt.Sprintf("The limit %q is broken by %s", limit.Name, text)
	}
	if len(failing) > 1 {
		text += fmt.Sprintf(" That is the worst of %s verdicts that fail.", size.Count(len(failing)))
	}
	return problem.List{{Severity: problem.Error, Kind: problem.OverLimit, Entry: limit.Name, Text: text, Fix: b.fix}}
}
