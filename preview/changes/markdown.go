package changes

import (
	"fmt"
	"strings"

	"spritekiln/budget/size"
)

const (
	// maxMarkdown is in bytes. It leaves room for a team's own words in a comment on GitHub,
	// which may have 65,536 characters.
	maxMarkdown = 60_000
	// openRows is the most rows that a section shows without being unfolded.
	openRows = 12
)

// Markdown returns the report as GitHub's Markdown, short enough for a comment.
func (r *Report) Markdown() string {
	o := r.outline(true)
	for most := 100; ; most /= 2 {
		text := o.atMost(most).markdown()
		if len(text) <= maxMarkdown || most == 0 {
			return text
		}
	}
}

func (o outline) markdown() string {
	var out strings.Builder
	out.WriteString("## Art changes\n")
	for _, line := range o.Summary {
		fmt.Fprintf(&out, "\n%s\n", line.write(codeSpan))
	}
	for _, s := range o.Sections {
		fmt.Fprintf(&out, "\n### %s\n\n", s.Title)
		if s.Note != "" {
			fmt.Fprintf(&out, "%s\n\n", s.Note)
		}
		open := min(len(s.Rows), openRows)
		writeRows(&out, s.Head, s.Rows[:open])
		if folded := s.Rows[open:]; len(folded) > 0 {
			fmt.Fprintf(&out, "\n<details><summary>The next %s</summary>\n\n", size.Count(len(folded)))
			writeRows(&out, s.Head, folded)
			out.WriteString("\n</details>\n")
		}
		if s.More > 0 {
			fmt.Fprintf(&out, "\n%s, which `kiln diff --all` lists.\n", s.MoreText())
		}
	}
	return out.String()
}

func writeRows(out *strings.Builder, head []string, rows [][]phrase) {
	if head != nil && len(rows) > 0 {
		fmt.Fprintf(out, "| %s |\n%s|\n", strings.Join(head, " | "), strings.Repeat("|---", len(head)))
	}
	spell, layout, between := codeCell, "| %s |\n", " | "
	if head == nil {
		spell, layout, between = codeSpan, "- %s\n", " — "
	}
	for _, row := range rows {
		var cells []string
		for _, cell := range row {
			if len(cell) > 0 {
				cells = append(cells, cell.write(spell))
			}
		}
		fmt.Fprintf(out, layout, strings.Join(cells, between))
	}
}

// codeSpan is the one place in which GitHub makes nothing of @names, #1, addresses or markup.
// Its fence is a longer run of backticks than any in the text.
func codeSpan(text string) string {
	text = span{Text: text}.Short()
	fence := "`"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	// One space at each end is not shown.
	if text == "" || strings.Trim(text, "` ") != text {
		text = " " + text + " "
	}
	return fence + text + fence
}

// A table is split into cells before its code spans are read. Parsers differ on a backslash
// before an escaped pipe, so a space of no width parts the two.
var inCell = strings.NewReplacer(`\|`, "\\\u200b\\|", "|", `\|`)

func codeCell(text string) string { return inCell.Replace(codeSpan(text)) }
