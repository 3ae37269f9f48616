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
	make func(view.ProjectHost) view.View
}

// pages is in the order of the work: drop, check, budget, publish.
var pages = []page{
	{view.Library, look.LibraryIcon, func(h view.ProjectHost) view.View { return library.New(h) }},
	{view.Sheets, look.SheetsIcon, func(h view.ProjectHost) view.View { return sheets.New(h) }},
	{view.Compare, look.CompareIcon, func(h view.ProjectHost) view.View { return compare.New(h) }},
	{view.Budget, look.BudgetIcon, func(h view.ProjectHost) view.View { return memory.New(h) }},
	{view.Publish, theme.UploadIcon(), func(h view.ProjectHost) view.View { return publish.New(h) }},
	{view.Problems, theme.WarningIcon(), func(h view.ProjectHost) view.View { return problems.New(h) }},
	{view.Settings, theme.SettingsIcon(), func(h view.ProjectHost) view.View { return settings.New(h) }},
}
