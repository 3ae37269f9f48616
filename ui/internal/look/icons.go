package look

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"
)

// Icons that Fyne lacks, on its 24-unit grid.
var (
	LibraryIcon = icon("library", "M3 3h8v8H3zM13 3h8v8h-8zM3 13h8v8H3zM16 13h2v3h3v2h-3v3h-2v-3h-3v-2h3z")
	SheetsIcon  = icon("sheets", "M3 3h11v11H3zM16 3h5v6h-5zM16 11h5v10h-5zM3 16h4v5H3zM9 16h5v5H9z")
	CompareIcon = icon("compare", "M11 2h2v20h-2zM3 5h6v14H3zM15 5h6v14h-6v-2h4V7h-4z")
	BudgetIcon  = icon("budget", "M6 2h12v2H6zM6 20h12v2H6zM6 4h2v16H6zM16 4h2v16h-2zM9.5 15.5h5v3h-5zM9.5 11h5v3h-5z")
	CloudIcon   = icon("cloud", "M7 19a5 5 0 0 1-1-9.9a6.2 6.2 0 0 1 12 1a4.5 4.5 0 0 1-.5 8.9z")
	DropIcon    = icon("drop", "M11 3h2v8h3.5L12 16l-4.5-5H11zM3 14h2v5h14v-5h2v7H3z")
)

func icon(name, path string) fyne.Resource {
	svg := `<svg xmlns="http://www.w3.org/2000/svg" width="24" height="24" viewBox="0 0 24 24"><path d="` + path + `"/></svg>`
	return theme.NewThemedResource(fyne.NewStaticResource("spritekiln-"+name+".svg", []byte(svg)))
}
