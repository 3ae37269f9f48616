package budget

import (
	"cmp"
	"fmt"
	"slices"

	"spritekiln/budget/size"
)

// Outcome is how a match fares on a device.
type Outcome string

// The outcomes, best first.
const (
	Fits    Outcome = "fits"    // all of it is within the ceiling at once
	Streams Outcome = "streams" // the idles are preloaded, and the rest comes and goes
	Over    Outcome = "over"    // even the idles pass the preload limit
)

// Verdict judges one match on one device. Its figures are at Scale.
type Verdict struct {
	Match   Match   `json:"match"`
	Device  Device  `json:"device"`
	Outcome Outcome `json:"outcome"`
	// Scale is the largest tier at which the idles and walks fit the preload
	// limit, or else the smallest.
	Scale float64 `json:"scale"`
	// GPU is the format that is counted: the device's, if the match has been tried in it.
	GPU size.GPUFormat `json:"gpu,omitempty"`
	// Estimated means that the verdict rests on textures that have not been encoded.
	Estimated bool `json:"estimated,omitempty"`
	// Cost is the whole match.
	Cost
	// Idles is what the atlases, stills and idles hold. Walks is those and the walks.
	Idles size.DecodedBytes `json:"throughIdlesBytes"`
	Walks size.DecodedBytes `json:"throughWalksBytes"`
	// Over is how far Idles passes the preload limit, when that is the outcome.
	Over size.DecodedBytes `json:"overBytes"`
}

// Better reports whether v is a step up from other: the idles fit, the walks
// are all preloaded, or everything fits, where that was not so.
func (v Verdict) Better(other Verdict) bool { return v.rank() < other.rank() }

// Ideal reports whether all of the match fits at full size, so that there is nothing to gain.
func (v Verdict) Ideal() bool { return v.Outcome == Fits && v.Scale == 1 }

func (v Verdict) rank() int {
	switch {
	case v.Outcome == Fits:
		return 0
	case v.Outcome == Over:
		return 3
	case v.Walks > v.Device.PreloadLimit():
		return 2
	}
	return 1
}

// demand is what some sheets ask for at one scale and in one format.
type demand [onFirstSight + 1]struct {
	Cost
	estimated bool
}

func demandOf(sheets []*Sheet, scale float64, f size.GPUFormat) (d demand) {
	for _, s := range sheets {
		t, round := s.at(scale, f), &d[s.round()]
		round.add(t.cost(f))
		round.estimated = round.estimated || t.GPU[f].Estimated
	}
	return d
}

// demandAt agrees with Sheet.at: between two of its scales, a group costs what
// it does at the smaller.
func (g *group) demandAt(scale float64, f size.GPUFormat) *demand {
	demands, tried := g.demands[f]
	if !tried {
		demands = g.demands[""]
	}
	for i, own := range g.scales {
		if own <= scale {
			return &demands[i]
		}
	}
	return &demands[len(demands)-1]
}

// Judge returns the verdict alone, which is much quicker than a Report.
func (l *Library) Judge(m Match, d Device) Verdict { return judge(l.groupsOf(m), m, d) }

func judge(groups []*group, m Match, d Device) Verdict {
	if d.GPU != EitherGPU {
		return judgeAs(groups, m, d, d.GPU)
	}
	phone, desktop := judgeAs(groups, m, d, size.ASTC), judgeAs(groups, m, d, size.BC7)
	v := slices.MinFunc([]Verdict{phone, desktop}, shortestFirst)
	v.Estimated = phone.Estimated || desktop.Estimated
	return v
}

// judgeAs judges a device that draws one format, or none.
func judgeAs(groups []*group, m Match, d Device, f size.GPUFormat) Verdict {
	v := Verdict{Match: m, Device: d}
	scales := []float64{1}
	for _, g := range groups {
		for _, scale := range g.offered {
			scales = withScale(scales, scale)
		}
		if _, tried := g.demands[f]; tried {
			v.GPU = f
		}
	}
	var guessedRest bool
	for _, scale := range scales {
		guessedRest = v.measure(groups, scale)
		if v.Walks <= d.PreloadLimit() {
			break
		}
	}
	v.Estimated = v.Estimated || guessedRest
	switch {
	case v.Held <= d.Ceiling:
		v.Outcome = Fits
	case v.Idles <= d.PreloadLimit():
		v.Outcome = Streams
	default:
		v.Outcome = Over
		v.Over = v.Idles - d.PreloadLimit()
	}
	return v
}

