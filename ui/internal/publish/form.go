package publish

import (
	"context"
	"errors"
	"path"
	"regexp"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"spritekiln/app/keys"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/project"
	"spritekiln/pipeline/target"
	"spritekiln/ui/internal/ask"
	"spritekiln/ui/internal/kit"
	"spritekiln/ui/internal/look"
	"spritekiln/ui/internal/view"
)

// The kinds of target.
const (
	inFolder = "Folder"
	inR2     = "Cloudflare R2"
	inS3     = "S3"
)

const r2Domain = ".r2.cloudflarestorage.com"

var accountID = regexp.MustCompile(`^[0-9a-fA-F]{32}$`)

func kindOf(t project.Target) string {
	switch {
	case !strings.HasPrefix(strings.ToLower(t.To), "s3:"):
		return inFolder
	case strings.Contains(t.Endpoint, r2Domain):
		return inR2
	}
	return inS3
}

// form is the dialog that sets the target.
type form struct {
	view                       *View
	kind                       *kit.Segments
	folder, account, endpoint  *kit.Entry
	region, bucket, prefix     *kit.Entry
	id, secret, public, origin *kit.Entry
	// only holds the rows that belong to some kinds of target.
	only       map[fyne.CanvasObject][]string
	body       *fyne.Container
	verdict    *kit.Paragraph
	test, save *widget.Button
	testing    view.Task
}

func (v *View) askTargetDetails(t project.Target) {
	f := &form{view: v, verdict: kit.NewParagraph("", look.Muted)}
	entry := func(text, hint string) *kit.Entry {
		e := kit.NewEntry(text, hint)
		e.OnChanged = func(string) { f.changed() }
		return e
	}
	address, _ := target.ParseAddress(t.To, "", "") // What cannot be read is typed again.
	f.kind = kit.NewSegments([]string{inFolder, inR2, inS3}, func(string) { f.changed() })
	f.kind.Select(kindOf(t))
	f.folder = entry(address.Folder, project.DefaultTarget)
	f.account, f.endpoint = entry("", "From the R2 page of Cloudflare's dashboard"), entry(t.Endpoint, "Empty for Amazon S3")
	if kindOf(t) == inR2 {
		f.account.Text, f.endpoint.Text = t.Endpoint, ""
	}
	f.region, f.bucket, f.prefix = entry(t.Region, "us-east-1"), entry(address.Bucket, "my-game"), entry(address.Prefix, "Optional")
	f.id, f.secret = entry("", "Empty keeps any saved key"), entry("", "")
	f.secret.Password = true
	f.public, f.origin = entry(t.PublicURL, "Optional: https://cdn.example.com"), entry(t.GameOrigin, "Optional: https://example.com")
	f.test, f.save = kit.Button("Test connection", nil, f.tryIt), kit.Primary("Save", nil, f.keep)
	f.lay()
	f.changed()
	ask.Dialog(v.desk.Window(), "Where to publish", f.body, ask.Cancel(), f.save)
}

func (f *form) lay() {
	pair := func(a string, first *kit.Entry, b string, second *kit.Entry) *fyne.Container {
		return kit.Row(look.Gap, kit.Grow(kit.Field(a, first)), kit.Grow(kit.Field(b, second)))
	}
	choose := kit.Button("Choose…", nil, func() { f.view.desk.PickFolder("Publish to", f.folder.SetText) })
	f.body, f.only = kit.Column(look.Gap+look.Tight, kit.Row(0, f.kind)), map[fyne.CanvasObject][]string{}
	add := func(row fyne.CanvasObject, kinds ...string) {
		f.only[row] = kinds
		f.body.Add(row)
	}
	add(kit.Field("A folder in the project, or anywhere else. It needs no account.", kit.Row(look.Gap, kit.Grow(f.folder), choose)), inFolder)
	add(kit.Field("Account ID, or the whole endpoint", f.account), inR2)
	add(pair("Endpoint", f.endpoint, "Region", f.region), inS3)
	add(pair("Bucket", f.bucket, "Folder in the bucket", f.prefix), inR2, inS3)
	add(kit.Column(look.Tight, pair("Access key ID", f.id, "Secret access key", f.secret),
		kit.Caption("Keys go to this computer's keyring, and never into the project.")), inR2, inS3)
	f.body.Add(pair("Public URL, where players fetch from", f.public, "The game's own site", f.origin))
	f.body.Add(kit.Row(look.Gap+look.Tight, f.test, kit.Grow(f.verdict)))
}

