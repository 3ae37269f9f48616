package advice

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"spritekiln/budget"
	"spritekiln/budget/size"
	"spritekiln/pipeline/asset"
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
	Memory size.DecodedBytes `json:"heldBytes"`
	// Download is 0 unless the limit has a figure for it.
	Download size.FileBytes `json:"downloadBytes,omitempty"`
	Scale    float64        `json:"scale"`
	// Unsure means that a figure which it needs waits for encodes. It has not passed yet.
	Unsure bool `json:"-"`
}

// Title returns the limit's name, or says what is judged without one.
func (s Standing) Title() string { return cmp.Or(s.Name, "every pairing on every device") }

// Limits judges a catalog by the limits of the settings, and returns an error for each that
// it breaks. With no limits, every pairing must be playable on every device.
func Limits(c asset.Catalog, s project.Settings) (standings []Standing, problems problem.List) {
	j := limitJudge{library: Library(c), devices: Devices(s)}
	j.lacksWinners, j.lacksTextures = unencoded(c, s.GPU.Formats)
	limits := s.Limits
	if len(limits) == 0 {
		limits = []project.Limit{{}}
	}
	for _, limit := range limits {
		standing, faults := j.judge(limit)
		standing.Name = limit.Name
		standing.OK = len(faults) == 0 && !standing.Unsure
		standings = append(standings, standing)
		problems = append(problems, faults...)
	}
	return standings, problems
}

// Unjudged returns an error for each limit that is still unsure, for when all that can be encoded has been.
func Unjudged(standings []Standing) (problems problem.List) {
	for _, s := range standings {
		if s.Unsure {
			problems = append(problems, problem.Problem{
				Severity: problem.Error, Kind: problem.OverLimit, Entry: s.Name,
				Text: fmt.Sprintf("The budget for %q cannot be judged, since some pictures could not be encoded here.", s.Title()),
				Fix:  "Mend any other errors, and check on a machine that has all of the art.",
			})
		}
	}
	return problems
}

type limitJudge struct {
	library *budget.Library
	devices []budget.Device
	// These say what some picture is still to be encoded as.
	lacksWinners, lacksTextures bool
}

func unencoded(c asset.Catalog, formats []size.GPUFormat) (winners, textures bool) {
	for _, p := range c.Pictures() {
		for _, t := range p.Tiers {
			winners = winners || t.Winner == nil
			for _, f := range formats {
				_, tried := t.GPU[f]
				textures = textures || !tried
			}
		}
	}
	return winners, textures
}

func (j limitJudge) judge(limit project.Limit) (s Standing, problems problem.List) {
	grid, err := gridOf(j.library, limit, j.devices)
	if err != nil {
		return s, problem.List{{
			Severity: problem.Error, Kind: problem.BadSetting, Path: project.SettingsFile, Entry: limit.Name,
			Text: fmt.Sprintf("The limit %q cannot be judged: %v.", limit.Name, err), Fix: "Correct the name in that limit.",
		}}
	}
	verdicts := slices.Concat(grid.WorstFirst()...)
	s = Standing{Verdicts: len(verdicts), Scale: 1}
	for _, v := range verdicts {
		s.Memory = max(s.Memory, v.Held)
		s.Scale = min(s.Scale, v.Scale)
		if limit.DownloadMB != nil {
			s.Download = max(s.Download, v.Download)
		}
		s.Unsure = s.Unsure || j.unsure(limit, v)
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

// unsure reports whether encoding could change what the limit makes of a verdict. A picture with
// no texture yet counts at its full memory, so a match that passes at full size has passed.
func (j limitJudge) unsure(limit project.Limit, v budget.Verdict) bool {
	if j.lacksTextures && v.Device.GPU != "" {
		fails := slices.ContainsFunc(boundsOf(limit), func(b bound) bool { return b.excess(v) > 0 })
		// With textures a larger tier may be chosen, which may take more.
		return fails || limit.DownloadMB != nil || limit.MemoryMB != nil && v.Scale < 1
	}
	return limit.DownloadMB != nil && j.lacksWinners && j.library.Report(v.Match, v.Device).Unencoded > 0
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
			excess: func(v budget.Verdict) float64 { return float64(v.Held - most) },
			text: func(v budget.Verdict) string {
				return fmt.Sprintf("It takes %s of memory, which is %s more than the %g MB allowed.", v.Held, v.Held-most, *limit.MemoryMB)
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
