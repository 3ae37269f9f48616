package target_test

import (
	"strings"
	"testing"

	"spritekiln/pipeline/project"
	"spritekiln/pipeline/target"
)

func TestAFormGivesItsTargetAndIsFilledFromIt(t *testing.T) {
	account := strings.Repeat("a1", 16)
	for form, want := range map[target.Form]project.Target{
		{Kind: target.InFolder, Bucket: "unused", SingleWriter: true}:          {To: project.DefaultTarget},
		{Kind: target.InFolder, Folder: " cdn ", PublicURL: "cdn.example.com"}: {To: "cdn", PublicURL: "https://cdn.example.com"},
		{Kind: target.InR2, Account: account + " ", Bucket: "s3://art", Prefix: "/game/", Region: "unused"}: {
			To: "s3://art/game", Endpoint: "https://" + account + ".r2.cloudflarestorage.com",
		},
		{Kind: target.InS3, Endpoint: "store.example.com/art", Bucket: "art", Region: "eu", SingleWriter: true}: {
			To: "s3://art", Endpoint: "https://store.example.com", Region: "eu", SingleWriter: true,
		},
	} {
		got, _, err := form.Read()
		again, _, _ := target.FormOf(got).Read()
		if err != nil || got != want || again != want || target.FormOf(got).Kind != form.Kind {
			t.Errorf("%+v gave %+v and then %+v; error: %v", form, got, again, err)
		}
	}
}

func TestAFormSaysWhatIsMissing(t *testing.T) {
	for form, want := range map[target.Form]string{
		{Kind: target.InFolder, Folder: "s3://art"}:            "address of a bucket",
		{Kind: target.InR2, Account: "mine", Bucket: "art"}:    "account ID",
		{Kind: target.InS3}:                                    "Name the bucket",
		{Kind: target.InS3, Bucket: "art", KeyID: "id"}:        "both",
		{Kind: target.InS3, Bucket: "art", Prefix: "../other"}: "..",
	} {
		if _, _, err := form.Read(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v gave %v", form, err)
		}
	}
}
