package project

import (
	"maps"
	"strings"
	"testing"
)

func TestTargetsAreFoundByName(t *testing.T) {
	const named = "\n[targets.staging]\nto = 'staging'\n[targets.Live]\nto = 's3://game/art'\nsingle_writer = true"
	live := Target{To: "s3://game/art", SingleWriter: true}
	for _, c := range []struct {
		top, name string
		want      Target
	}{
		{"", "", Target{To: DefaultTarget}},
		{"", "live", live},
		{"target.to = 'live'", "", live},
		{"target.to = 'staging'", "", Target{To: "staging"}},
		{"target.to = './live'", "", Target{To: "./live"}},
		{"", "published", Target{}},
	} {
		s, err := ParseSettings([]byte(c.top + named))
		if got, ok := s.TargetNamed(c.name); err != nil || got != c.want || ok != (c.want != Target{}) {
			t.Errorf("%+v: got %+v, %v, %v", c, got, ok, err)
		}
	}
}

func TestNamedTargetsAreEditedHoweverTheyAreWritten(t *testing.T) {
	a := Target{To: "x", Region: "eu"}
	b := Target{To: "y"}
	changed := Target{To: "s3://game/art", PublicURL: "https://cdn.example.com", SingleWriter: true}
	for _, written := range []string{
		"[targets.a] # note\nto = 'x'\nregion = 'eu'\n\n[targets.b]\nto = 'y'\n",
		"[targets] # note\na.to = 'x'\nb.to = 'y'\na.region = 'eu'",
		"[targets] # note\na = {to = 'x', region = 'eu'}\nb = {to = 'y'}\n",
		"targets.a.to = 'x' # note\ntargets.a.region = 'eu'\ntargets.b = {to = 'y'}\n[pack]\n",
		"targets = {a = {to = 'x', region = 'eu'}, b = {to = 'y'}} # note\n",
		"targets = {\n a.to = 'x', # note\n a.region = 'eu',\n b.to = 'y'\n}\n",
	} {
		for _, c := range []struct {
			changes []Change
			want    map[string]Target
		}{
			{SetTarget("a", changed), map[string]Target{"a": changed, "b": b}},
			{SetTarget("c", changed), map[string]Target{"a": a, "b": b, "c": changed}},
			{[]Change{RemoveTarget("a")}, map[string]Target{"b": b}},
			{[]Change{RemoveTarget("b"), RemoveTarget("a")}, nil},
		} {
			after, s, err := edit([]byte(written), c.changes)
			if err != nil || !maps.Equal(s.Targets, c.want) || !strings.Contains(string(after), "# note") {
				t.Errorf("%v on\n%s\ngave %v\n%s", c.changes, written, err, after)
			}
			before, _ := ParseSettings([]byte(written))
			if s, err := before.With(c.changes...); err != nil || !maps.Equal(s.Targets, c.want) {
				t.Errorf("%v in memory gave %v, %v", c.changes, s.Targets, err)
			}
		}
	}
}

func TestTheDefaultTargetIsNotDeletedFromUnderItsName(t *testing.T) {
	s, err := Defaults().With(append(SetTarget("live", Target{To: "site"}), Set("target.to", "live"))...)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := s.With(RemoveTarget("live")); err == nil {
		t.Error("the name was left to be read as a folder")
	}
	if _, err := s.With(RemoveTarget("live"), Set("target.to", nil)); err != nil {
		t.Error(err)
	}
}

func TestNoTargetOrRecordIsTakenForArt(t *testing.T) {
	wantFiles(t, scan(t, folderOf(t, SettingsFile+`=target.to = "one"
		targets = {one.to = "site/a", two.to = " site/b/ ", above.to = ".."}`,
		"one/a.png", "site/a/a.png", "site/b/a.png", "site/c/a.png", BaseDir+"/a.png", TrashDir+"/a.png")), "one/a.png", "site/c/a.png")
}
