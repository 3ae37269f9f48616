package project

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/format"
)

const (
	// FactionSlot stands in a rule's path for a folder whose name is a faction's.
	FactionSlot = "<faction>"
	// Units is the category of a faction's art when nothing names another.
	Units = "units"
	// wholeProject is the path of a rule that packs the project's own folder.
	wholeProject = "."
)

// Place is where the conventions and the rules put a file.
type Place struct {
	Group string
	// Folder is the one that the group stands for, spelled as in the file's path. It is
	// empty for the project's own. Shallow means that the folders in it are other groups.
	Folder  string
	Shallow bool
	// Packed says whether a picture here goes on a sheet.
	Packed bool
}

// MovesArt reports whether some rule may put a file in another group than its path gives.
func (s Settings) MovesArt() bool { return slices.ContainsFunc(s.Rules, Rule.places) }

func (r Rule) places() bool { return r.Pack != nil || r.maps() }

func (r Rule) maps() bool { return r.Category != nil || r.Faction != nil || factionSlot(r.Path) >= 0 }

// factionSlot returns how many folders of a rule's path come before FactionSlot, or -1.
func factionSlot(rulePath string) int {
	before, _, found := strings.Cut(strings.ToLower(strings.TrimPrefix(rulePath, "/")), FactionSlot)
	if !found {
		return -1
	}
	return strings.Count(before, "/")
}

// slotAsGlob returns a folded rule path with a glob for any folder in place of FactionSlot.
func slotAsGlob(rulePath string) string {
	if !strings.Contains(rulePath, FactionSlot) {
		return rulePath
	}
	if strings.HasSuffix(rulePath, FactionSlot) {
		rulePath += "/"
	}
	return "/" + strings.TrimPrefix(strings.Replace(rulePath, FactionSlot, "*", 1), "/")
}

// Placer finds the places of many files, with the rules' paths read once.
type Placer struct {
	settings Settings
	rules    []parsedRule
}

// Placer returns the placer for these settings.
func (s Settings) Placer() Placer {
	p := Placer{settings: s}
	for i, r := range s.Rules {
		if r.places() {
			p.rules = append(p.rules, parsedRule{&s.Rules[i], newPattern(r.Path)})
		}
	}
	return p
}

// place moves a file that has been classified by its path alone.
func (p Placer) place(f File) File {
	if len(p.rules) == 0 && p.ownPacking(f.Path) == nil {
		return f
	}
	at := p.Of(f.Path)
	f.Group = at.Group
	switch {
	case f.Kind == asset.KindImage && at.Packed:
		f.Kind = asset.KindSprite
	case f.Kind == asset.KindSprite && !at.Packed:
		f.Kind = asset.KindImage
	}
	return f
}

// Of returns the place of the file at a project path.
func (p Placer) Of(file string) Place {
	at := p.byRules(file)
	override(&at.Packed, p.ownPacking(file))
	return at
}

// ownPacking returns what a file's sidecar says of packing it.
func (p Placer) ownPacking(file string) *bool { return p.settings.Sidecar(file).Pack }

func (p Placer) byRules(file string) Place {
	folders := strings.Split(file, "/")
	folders = folders[:len(folders)-1]
	at := inFolder(folders, min(len(folders), 2))
	at.Shallow = len(folders) < 2
	at.Packed = len(folders) > 0 && p.settings.Packed(folders[0])
	if len(p.rules) == 0 || InAnimations(file) {
		return at
	}
	var (
		to   mapping
		pack *bool
	)
	folded := format.Fold(file)
	for _, r := range p.rules {
		if !strings.Contains(folded, r.required) || !r.covers(folded) {
			continue
		}
		depth, isFolder := r.depthIn(folded)
		to.add(r.Rule, folders, depth, isFolder)
		if r.Pack == nil {
			continue
		}
		// A deep folder that was packed stays a group when it is made loose again.
		if isFolder && (*r.Pack || depth > 2 && !at.Packed) {
			at = inFolder(folders, depth)
		}
		pack = r.Pack
		at.Packed = *pack
	}
	if to.category != "" || to.faction != "" {
		at = to.place(p.settings, folders)
		override(&at.Packed, pack)
	}
	return at
}

