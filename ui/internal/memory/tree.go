package memory

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"spritekiln/budget"
	"spritekiln/budget/advice"
	"spritekiln/budget/size"
	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/format"
)

// node is a row of the table: a unit, a shared group, or a part of one.
type node struct {
	budget.Part
	// id is unique, and stays the same from one report to the next.
	id, detail string
	// picture is the path that it is shown by and leads to.
	picture string
	// editKey is what the sprite editor opens for it, if anything.
	editKey  string
	depth    int
	children []node
}

// nodesOf returns the units, and then a row for each group that no unit pays
// for, so that the table adds up to the match.
func nodesOf(r budget.Report) []node {
	var nodes []node
	for _, u := range r.Units {
		nodes = append(nodes, unitNode(u))
	}
	rest := map[string][]budget.SheetCost{}
	for _, s := range r.Sheets {
		if category, _, _ := strings.Cut(s.Group, "/"); s.Unit == "" && (s.Kind != budget.Atlas || category != "units" && category != "buildings") {
			rest[s.Group] = append(rest[s.Group], s)
		}
	}
	for group, sheets := range rest {
		nodes = append(nodes, sheetsNode("group "+group, group, 0, sheets))
	}
	return nodes
}

func unitNode(u budget.Unit) node {
	n := node{Part: u.Part, id: u.Name, picture: u.Picture, editKey: u.Picture, detail: "share of the sheets"}
	if u.PackedStays != "" {
		n.detail = "on a sheet " + advice.WhyItStays(u.PackedStays)
	}
	var sheets []budget.SheetCost
	for _, a := range u.Animations {
		sheets = append(sheets, a.Sheets...)
		n.children = append(n.children, sheetsNode(u.Name+"/"+a.Name, a.Name, 1, a.Sheets))
	}
	if len(n.children) == 0 && u.Still.Name == "" {
		return n
	}
	if u.Still.Name != "" {
		n.children = append(n.children, node{Part: u.Still, id: u.Name + " still", picture: u.Picture, editKey: asset.UnitFolder(u.Picture), depth: 1, detail: "while it loads"})
	}
	if u.Packed.Name != "" {
		n.children = append(n.children, node{Part: u.Packed, id: u.Name + " packed", depth: 1, detail: n.detail})
	}
	n.detail = size.Plural(len(u.Animations), "animation") + staying(sheets)
	n.picture = cmp.Or(n.picture, n.children[0].picture)
	n.editKey = asset.UnitFolder(n.children[0].picture)
	return n
}

// sheetsNode opens into its sheets if it has several.
func sheetsNode(id, name string, depth int, sheets []budget.SheetCost) node {
	n := node{Part: budget.Part{Name: name}, id: id, picture: sheets[0].Path, editKey: editKeyOf(sheets[0]), depth: depth}
	for _, s := range sheets {
		child := node{
			Part: s.Part(path.Base(format.Stem(s.Path))),
			id:   s.Path, picture: s.Path, editKey: editKeyOf(s), depth: depth + 1, detail: sheetDetail(s),
		}
		n.Decoded += s.Decoded
		n.Held += s.Held
		n.Download += s.Download
		n.Preloaded += child.Preloaded
		n.children = append(n.children, child)
	}
	n.detail = size.Plural(len(sheets), "sheet") + staying(sheets)
	if len(sheets) == 1 {
		n.detail = n.children[0].detail
		n.children = nil
	}
	return n
}

func sheetDetail(s budget.SheetCost) string {
	sides := fmt.Sprintf("%d × %d", s.W, s.H)
	switch {
	case s.Estimated:
		return sides + ", an estimate"
	case s.Stays != "":
		return advice.WhyItStays(s.Stays) + ", " + sides
	case s.Block != "":
		return sides + " in " + s.Block + " blocks"
	}
	return sides + " × 4"
}

// staying ends a row's detail with how many of its sheets have no texture, and the reason if they share one.
func staying(sheets []budget.SheetCost) string {
	sheets = slices.DeleteFunc(slices.Clone(sheets), func(s budget.SheetCost) bool { return s.Stays == "" })
	if len(sheets) == 0 {
		return ""
	}
	why := advice.WhyItStays(sheets[0].Stays)
	if slices.ContainsFunc(sheets, func(s budget.SheetCost) bool { return s.Stays != sheets[0].Stays }) {
		why = "with no texture"
	}
	return fmt.Sprintf(", %s %s", size.Count(len(sheets)), why)
}

// editKeyOf gives an atlas's group, since it is the sprites on it that can be edited.
func editKeyOf(s budget.SheetCost) string {
	if s.Kind == budget.Atlas {
		return s.Group
	}
	return s.Path
}

// preloaded is the fraction of it that is in the plan.
func (n node) preloaded() float64 { return float64(n.Preloaded) / float64(max(1, n.Held)) }

// column is a way to sort the table.
type column struct {
	title string
	width float32
	// order is the direction that a first click gives.
	order func(a, b node) int
}

var columns = []column{
	{"Unit", 0, func(a, b node) int { return cmp.Compare(a.Name, b.Name) }},
	{"Memory", 76, func(a, b node) int { return cmp.Compare(b.Held, a.Held) }},
	{"Download", 76, func(a, b node) int { return cmp.Compare(b.Download, a.Download) }},
	{"Preloaded", 78, func(a, b node) int { return cmp.Compare(b.preloaded(), a.preloaded()) }},
}

// flatten returns the rows in sight, each level in order.
func flatten(nodes []node, open map[string]bool, order func(a, b node) int) (rows []node) {
	for _, n := range slices.SortedFunc(slices.Values(nodes), order) {
		rows = append(rows, n)
		if open[n.id] {
			rows = append(rows, flatten(n.children, open, order)...)
		}
	}
	return rows
}
