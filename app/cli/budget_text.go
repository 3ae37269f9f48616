package cli

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"spritekiln/budget"
	"spritekiln/budget/advice"
	"spritekiln/budget/size"
	"spritekiln/pipeline/project"
)

// budgetRows is how long a list is without --all.
const budgetRows = 10

// write ends with the verdict and the advice, which are what a terminal still shows.
func (r budgetResult) write(w io.Writer) {
	all := r.asked.all
	if r.Applied != nil {
		fmt.Fprintf(w, "Changed %s: %s.\n\n", project.SettingsFile, r.Applied.Title)
	}
	if len(r.Verdicts) > 1 || len(r.Verdicts[0]) > 1 {
		writeVerdicts(w, r.Verdicts, all)
	}
	r.writeUnits(w, all)
	if all {
		r.writeOtherSheets(w)
	}
	r.writeStaying(w, all)
	r.writeHeader(w, "Faction")
	for _, part := range append(slices.Clone(r.Factions), r.Shared, budget.Part{Name: "the match", Cost: r.Cost, Preloaded: r.Preload.Bytes}) {
		r.writePart(w, "", part)
	}
	if r.Unencoded > 0 {
		fmt.Fprintf(w, "The download counts %s at the original's size, until kiln build has run.\n", size.Plural(r.Unencoded, "image"))
	}
	heading := r.Match.String()
	if len(r.Verdicts) > 1 {
		heading = "The worst pairing is " + heading
	}
	fmt.Fprintf(w, "\n%s%s on %s.\n%s\n%s\n", heading, narrowing(r.Match), r.Device.Name, r.Text, r.Device.PreloadText())
	fmt.Fprintf(w, "The preload is %s of %s, and takes %s.\n", size.Count(len(r.Preload.Sheets)), size.Plural(len(r.Sheets), "image"), r.Preload.Bytes)
	for _, note := range []string{advice.FormatText(r.Verdict, r.formats), advice.Staying(r.Report)} {
		if note != "" {
			fmt.Fprintln(w, note)
		}
	}
	if r.AsSet != nil {
		fmt.Fprintf(w, "That is not what [gpu] formats publishes. As the settings are: %s\n", r.AsSet.Text())
	}
	r.writeAdvice(w)
	r.writeHowToMeasure(w)
}

// narrowing names the angles and units of a match, if it does not use them all.
func narrowing(m budget.Match) string {
	var parts []string
	if len(m.Angles) > 0 {
		parts = append(parts, "seen from "+strings.Join(m.Angles, " and "))
	}
	if m.Units != nil {
		parts = append(parts, "with only the listed units")
	}
	if len(parts) == 0 {
		return ""
	}
	return ", " + strings.Join(parts, ", ") + ","
}

func writeVerdicts(w io.Writer, grid budget.Grid, all bool) {
	names, ceilings := "Match", "(ceiling)"
	for _, v := range grid[0] {
		names, ceilings = names+"\t"+v.Device.Name, ceilings+"\t"+v.Device.CeilingText()
	}
	fmt.Fprintf(w, "%s\n%s\n", names, ceilings)
	writeRows(w, grid, all, "lighter pairing", func(row []budget.Verdict) {
		fmt.Fprint(w, row[0].Match)
		for _, v := range row {
			fmt.Fprint(w, "\t", briefVerdict(v))
		}
		fmt.Fprintln(w)
	})
}

func briefVerdict(v budget.Verdict) string {
	text := string(v.Outcome)
	if v.Outcome == budget.Over {
		text = v.Over.String() + " over"
	}
	if v.Scale != 1 {
		text += fmt.Sprintf(" at %.3g%%", v.Scale*100)
	}
	if v.Estimated {
		text += " (estimate)"
	}
	return text
}

// writeRows writes the first few rows or all, and ends the table.
func writeRows[T any](w io.Writer, rows []T, all bool, others string, write func(T)) {
	for i, row := range rows {
		if i == budgetRows && !all {
			fmt.Fprintf(w, "--all lists %s too.\n", size.Plural(len(rows)-i, others))
			break
		}
		write(row)
	}
	fmt.Fprintln(w)
}