// inFolder returns the place of the group that is made of the first so many folders of a path.
func inFolder(folders []string, depth int) Place {
	folder := strings.Join(folders[:depth], "/")
	if depth < 2 {
		return Place{Group: format.Lower(path.Join(folder, format.Common)), Folder: folder}
	}
	return Place{Group: format.Lower(folder), Folder: folder}
}

// depthIn counts the folders down to the first that the pattern fits, of a file that it
// covers. If it fits only the file, that is all of them.
func (p pattern) depthIn(file string) (depth int, isFolder bool) {
	if p.text == wholeProject {
		return 0, true
	}
	for i := range len(file) {
		if file[i] != '/' {
			continue
		}
		depth++
		if p.fits(file[:i], false) {
			return depth, true
		}
	}
	return depth, false
}

// mapping is what the rules say of a file's category and faction.
type mapping struct {
	category, faction string
	// depth counts the folders down to the deepest that a rule has named.
	depth   int
	shallow bool
}

func (m *mapping) add(r *Rule, folders []string, depth int, isFolder bool) {
	if !r.maps() {
		return
	}
	override(&m.category, r.Category)
	override(&m.faction, r.Faction)
	if slot := factionSlot(r.Path); slot >= 0 && slot < len(folders) {
		m.faction = format.Lower(folders[slot])
	}
	if depth >= m.depth {
		m.depth, m.shallow = depth, !isFolder
	}
}

func (m mapping) place(s Settings, folders []string) Place {
	if m.category == "" && len(folders) > 0 {
		if top := format.Lower(folders[0]); s.Packed(top) || top == Artwork || top == Blend {
			m.category = top
		}
	}
	m.category = cmp.Or(m.category, Units)
	// A folder that is only a category has its groups inside it, like a top folder.
	switch {
	case m.faction != "":
	case m.depth < len(folders):
		m.faction = format.Lower(folders[m.depth])
		m.depth++
	default:
		m.faction, m.shallow = format.Common, true
	}
	return Place{
		Group: m.category + "/" + m.faction, Folder: strings.Join(folders[:m.depth], "/"),
		Shallow: m.shallow, Packed: s.Packed(m.category),
	}
}

// placing checks the keys of a rule that choose a group, and puts them in their one spelling.
func (c *settingsChecker) placing(key string, r *Rule) {
	c.groupName(key+"category", r.Category, `a name, such as "units"`)
	c.groupName(key+"faction", r.Faction, `a name, such as "elves"`)
	switch category := *cmp.Or(r.Category, new("")); category {
	case Animations:
		c.report(key+"category", "A rule cannot map a folder onto animations.",
			`Move baked sheets to animations/<faction>/<unit>/, or write category = "units" to pack the frames as sprites.`)
	case Blend:
		c.report(key+"category", "A rule cannot map a folder onto blend.", "Write data = true to keep its alpha exact.")
	}
	slot := factionSlot(r.Path)
	if slot < 0 {
		return
	}
	names := strings.Split(strings.ToLower(strings.TrimPrefix(r.Path, "/")), "/")
	before, after := strings.Join(names[:slot], "/"), strings.Join(names[slot+1:], "/")
	if names[slot] != FactionSlot || strings.Contains(after, FactionSlot) || strings.Contains(before, "**") || strings.Contains(before, "{") {
		c.report(key+"path", FactionSlot+" stands for one whole folder, once, with no ** or { before it.", `Expected a path such as "sprites/<faction>/units".`)
	}
	if r.Faction != nil {
		c.report(key+"faction", "The rule's path gives its faction already.", "Delete faction, or write the folder's name in place of "+FactionSlot+".")
	}
}

func (c *settingsChecker) groupName(key string, name *string, expected string) {
	if name == nil {
		return
	}
	written := *name
	*name = format.Lower(norm.NFC.String(strings.TrimSpace(written)))
	c.expect(NameFault(*name) == "" && !strings.ContainsAny(*name, "/<>*?\"|") && len(*name) < maxGroupBytes/2, key, written, expected)
}
