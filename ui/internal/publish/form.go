package publish

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"spritekiln/app/keys"
	"spritekiln/app/workspace"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/project"
	"spritekiln/pipeline/target"
	"spritekiln/ui/internal/ask"
	"spritekiln/ui/internal/kit"
	"spritekiln/ui/internal/look"
	"spritekiln/ui/internal/view"
)

// form is the dialog that adds, changes or deletes a target.
type form struct {
	view *View
	// edit says which target it is.
	edit                       workspace.TargetEdit
	kind                       *kit.Segments
	name                       *kit.Entry
	folder, account, endpoint  *kit.Entry
	region, bucket, prefix     *kit.Entry
	id, secret, public, origin *kit.Entry
	single, usual              *kit.Check
	// only holds the rows that belong to some kinds of target.
	only       map[fyne.CanvasObject][]target.Kind
	body       *fyne.Container
	verdict    *kit.Paragraph
	test, save *kit.PushButton
	testing    view.Task
}

// EditTarget opens the form of the chosen target.
func (v *View) EditTarget() {
	name := v.state.ChosenName()
	v.askTargetDetails(workspace.TargetEdit{Was: name, Name: name, Target: v.state.Target()})
}

// AskSingleWriter offers to say in the settings that no other machine publishes to the chosen target.
func (v *View) AskSingleWriter() {
	name := v.state.ChosenName()
	t := v.state.Target()
	t.SingleWriter = true
	ask.Confirm(v.host.Window(), "Is this the only computer that publishes there?",
		"This store cannot keep two publishes apart. If another computer ever publishes at the same moment, one's work is lost without a word.", nil,
		kit.Primary("Yes, only this one", nil, func() { v.host.Edit("Saved. Publish again.", project.SetTarget(name, t)...) }))
}

func (v *View) askTargetDetails(edit workspace.TargetEdit) {
	f := &form{view: v, edit: edit, verdict: kit.NewParagraph("", look.Muted)}
	entry := func(text, hint string) *kit.Entry {
		e := kit.NewEntry(text, hint)
		e.OnChanged = func(string) { f.changed() }
		return e
	}
	was := target.FormOf(edit.Target)
	f.kind = kit.NewSegments([]string{string(target.InFolder), string(target.InR2), string(target.InS3)}, func(string) { f.changed() })
	f.kind.Select(string(was.Kind))
	f.name = entry(edit.Name, "Name, such as staging")
	if !edit.New && edit.Was == "" {
		f.name.PlaceHolder = "Name (optional)"
	}
	f.folder = entry(was.Folder, project.DefaultTarget)
	f.account = entry(was.Account, "From the R2 page of Cloudflare's dashboard")
	f.endpoint = entry(was.Endpoint, "Empty for Amazon S3")
	f.region = entry(was.Region, "us-east-1")
	f.bucket = entry(was.Bucket, "my-game")
	f.prefix = entry(was.Prefix, "Optional")
	f.id = entry("", "Empty keeps any saved key")
	f.secret = entry("", "")
	f.secret.Password = true
	f.public = entry(was.PublicURL, "Optional: https://cdn.example.com")
	f.origin = entry(was.GameOrigin, "Optional: https://example.com")
	f.single = kit.NewCheck("Only one computer ever publishes here (Backblaze B2 needs this)", func(bool) { f.changed() })
	f.single.Checked = was.SingleWriter
	f.usual = kit.NewCheck("Make this the default target", nil)
	// A default with no name would be lost.
	usual := v.state.Project.Settings.TargetName("")
	f.usual.Hidden = usual == "" || usual == edit.Was
	f.test = kit.Button("Test connection", nil, f.testConnection)
	f.layOut()
	f.show()
}

func (f *form) show() {
	f.save = kit.Primary("Save", nil, f.keep)
	buttons := []*kit.PushButton{ask.Cancel(), f.save}
	if name := f.edit.Was; name != "" && name != f.view.state.Project.Settings.TargetName("") {
		buttons = slices.Insert(buttons, 0, ask.Danger("Delete", func() {
			f.view.host.Edit("Deleted "+name+" from the settings. What was published there stays.", project.RemoveTarget(name))
		}))
	}
	title := "Where to publish"
	if f.edit.New {
		title = "Add a target"
	}
	ask.Dialog(f.view.host.Window(), title, f.body, buttons...)
	f.changed()
}

