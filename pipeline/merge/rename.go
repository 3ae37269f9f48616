package merge

import (
	"iter"
	"maps"
	"path"
	"slices"
	"strings"

	"spritekiln/pipeline/digest"
)

// Rename is a file, or a whole folder, under a new path.
type Rename struct {
	From string `json:"from"`
	To   string `json:"to"`
	// Files counts those of a folder. It is 0 for a file.
	Files int `json:"files,omitzero"`
}

// Pair finds, by their versions, the files that have gone from one path and arrived at
// another. It pairs identical files only where their names tell which is which.
func Pair(gone, arrived map[string]digest.Content) []Rename {
	p := pairing{gone: maps.Clone(gone), arrived: maps.Clone(arrived)}
	p.byKey(func(string) string { return "" })
	p.byExample()
	p.byKey(path.Base)
	slices.SortFunc(p.found, byFrom)
	return p.found
}

func byFrom(a, b Rename) int { return strings.Compare(a.From, b.From) }

// pairing holds the files that are still to be paired.
type pairing struct {
	gone, arrived map[string]digest.Content
	found         []Rename
}

func (p *pairing) add(from, to string) {
	p.found = append(p.found, Rename{From: from, To: to})
	delete(p.gone, from)
	delete(p.arrived, to)
}

// byKey pairs the files that are alone, on each side, in their version and a key.
func (p *pairing) byKey(key func(path string) string) {
	group := func(files map[string]digest.Content) map[string][]string {
		groups := map[string][]string{}
		for file, version := range files {
			id := string(version) + "/" + key(file)
			groups[id] = append(groups[id], file)
		}
		return groups
	}
	arrived := group(p.arrived)
	for id, gone := range group(p.gone) {
		if len(gone) == 1 && len(arrived[id]) == 1 {
			p.add(gone[0], arrived[id][0])
		}
	}
}

// byExample pairs the files whose paths changed at the start as those of a known pair did.
func (p *pairing) byExample() {
	examples := map[string][]string{}
	for _, r := range p.found {
		from, to := r.From, r.To
		for from != "" && to != "" && from[len(from)-1] == to[len(to)-1] {
			from, to = from[:len(from)-1], to[:len(to)-1]
		}
		if !slices.Contains(examples[from], to) {
			examples[from] = append(examples[from], to)
		}
	}
	for _, from := range slices.Sorted(maps.Keys(p.gone)) {
		var fits []string
		for end := range len(from) {
			for _, start := range examples[from[:end]] {
				if to := start + from[end:]; p.arrived[to] == p.gone[from] && !slices.Contains(fits, to) {
					fits = append(fits, to)
				}
			}
		}
		if len(fits) == 1 {
			p.add(from, fits[0])
		}
	}
}

// ByFolder joins the renames of files into one for each folder that has moved whole, with
// nothing left in it of the paths that stay.
func ByFolder(files []Rename, stay iter.Seq[string]) []Rename {
	rows := []Rename{}
	if len(files) == 0 {
		return rows
	}
	inside, agreeing := map[string]int{}, map[Rename]int{}
	count := func(file string) {
		for folder := path.Dir(file); folder != "."; folder = path.Dir(folder) {
			inside[folder]++
		}
	}
	for file := range stay {
		count(file)
	}
	for _, r := range files {
		count(r.From)
		for _, folder := range r.folders() {
			agreeing[folder]++
		}
	}
	for _, row := range files {
		for _, folder := range row.folders() {
			if n := agreeing[folder]; n > 1 && n == inside[folder.From] {
				row = Rename{folder.From, folder.To, n}
			}
		}
		rows = append(rows, row)
	}
	slices.SortFunc(rows, byFrom)
	return slices.Compact(rows)
}

// folders returns each move of a folder that would rename the file so, the deepest first.
func (r Rename) folders() (moves []Rename) {
	from, to := strings.Split(r.From, "/"), strings.Split(r.To, "/")
	for len(from) > 1 && len(to) > 1 && sameName(from, to) {
		from, to = from[:len(from)-1], to[:len(to)-1]
		moves = append(moves, Rename{From: path.Join(from...), To: path.Join(to...)})
	}
	return moves
}

// sameName reports whether two paths end alike. In a baked unit's folder a name may start
// with the unit's, which is no part of what a game asks for.
func sameName(a, b []string) bool {
	last := func(names []string) string {
		if len(names) > 3 && strings.EqualFold(names[0], "animations") {
			return strings.TrimPrefix(names[len(names)-1], names[2])
		}
		return names[len(names)-1]
	}
	return last(a) == last(b)
}
