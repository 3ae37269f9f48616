package changes

import (
	"fmt"
	"io"
	"math"
	"strings"
)

// WriteText writes the report for a terminal, with tabs between columns and without its
// problems. It cuts long lists short, unless all is set.
func (r *Report) WriteText(w io.Writer, all bool) {
	most := 20
	if all {
		most = math.MaxInt
	}
	o := r.outline(false).atMost(most)
	for _, line := range o.Summary {
		fmt.Fprintln(w, line)
	}
	for _, s := range o.Sections {
		fmt.Fprintf(w, "\n%s\n", strings.TrimSpace(s.Title+": "+s.Note))
		if s.Head != nil {
			fmt.Fprintf(w, "  %s\n", strings.Join(s.Head, "\t"))
		}
		for _, row := range s.Rows {
			cells := make([]string, len(row))
			for i, cell := range row {
				cells[i] = cell.String()
			}
			fmt.Fprintf(w, "  %s\n", strings.TrimRight(strings.Join(cells, "\t"), "\t"))
		}
		if s.More > 0 {
			fmt.Fprintf(w, "  %s; --all lists them\n", s.MoreText())
		}
	}
}
