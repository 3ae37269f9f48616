package history_test

import (
	"bytes"
	"compress/gzip"
	"io"
	"net/http"
	"slices"
	"testing"

	"spritekiln/budget/size"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/internal/arttest"
	"spritekiln/pipeline/internal/teamtest"
	"spritekiln/pipeline/project"
)

// publishTexture publishes a bridge of some width as BC7 too, and returns that file's path.
func publishTexture(a teamtest.Artist, width int) string {
	a.Write(project.SettingsFile, "effort = \"fast\"\ngpu.formats = [\"bc7\"]\n")
	a.Save(bridge+".png", arttest.Painting(width, 40))
	a.Publish(options{})
	return liveTexture(a.Team)
}

func liveTexture(s *teamtest.Team) string {
	return s.Index("artwork/common").Images[bridge].GPU[size.BC7].File
}

func TestTexturesArePromotedRolledBackAndPruned(t *testing.T) {
	teamtest.OnEveryTarget(t, func(t *testing.T, s *teamtest.Team) {
		ann := s.Artist(nil)
		publishTexture(ann, 40)
		second, third := publishTexture(ann, 44), publishTexture(ann, 48)
		prune(ann, planPrune(ann, newest(2)))
		kept := slices.DeleteFunc(s.KeysIn(""), func(key string) bool { return !format.IsTexture(key) })
		teamtest.WantList(t, kept, slices.Sorted(slices.Values([]string{second, third}))...)

		production := teamtest.InFolder(t)
		mustPromote(ann, production, 3)
		if !bytes.Equal(production.Fetch(liveTexture(production)), s.Fetch(third)) {
			t.Error("the promoted texture differs")
		}

		teamtest.Must(t, rollback(ann, 2))
		if got := liveTexture(s); got != second {
			t.Errorf("after a rollback %s is live, want %s", got, second)
		}
		s.Lose(third)
		teamtest.WantWords(t, rollback(ann, 3), third)
	})
}

func TestVerifyTakesATextureGzippedOrInflated(t *testing.T) {
	s := teamtest.InFolder(t)
	ann := s.Artist(nil)
	texture := publishTexture(ann, 40)
	stored := s.Fetch(texture)
	r, err := gzip.NewReader(bytes.NewReader(stored))
	teamtest.Must(t, err)
	inflated, err := io.ReadAll(r)
	teamtest.Must(t, err)
	for _, c := range []struct {
		header, value string
		body          []byte
		findings      []string
	}{
		{"Content-Type", "application/x-gzip", stored, nil},
		{"Content-Encoding", "gzip", stored, nil},
		{"Content-Type", "image/ktx", inflated, nil},
		{"Age", "9", inflated[:len(inflated)-16], []string{"edge-differs " + texture}},
		{"Cache-Control", "no-store", inflated, []string{"wrong-headers " + texture}},
	} {
		withCDN(t, s, func(path string, header http.Header, body []byte) []byte {
			if path != texture {
				return body
			}
			header.Set(c.header, c.value)
			return c.body
		})
		wantFindings(ann, c.findings...)
	}
	s.Lose(texture)
	wantFindings(ann, "never-uploaded "+texture)
}
