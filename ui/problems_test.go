package ui

import (
	"bytes"
	"image"
	"image/png"
	"regexp"
	"strings"
	"testing"

	"fyne.io/fyne/v2"

	"spritekiln/pipeline/project"
	"spritekiln/pipeline/source/sourcetest"
	"spritekiln/ui/internal/view"
	"spritekiln/ui/internal/view/viewtest"
)

// strip is an opaque picture of some width.
func strip(width int) []byte {
	var data bytes.Buffer
	_ = png.Encode(&data, image.NewGray(image.Rect(0, 0, width, 2)))
	return data.Bytes()
}

// troubled has two problems of each of several kinds, whose messages differ.
func troubled(t *testing.T) *artist {
	dir := newProject(t, archer, scout, poster)
	for name, data := range map[string][]byte{
		"units/elves/wall.png": strip(2100), "units/elves/" + long + ".png": strip(2200),
		poster + ".toml": []byte(`author = "Ann"`), scout + ".toml": []byte(`author = "Ann"`),
		"artwork/a.level": nil, "artwork/b.quest": nil,
		"artwork/one.pem": nil, "artwork/two.pem": nil,
		"animations/elves/mage/walk.png": sourcetest.Sheet(4, 2), "animations/elves/mage/run.png": sourcetest.Sheet(3, 1),
		"units/elves/gone.png.toml": []byte("trim = false"), "units/elves/lost.png.toml": []byte("trim = false"),
		archer + ".toml":     []byte("[frames.3]\npoints = {a = [1, 1]}\n[frames.4]\npoints = {a = [1, 1]}\n"),
		project.SettingsFile: []byte("effort = \"fast\"\n[[rules]]\npath = \"old\"\ntrim = false\n[[rules]]\npath = \"older\"\ntrim = false\n"),
	} {
		write(t, dir, name, data)
	}
	a := small(t, dir)
	a.show(view.Problems, "")
	return a
}

func TestProblemsOfAKindAreOneRowThatOpens(t *testing.T) {
	a := troubled(t)
	a.see("Sprites that are too large for a sheet (2)")
	if strings.Contains(viewtest.Words(a.top()), "2,100 px") {
		t.Error("the row is open from the start")
	}
	for viewtest.Control(a.top(), "Show each") != nil {
		a.tap("Show each")
	}
	a.see("2,100 px")
	a.see("2,200 px")
	a.inspect("Problems")
	if setting := regexp.MustCompile(`.*(\w = |\[[a-z]+\]|unit\.json).*`).FindString(viewtest.Words(a.top())); setting != "" {
		t.Errorf("it sends the artist to a text editor: %s", setting)
	}
}

func TestOneButtonMendsEveryProblemOfAKind(t *testing.T) {
	a := troubled(t)
	for _, labels := range [][]string{
		{"Leave them loose"}, {"Delete the rules"}, {"Delete those settings"}, {"Move to the trash"}, {"Ignore them"},
		{"Publish these types…", "Allow"}, {"Publish them anyway…", "Allow"},
	} {
		a.see(labels[0])
		before := len(a.host.state.Problems)
		a.tap(labels...)
		a.until(labels[0]+" to mend two", func() bool { return len(a.host.state.Problems) == before-2 })
	}
	a.tap("Set their frames…")
	for _, sheet := range []string{"run.png", "walk.png"} {
		a.see("Frames of " + sheet)
		a.press(fyne.KeyReturn)
	}
	a.see("Nothing is wrong")
}
