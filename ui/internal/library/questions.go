package library

import (
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"

	"spritekiln/app/workspace"
	"spritekiln/budget/size"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/project"
	"spritekiln/preview"
	"spritekiln/ui/internal/ask"
	"spritekiln/ui/internal/kit"
	"spritekiln/ui/internal/look"
)

// where is the question of which folder a drop belongs in.
type where struct {
	library     *workspace.Library
	drop        *workspace.Drop
	category    *kit.Select
	group, unit *kit.Entry
	fields      *fyne.Container
	unitField   fyne.CanvasObject
	verdict     *kit.Text
	// places lists the destinations, where there are several.
	places *fyne.Container
	window fyne.Window
	ok     *kit.PushButton
}

// askWhere starts from as much of the folder as is known.
func (v *View) askWhere(drop *workspace.Drop, known string) {
	v.Observe(v.host.Workspace().State())
	q := &where{library: v.library, drop: drop, group: kit.NewCombo("", nil), unit: kit.NewCombo("", nil), verdict: kit.Body("").Elastic()}
	q.places = container.NewStack()
	q.window = v.host.Window()
	var names []string
	for _, c := range v.library.Categories {
		if c.Name != "" {
			names = append(names, c.Name)
		}
	}
	q.category = kit.NewSelect(names, func(string) { q.update() })
	q.group.PlaceHolder = "Choose, or type a new one"
	q.unit.PlaceHolder = "Choose, or type"
	q.unitField = kit.Field("Unit", q.unit)
	q.fields = kit.Row(look.Gap, kit.Sized(132, 0, kit.Field("Kind of art", kit.Outlined(q.category))), kit.Grow(kit.Field("Faction or group", q.group)), kit.Grow(q.unitField))
	q.ok = kit.Primary("Add", nil, func() { v.plan(drop, q.folder()) })
	category, group, _ := strings.Cut(known, "/")
	q.group.SetText(group)
	for _, entry := range []*kit.Entry{q.group, q.unit} {
		entry.OnChanged = func(string) { q.update() }
	}
	q.category.SetSelectedIndex(max(0, slices.Index(names, format.Lower(category))))
	loose := drop.Loose()
	title := "Where does this belong?"
	if len(loose) > 1 {
		title = fmt.Sprintf("Where do these %s files belong?", size.Count(len(loose)))
	}
	ask.Dialog(v.host.Window(), title, kit.Column(look.Wide, kit.Lines(loose, 5), q.fields, kit.Column(look.Gap, q.verdict, q.places)), ask.Cancel(), q.ok)
	if group != "" && q.unitField.Visible() {
		v.host.Window().Canvas().Focus(q.unit)
	}
}

func (q *where) names() []string {
	names := []string{q.category.Selected, q.group.Typed()}
	if q.unitField.Visible() {
		names = append(names, q.unit.Typed())
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == "" })
}

// folder is the chosen zone's, which a rule may have mapped from elsewhere.
func (q *where) folder() string {
	folder := path.Join(q.names()...)
	if zone := q.library.Zone(format.Lower(folder)); zone != nil && zone.Folder != "" && len(q.names()) > 1 {
		return zone.Folder
	}
	return folder
}

func (q *where) update() {
	category := q.category.Selected
	q.group.SetOptions(q.library.Groups(category))
	kit.ShowIf(category == project.Animations, q.unitField)
	q.unit.SetOptions(nil)
	if zone := q.library.Zone(format.Lower(category + "/" + q.group.Typed())); zone != nil {
		q.unit.SetOptions(zone.Subfolders())
	}
	q.fields.Refresh()
	var err error
	for _, name := range q.names() {
		err = cmp.Or(err, project.CheckName(name))
	}
	fits := q.drop.Fits(q.folder())
	q.places.Hide()
	switch places := q.drop.Destinations(q.folder()); {
	case err != nil:
		q.verdict.Set(err.Error(), look.Bad)
	case !fits:
		q.verdict.Set("An animation needs a faction and a unit.", look.Muted)
	case len(places) == 1:
		q.verdict.Set("Copies to "+places[0].Folder, look.Muted)
	default:
		q.verdict.Set("Copies to "+size.Plural(len(places), "folder"), look.Muted)
		kit.Fill(q.places, listPlaces(places))
		q.places.Show()
	}
	kit.EnableIf(err == nil && fits, q.ok)
	ask.Refit(q.window)
}

func listPlaces(places []workspace.Destination) fyne.CanvasObject {
	var lines []string
	for _, place := range places {
		lines = append(lines, place.Folder+" · "+size.Plural(place.Files, "file"))
	}
	return kit.Lines(lines, 5)
}

// askProject asks what to do with a drop that is, or holds, another project.
func (v *View) askProject(drop *workspace.Drop, merged func()) {
	merge := kit.Button("Bring its art in", nil, func() {
		drop.Merge()
		merged()
	})
	text := fmt.Sprintf("Bringing the art in copies %s into this project, with their pivots and borders. Its rules and targets stay behind.", size.Plural(drop.Files(), "file"))
	if len(drop.Projects) > 1 {
		merge.Text = "Bring their art in"
		ask.Confirm(v.host.Window(), "These are other projects", text, drop.Projects, merge)
		return
	}
	dir := drop.Projects[0]
	ask.Confirm(v.host.Window(), filepath.Base(dir)+" is another project", "Opening it closes this one, and changes neither. "+text, nil,
		merge, kit.Primary("Open it", nil, func() { v.host.OpenProject(dir) }))
}

// askClashes asks about one clash after another, and then calls settled.
func (v *View) askClashes(clashes []*workspace.Clash, settled func()) {
	if len(clashes) == 0 {
		settled()
		return
	}
	clash := clashes[0]
	all := kit.NewCheck(fmt.Sprintf("Do the same for all %s clashes", size.Count(len(clashes))), nil)
	all.Hidden = len(clashes) == 1
	choose := func(choice workspace.Choice) func() {
		return func() {
			answered := 1
			if all.Checked {
				answered = len(clashes)
			}
			for _, c := range clashes[:answered] {
				c.Choice = choice
			}
			v.askClashes(clashes[answered:], settled)
		}
	}
	body := kit.Column(look.Wide,
		kit.NewParagraph(fmt.Sprintf("%s has a different file of that name. If you replace it, Undo brings it back.", path.Dir(clash.Path)), look.Muted),
		kit.Row(look.Wide, kit.Grow(v.portrait("In the project", clash.Path, clash.Old)), kit.Grow(v.portrait("Dropped", clash.Path, clash.New))), all)
	ask.Dialog(v.host.Window(), path.Base(clash.Path)+" is already there", body, ask.Cancel(),
		kit.Button("Skip", nil, choose(workspace.Skip)), kit.Button("Keep both", nil, choose(workspace.KeepBoth)),
		kit.Primary("Replace", nil, choose(workspace.Replace)))
}

func (v *View) portrait(label, name string, file preview.Subject) fyne.CanvasObject {
	thumb := kit.NewThumb(v.host, 192)
	if project.IsImage(name) {
		thumb.Load(file)
	} else {
		thumb.ShowIcon(theme.FileIcon())
	}
	return kit.Column(look.Tight, kit.NewPanel(look.Well, 7, kit.Pad(look.Gap, container.NewCenter(thumb))),
		kit.Caption(label).Aligned(fyne.TextAlignCenter))
}