func (r budgetResult) writeUnits(w io.Writer, all bool) {
	if len(r.Units) == 0 {
		return
	}
	r.writeHeader(w, "Unit")
	writeRows(w, r.Units, all, "smaller unit", func(u budget.Unit) {
		r.writePart(w, "", u.Part)
		if !all || u.Packed.Decoded == u.Decoded {
			return
		}
		for _, part := range []budget.Part{u.Packed, u.Still} {
			if part.Name != "" {
				r.writePart(w, "  ", part)
			}
		}
		for _, animation := range u.Animations {
			r.writePart(w, "  ", animation.Part)
			for _, s := range animation.Sheets {
				r.writePart(w, "    ", sheetPart(s, s.Path[strings.LastIndex(s.Path, "/")+1:]))
			}
		}
	})
}

// writeOtherSheets lists the images that are no one unit's.
func (r budgetResult) writeOtherSheets(w io.Writer) {
	sheets := slices.DeleteFunc(slices.Clone(r.Sheets), func(s budget.SheetCost) bool { return s.Unit != "" })
	if len(sheets) > 0 {
		r.writeHeader(w, "Atlas or image")
		writeRows(w, sheets, true, "", func(s budget.SheetCost) { r.writePart(w, "", sheetPart(s, s.Path)) })
	}
}

func sheetPart(s budget.SheetCost, name string) budget.Part {
	name = fmt.Sprintf("%s, %d × %d", name, s.W, s.H)
	if s.Block != "" && !s.Estimated {
		name += ", in " + s.Block + " blocks"
	}
	return s.Part(name)
}

func (r budgetResult) writeHeader(w io.Writer, name string) {
	memory := "Memory"
	if r.GPU != "" {
		memory = "w × h × 4\tWith " + r.GPU.Name()
	}
	if r.Estimated {
		memory += ", estimated"
	}
	fmt.Fprintf(w, "%s\t%s\tPreloaded\tDownload\n", name, memory)
}

func (r budgetResult) writePart(w io.Writer, indent string, p budget.Part) {
	memory := p.Decoded.String()
	if r.GPU != "" {
		memory += "\t" + p.Held.String()
	}
	fmt.Fprintf(w, "%s%s\t%s\t%s\t%s\n", indent, p.Name, memory, p.Preloaded, p.Download)
}

func (r budgetResult) writeAdvice(w io.Writer) {
	if r.Ideal() && len(r.Advice) == 0 {
		return
	}
	if !r.Ideal() && r.Match.Shared == nil && r.Shared.Held > r.PreloadLimit/4 {
		fmt.Fprintf(w, "The shared groups take %s. If a match uses only some, name those with --shared.\n", r.Shared.Held)
	}
	if advice.FewerUnitsHelp(r.Report) {
		fmt.Fprintln(w, "Every unit is counted. If a match fields only some, name those with --units.")
	}
	if r.Absent > 0 {
		fmt.Fprintf(w, "This machine lacks the art of %s, which a setting can change only where that art is.\n", size.Plural(r.Absent, "baked sheet"))
	}
	if a := r.OneAngle; a != nil {
		fmt.Fprintln(w)
		writeOneAdvice(w, "", *a, "Count it with --angles "+a.After.Match.Angles[0]+".")
	}
	if len(r.Advice) > 0 {
		fmt.Fprintf(w, "\nTo need less, add --apply and a number, which changes %s:\n", project.SettingsFile)
	} else if r.Outcome == budget.Over && r.Absent == 0 && r.OneAngle == nil {
		fmt.Fprintln(w, "No setting can help: the match needs less art.")
	}
	for i, a := range r.Advice {
		var changes []string
		for _, change := range a.Changes {
			changes = append(changes, change.String())
		}
		writeOneAdvice(w, fmt.Sprintf("\n%d. ", i+1), a, changes...)
	}
}

func writeOneAdvice(w io.Writer, number string, a advice.Advice, how ...string) {
	gain := a.Gain()
	if !a.Helps() {
		gain += ", which is not enough"
	}
	fmt.Fprintf(w, "%s%s. %s.\n   %s\n", number, a.Title, gain, a.Detail)
	if download := a.Download(); download != "" {
		fmt.Fprintf(w, "   %s\n", download)
	}
	for _, line := range how {
		fmt.Fprintf(w, "   %s\n", line)
	}
	if a.Helps() {
		fmt.Fprintf(w, "   Then: %s\n", a.After.Text())
	}
}
