package kit

import (
	"path"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"spritekiln/budget/size"
	"spritekiln/pipeline/problem"
	"spritekiln/ui/internal/look"
)

// SeverityTone returns the colour of a severity.
func SeverityTone(s problem.Severity) look.Tone {
	switch s {
	case problem.Warning:
		return look.Warn
	case problem.Note:
		return look.Muted
	default:
		return look.Bad
	}
}

// ProblemRow shows a problem's file, cause and fix. The buttons that have a label go at
// the right or, in a narrow place, under the words.
func ProblemRow(p problem.Problem, buttons ...*PushButton) fyne.CanvasObject {
	words := Column(2)
	if p.Path != "" {
		words.Add(Strong(p.Place()).Elastic())
	}
	words.Add(NewParagraph(p.Text, look.Ink))
	if p.Fix != "" {
		words.Add(NewParagraph(p.Fix, look.Muted))
	}
	return withSeverity(p.Severity, withButtons(words, buttons))
}

// leastWords is the narrowest that a problem's words may be beside its buttons.
const leastWords = 240

func withButtons(words fyne.CanvasObject, buttons []*PushButton) fyne.CanvasObject {
	row := Row(look.Gap)
	for _, b := range buttons {
		if b.Text != "" {
			row.Add(b)
		}
	}
	if len(row.Objects) == 0 {
		return words
	}
	return Flow(look.Wide, Grow(Sized(leastWords, 0, words)), row)
}

func withSeverity(s problem.Severity, content fyne.CanvasObject) fyne.CanvasObject {
	icons := map[look.Tone]fyne.Resource{look.Bad: theme.ErrorIcon(), look.Warn: theme.WarningIcon(), look.Muted: theme.InfoIcon()}
	tone := SeverityTone(s)
	return Panes(look.Gap+look.Tight, Column(0, Icon(icons[tone], tone, 20)), Grow(content))
}

// ProblemList shows problems with one row for each kind, which opens to its files.
type ProblemList struct {
	// Buttons returns what can be done about one problem, or about all of a kind.
	Buttons func(problem.List) []*PushButton
	// Resized is called when a row has opened or closed.
	Resized func()

	open map[problem.Group]bool
}

// Rows returns the rows of some problems. A kind that was open stays so.
func (l *ProblemList) Rows(problems problem.List) fyne.CanvasObject {
	if l.open == nil {
		l.open = map[problem.Group]bool{}
	}
	groups := problems.Grouped()
	return Paged(len(groups), func(i int) fyne.CanvasObject {
		if len(groups[i]) == 1 {
			return ProblemRow(groups[i][0], l.Buttons(groups[i])...)
		}
		return l.kindRow(groups[i])
	})
}

func (l *ProblemList) kindRow(all problem.List) fyne.CanvasObject {
	first := all[0]
	words := Column(2, NewParagraph(first.Kind.Headline()+" ("+size.Count(len(all))+")", look.Ink).Strong(), Body(namesOf(all)).Elastic())
	if first.Fix != "" && !slices.ContainsFunc(all, func(p problem.Problem) bool { return p.Fix != first.Fix }) {
		words.Add(NewParagraph(first.Fix, look.Muted))
	}
	files := Column(look.Gap + look.Tight)
	toggle := Button("", nil, nil)
	toggle.IconPlacement = widget.ButtonIconTrailingText
	show := func(open bool) {
		l.open[first.Group()] = open
		toggle.Text = "Show each"
		toggle.Icon = theme.MenuDropDownIcon()
		files.Objects = nil
		files.Hidden = !open
		if open {
			toggle.Text = "Hide each"
			toggle.Icon = theme.MenuDropUpIcon()
			files.Add(Rule())
			files.Add(Paged(len(all), func(i int) fyne.CanvasObject { return ProblemRow(all[i], l.Buttons(all[i:i+1])...) }))
		}
	}
	toggle.OnTapped = func() {
		show(files.Hidden)
		l.Resized()
	}
	show(l.open[first.Group()])
	return withSeverity(first.Severity, Column(look.Gap+look.Tight, withButtons(words, append(l.Buttons(all), toggle)), files))
}

func namesOf(all problem.List) string {
	var names []string
	for _, p := range all {
		if p.Kind == problem.UnusedRule {
			names = append(names, p.Entry)
		} else {
			names = append(names, path.Base(p.Place()))
		}
	}
	return problem.FirstFew(names)
}