// read returns what has been typed, or says what is missing.
func (f *form) read() (t project.Target, typed target.Keys, err error) {
	t = project.Target{To: f.folder.Typed(), PublicURL: withScheme(f.public.Typed()), GameOrigin: withScheme(f.origin.Typed())}
	if f.kind.Selected() == inFolder {
		if t.To == "" {
			t.To = project.DefaultTarget
		} else if strings.Contains(t.To, "://") {
			err = errors.New("That is the address of a bucket. Choose Cloudflare R2 or S3 above.")
		}
		return t, typed, err
	}
	name := strings.TrimPrefix(f.bucket.Typed(), "s3://")
	t.To, t.Endpoint, t.Region = "s3://"+path.Join(name, f.prefix.Typed()), withScheme(f.endpoint.Typed()), f.region.Typed()
	if f.kind.Selected() == inR2 {
		account := f.account.Typed()
		if accountID.MatchString(account) {
			account += r2Domain
		}
		if t.Endpoint, t.Region = withScheme(account), ""; !strings.Contains(account, r2Domain) {
			return t, typed, errors.New("Paste the account ID, which is 32 letters and digits, or the endpoint that ends in " + r2Domain[1:] + ".")
		}
	}
	switch typed = (target.Keys{ID: f.id.Typed(), Secret: f.secret.Typed()}); {
	case name == "":
		return t, typed, errors.New("Name the bucket.")
	case (typed.ID == "") != (typed.Secret == ""):
		return t, typed, errors.New("Give both the access key ID and its secret.")
	}
	address, err := target.ParseAddress(t.To, t.Endpoint, t.Region)
	t.Endpoint = address.Endpoint
	return t, typed, err
}

func withScheme(address string) string {
	if address == "" || strings.Contains(address, "://") {
		return address
	}
	return "https://" + address
}

func (f *form) changed() {
	f.testing.Stop()
	for row, kinds := range f.only {
		kit.ShowIf(slices.Contains(kinds, f.kind.Selected()), row)
	}
	_, _, err := f.read()
	kit.EnableIf(err == nil, f.test, f.save)
	f.say(err, look.Muted, "")
}

// say shows a fault in a tone or, if there is none, the good news.
func (f *form) say(err error, tone look.Tone, good string) {
	if err != nil {
		p := problem.From(err)[0]
		f.verdict.Set(strings.TrimSpace(p.Text+" "+kit.Fix(p)), tone)
	} else {
		f.verdict.Set(good, look.Good)
	}
	ask.Refit(f.view.desk.Window())
}

func (f *form) tryIt() {
	t, typed, _ := f.read()
	f.verdict.Set("Connecting…", look.Muted)
	view.Run(f.view.desk, &f.testing, func(ctx context.Context) (struct{}, error) {
		return struct{}{}, f.view.desk.Workspace().TestConnection(ctx, t, typed)
	}, func(_ struct{}, err error) { f.say(err, look.Bad, "It works.") })
}

func (f *form) keep() {
	f.testing.Stop()
	desk := f.view.desk
	t, typed, _ := f.read()
	desk.Go(func(context.Context) (func(), error) {
		step, place, err := desk.Workspace().SetTarget(t, typed)
		return func() {
			text := "Publishing now goes to " + t.To + "."
			if err != nil { // Nothing that was typed is lost.
				f.save = kit.Primary("Save", nil, f.keep)
				ask.Dialog(desk.Window(), "Where to publish", f.body, ask.Cancel(), f.save)
				f.say(err, look.Bad, "")
				return
			} else if place == keys.Memory || place == keys.Keyring {
				text += " The keys are " + string(place) + "."
			}
			desk.Done(text, step)
		}, nil
	})
}
