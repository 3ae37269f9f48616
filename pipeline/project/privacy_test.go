package project

import (
	"path/filepath"
	"strings"
	"testing"

	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/problem"
)

func mustEdit(t *testing.T, dir string, changes ...Change) {
	t.Helper()
	if err := Edit(dir, changes...); err != nil {
		t.Fatal(err)
	}
}

// acceptOffers makes the change that each problem offers.
func acceptOffers(t *testing.T, dir string, found Sources) {
	t.Helper()
	for _, p := range found.Problems {
		switch p.Action {
		case problem.FollowLink:
			mustEdit(t, dir, FollowLink(p.Path))
		case problem.PublishType:
			mustEdit(t, dir, PublishType(p.Path))
		}
	}
}

func TestALinkOutOfTheProjectWaitsForARule(t *testing.T) {
	needAnyName(t)
	dir := folderOf(t, "../home/a.png", "../art-old/b.png", "artwork/refs [1]->../../home", "b.png->../art-old/b.png", "hop->artwork")
	found := scan(t, dir)
	wantFiles(t, found)
	const out = ": Skipped: a link leads out of the project"
	wantProblems(t, found, "warning artwork/refs [1]"+out, "warning b.png"+out, "warning hop/refs [1]"+out)
	mustEdit(t, dir, FollowLink("artwork/refs [1]"))
	wantFiles(t, scan(t, dir), "artwork/refs [1]/a.png")
	acceptOffers(t, dir, found)
	wantFiles(t, scan(t, dir), "artwork/refs [1]/a.png", "b.png", "hop/refs [1]/a.png")
}

func TestALinkInsideTheProjectReachesOnlyArt(t *testing.T) {
	needAnyName(t)
	found := scan(t, folderOf(t, SettingsFile+`=rules = [{path = "units/wip/", ignore = true}]
		targets.live.to = "site"`, "units/a.png", "units/wip/b.png", ".private/c.png", "dist/d.png", "site/x/e.png",
		"all->units", "drafts->units/wip", "c.png->.private/c.png", "built->dist", "live->site/x", "s.ogg->"+SettingsFile))
	wantFiles(t, found, "all/a.png", "units/a.png")
	wantProblems(t, found,
		"warning all/wip/b.png: Skipped: a link leads to units/wip/b.png, which is ignored",
		"warning built: Skipped: it is a link to Spritekiln's own output",
		"warning c.png: Skipped: a link leads to .private/c.png, which is not art",
		"warning drafts: Skipped: a link leads to units/wip, which is ignored",
		"warning live: Skipped: it is a link to Spritekiln's own output",
		"warning s.ogg: Skipped: a link leads to spritekiln.toml, which is not art")
}

func TestSettingsThatLeadNowhereAreNotTakenForNone(t *testing.T) {
	needAnyName(t)
	dir := folderOf(t, SettingsFile+"->../team.toml")
	_, openErr := Open(dir)
	for _, err := range []error{openErr, Edit(dir, Set("effort", "best"))} {
		if err == nil || !strings.Contains(err.Error(), "leads nowhere") {
			t.Errorf("got %v", err)
		}
	}
}

func TestResolveFollowsLinksAsFarAsAPathExists(t *testing.T) {
	needAnyName(t)
	dir := Resolve(folderOf(t, "real/a.png", "Real/b.png", "link->real"))
	got := Resolve(filepath.Join(dir, "link", "new", "c.png"))
	if rest, ok := Within(got, filepath.Join(dir, "real")); !ok || rest != "new/c.png" {
		t.Errorf("%s: got %q, %v", got, rest, ok)
	}
	for _, other := range []string{"Real", "rea"} {
		if _, ok := Within(got, filepath.Join(dir, other)); ok {
			t.Errorf("%s is within %s", got, other)
		}
	}
}

func TestWhatAnIgnoreRuleLeaves(t *testing.T) {
	all := []string{"a/wip.png", "a/wip/b.png", "a/wipe.png", "wip.png", "wip/a/c.png"}
	for rules, want := range map[string]string{
		`{path = "WIP", ignore = true}`:     "a/wipe.png",
		`{path = "wip/", ignore = true}`:    "a/wip.png a/wipe.png wip.png",
		`{path = "wi?/", ignore = true}`:    "a/wip.png a/wipe.png wip.png",
		`{path = "wip.png", ignore = true}`: "a/wip/b.png a/wipe.png wip/a/c.png",
		`{path = "/wip", ignore = true}`:    "a/wip.png a/wip/b.png a/wipe.png",
		`{path = "./wip/", ignore = true}`:  "a/wip.png a/wip/b.png a/wipe.png wip.png",
		`{path = "/*.png", ignore = true}`:  "a/wip.png a/wip/b.png a/wipe.png wip/a/c.png",
		`{path = "a/c", ignore = true}`:     strings.Join(all, " "),

		`{path = "**", ignore = true}, {path = "a", ignore = false}`:     "a/wip.png a/wip/b.png a/wipe.png",
		`{path = "wip", ignore = true}, {path = "**/b", ignore = false}`: "a/wip/b.png a/wipe.png",
	} {
		t.Run(rules, func(t *testing.T) {
			wantFiles(t, scan(t, folderOf(t, append(all, SettingsFile+"=rules = ["+rules+"]")...)), strings.Fields(want)...)
		})
	}
}

