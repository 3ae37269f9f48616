package pack

import (
	"cmp"

	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/pack/internal/layout"
)

// worthASheet is how many bytes a division of the sheets must be forecast to save. It
// pays for one more image, its coordinates and their requests.
const worthASheet = 4000

// member is what is never divided between exact and lossy sheets: an animation, or one sprite.
type member struct {
	names []string
	exact bool
	// saves is the sum of its sprites' LossySaves.
	saves int
	// placed says that it is on an earlier sheet, and onLossy that this can stay lossy.
	placed, onLossy bool
}

func (m *member) gainsFromLossy() bool { return !m.exact && m.saves > 0 }

// The reasons for which sprites are kept on sheets of their own.
const (
	lossySide layout.Side = 1 << iota
	// A twin is as large as its sheet, so only sprites with normal maps are on that.
	twinnedSide
	// A sheet with data on it is not premultiplied, which would put a fringe round any other sprite.
	dataSide
	// Only a sheet with nothing exact on it has smaller copies, and needs their wider gutter.
	tieredSide
	// scaleSide is the step for each thousandth of a scale, since PixiJS has one scale for a sheet.
	scaleSide
)

func (g *group) sidesOf(all sprites, previous []layout.Sheet) map[string]layout.Side {
	sides := map[string]layout.Side{}
	members, byName := g.membersOf(all)
	lossy := lossyApart(all, members, byName, previous)
	for name, s := range all {
		sides[name] = scaleSide * layout.Side(1000*s.source.First().Density(s.path))
		if len(g.Settings.Pack.Tiers) > 1 && !byName[name].exact && s.normals == nil && !s.Data {
			sides[name] |= tieredSide
		} else if lossy[name] {
			sides[name] |= lossySide
		}
		if s.normals != nil {
			sides[name] |= twinnedSide
		}
		if s.Data {
			sides[name] |= dataSide
		}
	}
	return sides
}

// lossyApart returns the names of the sprites that must not share a sheet with exact
// ones, since that would make them exact too and cost bytes.
//
// A sprite stays on its earlier sheet's side where it can. Those on exact sheets leave
// only once they are worth a sheet by themselves, whatever else arrives.
func lossyApart(all sprites, members, byName map[string]*member, previous []layout.Sheet) map[string]bool {
	for _, sheet := range previous {
		noteSheet(sheet, all, byName)
	}
	var anyExact bool
	var saves, savesOnExact int
	for _, m := range members {
		anyExact = anyExact || m.exact
		if !m.gainsFromLossy() {
			continue
		}
		saves += m.saves
		if m.placed && !m.onLossy {
			savesOnExact += m.saves
		}
	}
	if !anyExact || saves < worthASheet {
		return nil
	}
	apart := map[string]bool{}
	for _, m := range members {
		moves := m.gainsFromLossy() && (!m.placed || savesOnExact >= worthASheet)
		for _, name := range m.names {
			apart[name] = moves || m.onLossy
		}
	}
	return apart
}

// membersOf returns the members by their own names, and by their sprites'.
func (g *group) membersOf(all sprites) (members, byName map[string]*member) {
	sources := make(map[string]asset.Source, len(all))
	for _, s := range all {
		sources[s.path] = s.source
	}
	exact := g.Settings.Exactness(asset.Group{Sources: sources})
	members, byName = map[string]*member{}, make(map[string]*member, len(all))
	for name, s := range all {
		sequence, _ := format.SequenceOf(name)
		key := cmp.Or(sequence, name+"/")
		if members[key] == nil {
			members[key] = &member{}
		}
		m := members[key]
		m.names = append(m.names, name)
		m.exact = m.exact || exact[name].Kept()
		m.saves += s.LossySaves
		byName[name] = m
	}
	return members, byName
}

// noteSheet tells the members on an earlier sheet which side that is on. One that is on
// several sheets goes by the first.
func noteSheet(sheet layout.Sheet, all sprites, byName map[string]*member) {
	var members []*member
	exact, saves := false, 0
	for _, at := range sheet.Sprites {
		if m := byName[at.Name]; m != nil {
			members = append(members, m)
			exact = exact || m.exact
			saves += all[at.Name].LossySaves
		}
	}
	for _, m := range members {
		if !m.placed {
			m.placed, m.onLossy = true, !exact && saves > 0
		}
	}
}
