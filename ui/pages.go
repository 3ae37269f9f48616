package ui

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"

	"spritekiln/ui/internal/compare"
	"spritekiln/ui/internal/library"
	"spritekiln/ui/internal/look"
	"spritekiln/ui/internal/memory"
	"spritekiln/ui/internal/problems"
	"spritekiln/ui/internal/publish"
	"spritekiln/ui/internal/settings"
	"spritekiln/ui/internal/sheets"
	"spritekiln/ui/internal/view"
)

// page is a view's place in the sidebar and in the View menu.
type page struct {
	name view.Name
	icon fyne.Resource
	make func(view.Desk) view.View
}

// pages is in the order of the work: drop, check, budget, publish.
var pages = []page{
	{view.Library, look.LibraryIcon, func(d view.Desk) view.View { return library.New(d) }},
	{view.Sheets, look.SheetsIcon, func(d view.Desk) view.View { return sheets.New(d) }},
	{view.Compare, look.CompareIcon, func(d view.Desk) view.View { return compare.New(d) }},
	{view.Budget, look.BudgetIcon, func(d view.Desk) view.View { return memory.New(d) }},
	{view.Publish, theme.UploadIcon(), func(d view.Desk) view.View { return publish.New(d) }},
	{view.Problems, theme.WarningIcon(), func(d view.Desk) view.View { return problems.New(d) }},
	{view.Settings, theme.SettingsIcon(), func(d view.Desk) view.View { return settings.New(d) }},
}