func TestIgnoringOneTopFolderLeavesItsNamesakes(t *testing.T) {
	dir := folderOf(t, "icons/a.png", "units/icons/b.png")
	mustEdit(t, dir, SetRule("icons", "ignore", true))
	wantFiles(t, scan(t, dir), "units/icons/b.png")
}

func TestConflictCopiesAreKnownOnlyByCertainMarks(t *testing.T) {
	for _, name := range []string{
		"a (conflicted copy 2026-01-05).png", "a (Kim's conflicted copy 2026-01-05 (1)).png", "a (Case Conflict 1).png",
		"a (In Konflikt stehende Kopie von PC 2026-01-05).png", "elves (Selective Sync Conflict)", "a_conflict-20260105-093612.png",
		"a.sync-conflict-20260105-093612-ABCDEFG.png", "a (SFConflict kim 2026-01-05-09-36-12).png", "a[Conflict].png",
		"a-DESKTOP-4F2K9QZ.png", "a-LAPTOP-8H3JK2LM-2.png", "a-PC-safeBackup-0001.png", "a_NAS_Jan-05-093612-2026_Conflict.png",
	} {
		if !ConflictCopy(name) {
			t.Errorf("%s is taken for art", name)
		}
	}
	for _, name := range []string{"a (1).png", "a copy.png", "conflict.png", "face (conflicted).png", "bg-DESKTOP-VERSION.png", "bg-DESKTOP-800X600.png"} {
		if ConflictCopy(name) {
			t.Errorf("%s is taken for a conflict copy", name)
		}
	}
	found := scan(t, folderOf(t, "a.png", "a (conflicted copy).png", "b (Case Conflict)/b.png"))
	wantFiles(t, found, "a.png")
	wantProblems(t, found, "note a (conflicted copy).png: Passed over", "note b (Case Conflict): Passed over")
}

func TestOtherTypesAreNamedOnceAndPublishedOnRequest(t *testing.T) {
	dir := folderOf(t, "fonts/ui.TTF", "fonts/big.ttf", "spine/hero.json", "spine/hero.json.psd", "spine/hero.json.png", "LICENSE")
	found := scan(t, dir)
	wantFiles(t, found, "spine/hero.json.png")
	wantProblems(t, found, "note LICENSE: Not published: 1 file with an odd extension or none",
		"note fonts/big.ttf: Not published: 2 .ttf files (fonts/big.ttf, fonts/ui.TTF)", "note spine/hero.json: Not published: 1 .json file")
	acceptOffers(t, dir, found)
	found = scan(t, dir)
	wantFiles(t, found, "fonts/big.ttf", "fonts/ui.TTF", "spine/hero.json", "spine/hero.json.png")
	for _, f := range found.Files {
		if (f.Kind == asset.KindMedia) == IsImage(f.Path) {
			t.Errorf("%s is %s", f.Path, f.Kind)
		}
	}
}

func TestABroadRulePublishesNothingPrivate(t *testing.T) {
	found := scan(t, folderOf(t, SettingsFile+`=rules = [{path = "**", publish = true}, {path = "maps/secret.json", publish = true},
		{path = "spritekiln.lock", publish = true}]`, "spritekiln.lock", "spritekiln.toml.txt", ".env", ".git/config", "a.png.toml", "a.png.bak",
		"deploy.pem", "kim_accessKeys.csv", "id_rsa", "maps/secret.json", "icons/secret.png", "maps/a.toml", "Makefile", "a.c++", "animations/e/u/unit.json"))
	wantFiles(t, found, "animations/e/u/unit.json", "icons/secret.png", "maps/a.toml", "maps/secret.json")
	const odd, secret = ": Skipped: it has an odd extension or none", ": It is not published, since it is named like a key"
	wantProblems(t, found, "warning Makefile"+odd, "warning a.c++"+odd, "note deploy.pem"+secret, "note id_rsa"+secret, "note kim_accessKeys.csv"+secret)
	if found.Files[0].Kind != asset.KindUnit || found.Files[1].Kind != asset.KindMedia {
		t.Errorf("got %+v", found.Files)
	}
}

func TestNamesOfWindowsDevicesAreSkipped(t *testing.T) {
	for name, reserved := range map[string]bool{"aux.png": true, "a/CON/b.png": true, "Com1.x.ogg": true, "auxiliary.png": false, "com10.png": false} {
		if strings.Contains(NameFault(name), "device") != reserved {
			t.Errorf("%s: %q", name, NameFault(name))
		}
	}
}

func TestNamesAreTakenUpToTheirLimits(t *testing.T) {
	long := strings.Repeat
	for _, grow := range []func(int) string{
		func(over int) string { return long("a", 216+over) + ".png" },
		func(over int) string { return "a/" + long("b", 198+over) + "/c.png" },
		func(over int) string { return "a/b/" + long(long("c", 199)+"/", 3) + long("d", 192+over) + ".png" },
	} {
		if NameFault(grow(0)) != "" || NameFault(grow(1)) == "" {
			t.Errorf("%d bytes: %q, and one more: %q", len(grow(0)), NameFault(grow(0)), NameFault(grow(1)))
		}
	}
}