// measure sets the figures for a scale. A guess among the preloads marks the verdict for
// good, since it bears on the choice of scale. It reports whether there is one in the rest.
func (v *Verdict) measure(groups []*group, scale float64) (guessedRest bool) {
	v.Scale, v.Cost, v.Idles, v.Walks = scale, Cost{}, 0, 0
	for _, g := range groups {
		for r, wanted := range g.demandAt(scale, v.GPU) {
			v.add(wanted.Cost)
			if round(r) <= idles {
				v.Idles += wanted.Held
			}
			if round(r) <= walks {
				v.Walks += wanted.Held
				v.Estimated = v.Estimated || wanted.estimated
			} else {
				guessedRest = guessedRest || wanted.estimated
			}
		}
	}
	return guessedRest
}

// Size returns the tier in words, such as "50% size".
func (v Verdict) Size() string {
	if v.Scale == 1 {
		return "full size"
	}
	return fmt.Sprintf("%.3g%% size", v.Scale*100)
}

// Text returns the verdict in one sentence. The device's PreloadText explains its 80%.
func (v Verdict) Text() string {
	if v.Estimated {
		return "Estimate: " + v.sentence()
	}
	return v.sentence()
}

func (v Verdict) sentence() string {
	ceiling := v.Device.CeilingText()
	at := ""
	if v.Scale != 1 {
		at = " at " + v.Size()
	}
	if v.GPU != "" {
		at += " with " + v.GPU.Name()
	}
	switch {
	case v.Outcome == Fits:
		return fmt.Sprintf("It all fits%s: the match takes %s of the %s ceiling.", at, v.Held, ceiling)
	case v.Outcome == Over:
		return fmt.Sprintf("Even the idles do not fit the %s ceiling%s: with the atlases and stills they take %s, which is %s more than the 80%% of it that is preloaded.",
			ceiling, at, v.Idles, v.Over)
	case v.Walks > v.Device.PreloadLimit():
		return fmt.Sprintf("The idles fit%s and the rest streams, some walks included: the match takes %s and the ceiling is %s.", at, v.Held, ceiling)
	}
	return fmt.Sprintf("The preload fits%s and the rest streams: the match takes %s and the ceiling is %s.", at, v.Held, ceiling)
}

// Grid holds a row for each match and a column for each device.
type Grid [][]Verdict

// Pairings judges every two factions on every device. With fewer than two
// factions there is one match, of what there is. Each match is like the given
// one in all but its factions.
func (l *Library) Pairings(like Match, devices []Device) Grid {
	factions := l.Factions()
	var pairs [][]string
	for i, a := range factions {
		for _, b := range factions[i+1:] {
			pairs = append(pairs, []string{a, b})
		}
	}
	if len(pairs) == 0 {
		pairs = [][]string{append([]string{}, factions...)}
	}
	// Each group is narrowed once, and not once for each of its pairings.
	narrowed := like.narrow(l.groups)
	grid := make(Grid, len(pairs))
	for i, pair := range pairs {
		like.Factions = pair
		grid[i] = judgeOnEach(like.choose(narrowed), like, devices)
	}
	return grid
}

// Grid judges one match on each device.
func (l *Library) Grid(m Match, devices []Device) Grid {
	return Grid{judgeOnEach(l.groupsOf(m), m, devices)}
}

func judgeOnEach(groups []*group, m Match, devices []Device) []Verdict {
	row := make([]Verdict, len(devices))
	for i, d := range devices {
		row[i] = judge(groups, m, d)
	}
	return row
}

// Worst returns the verdict with the worst outcome: of those the one furthest
// over, then at the smallest tier, then fullest, then first.
func (g Grid) Worst() Verdict {
	all := slices.Concat(g...)
	if len(all) == 0 {
		return Verdict{}
	}
	return slices.MinFunc(all, worstFirst)
}

// WorstFirst returns the rows in the order of their worst verdicts.
func (g Grid) WorstFirst() Grid {
	return slices.SortedStableFunc(slices.Values(g), func(a, b []Verdict) int { return worstFirst(Grid{a}.Worst(), Grid{b}.Worst()) })
}

func worstFirst(a, b Verdict) int {
	return cmp.Or(b.rank()-a.rank(), cmp.Compare(b.Over, a.Over), cmp.Compare(a.Scale, b.Scale), cmp.Compare(b.fill(), a.fill()))
}

func (v Verdict) fill() float64 { return float64(v.Held) / float64(v.Device.Ceiling) }