func (f *form) layOut() {
	pair := func(a string, first *kit.Entry, b string, second *kit.Entry) *fyne.Container {
		return kit.Row(look.Gap, kit.Grow(kit.Field(a, first)), kit.Grow(kit.Field(b, second)))
	}
	choose := kit.Button("Choose…", nil, func() { f.view.host.PickFolder("Publish to", f.folder.SetText) })
	f.body = kit.Column(look.Gap, kit.Row(look.Gap, kit.Grow(f.name), f.kind))
	f.only = map[fyne.CanvasObject][]target.Kind{}
	add := func(row fyne.CanvasObject, kinds ...target.Kind) {
		f.only[row] = kinds
		f.body.Add(row)
	}
	add(kit.Field("A folder in the project, or anywhere else. It needs no account.", kit.Row(look.Gap, kit.Grow(f.folder), choose)), target.InFolder)
	add(kit.Field("Account ID, or the whole endpoint", f.account), target.InR2)
	add(pair("Endpoint", f.endpoint, "Region", f.region), target.InS3)
	add(pair("Bucket", f.bucket, "Folder in the bucket", f.prefix), target.InR2, target.InS3)
	add(kit.Column(look.Tight, pair("Access key ID", f.id, "Secret access key", f.secret),
		kit.Caption("Keys go to this computer's keyring, and never into the project.")), target.InR2, target.InS3)
	f.body.Add(pair("Public URL, where players fetch from", f.public, "The game's own site", f.origin))
	add(f.single, target.InR2, target.InS3)
	f.body.Add(f.usual)
	f.body.Add(kit.Row(look.Gap+look.Tight, f.test, kit.Grow(f.verdict)))
}

// read returns what has been typed, or says what the target lacks.
func (f *form) read() (edit workspace.TargetEdit, err error) {
	edit = f.edit
	edit.Name = f.name.Typed()
	edit.Default = f.usual.Checked
	edit.Target, edit.Keys, err = target.Form{
		Kind: target.Kind(f.kind.Selected()), Folder: cmp.Or(f.folder.Typed(), f.folder.PlaceHolder), Account: f.account.Text,
		Endpoint: f.endpoint.Text, Region: f.region.Text, Bucket: f.bucket.Text, Prefix: f.prefix.Text,
		KeyID: f.id.Text, Secret: f.secret.Text, SingleWriter: f.single.Checked, PublicURL: f.public.Text, GameOrigin: f.origin.Text,
	}.Read()
	return edit, err
}

func (f *form) changed() {
	f.testing.Stop()
	for row, kinds := range f.only {
		kit.ShowIf(slices.Contains(kinds, target.Kind(f.kind.Selected())), row)
	}
	if name := f.name.Typed(); f.edit.New && name != "" {
		f.folder.SetPlaceHolder(project.DefaultTarget + "-" + name)
	}
	edit, err := f.read()
	kit.EnableIf(err == nil, f.test)
	err = cmp.Or(edit.CheckName(f.view.state.Project.Settings), err)
	kit.EnableIf(err == nil, f.save)
	f.say(err, look.Muted, "")
}

// say shows a fault in a tone or, if there is none, the good news.
func (f *form) say(err error, tone look.Tone, good string) {
	if err != nil {
		p := problem.From(err)[0]
		if p.Action == problem.SingleWriter {
			p.Fix = "Use another store, or tick the box above."
		}
		f.verdict.Set(strings.TrimSpace(p.Text+" "+p.Fix), tone)
	} else {
		f.verdict.Set(good, look.Good)
	}
	ask.Refit(f.view.host.Window())
}

func (f *form) testConnection() {
	edit, _ := f.read()
	f.verdict.Set("Connecting…", look.Muted)
	view.Run(f.view.host, &f.testing, func(ctx context.Context) (struct{}, error) {
		return struct{}{}, f.view.host.Workspace().TestConnection(ctx, edit.Target, edit.Keys)
	}, func(_ struct{}, err error) { f.say(err, look.Bad, "It works.") })
}

func (f *form) keep() {
	f.testing.Stop()
	host := f.view.host
	edit, _ := f.read()
	host.Go(func(context.Context) (func(), error) {
		step, place, err := host.Workspace().SaveTarget(edit)
		return func() {
			if err != nil { // Nothing that was typed is lost.
				f.show()
				f.say(err, look.Bad, "")
				return
			}
			text := "Publishing now goes to " + cmp.Or(edit.Name, edit.Target.To) + "."
			if place == keys.Memory || place == keys.Keyring {
				text += " The keys are " + string(place) + "."
			}
			host.Done(text, step)
		}, nil
	})
}
