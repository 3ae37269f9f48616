package history_test

import (
	"slices"
	"strings"
	"testing"

	"spritekiln/pipeline/history"
	"spritekiln/pipeline/internal/teamtest"
	"spritekiln/pipeline/project"
)

func tierFiles(s *teamtest.Team) []string {
	return slices.DeleteFunc(s.KeysIn(""), func(key string) bool { return !strings.Contains(key, "@0.5x.") })
}

func TestTiersArePromotedVerifiedAndPruned(t *testing.T) {
	staging, production := teamtest.InFolder(t), teamtest.InFolder(t)
	ann := staging.Artist(teamtest.FirstArt())
	ann.Set(project.Set("pack.tiers", []float64{1, 0.5}))
	ann.Publish(options{})
	files := tierFiles(staging)
	if len(files) < 3 {
		t.Fatalf("two sheets and a loose image have the tiers %v", files)
	}
	prune(ann, planPrune(ann, newest(1)))
	mustPromote(ann, production, 0)
	teamtest.WantList(t, tierFiles(production), files...)

	lost := files[len(files)-1]
	production.Lose(lost)
	onward := production.Artist(nil)
	onward.Write(project.SettingsFile, ann.Read(project.SettingsFile))
	if found := verify(onward, history.VerifyOptions{}).Findings; len(found) != 1 || found[0].Path != lost {
		t.Errorf("without %s it found %+v", lost, found)
	}

	ann.Set(project.Set("pack.tiers", nil))
	ann.Publish(options{})
	prune(ann, planPrune(ann, newest(1)))
	teamtest.WantList(t, tierFiles(staging))
}
