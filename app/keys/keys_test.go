package keys

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/zalando/go-keyring"

	"spritekiln/app/keys/keystest"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/target"
)

var (
	art  = target.Address{Bucket: "art", Endpoint: "https://one.example"}
	pair = target.Keys{ID: "id", Secret: "hush hush"}
)

func setUp(t *testing.T, id, secret string) {
	keyring.MockInit()
	keystest.Isolate(t)
	t.Setenv(idVariable, id)
	t.Setenv(secretVariable, secret)
}

func expect(t *testing.T, s *Store, a target.Address, want target.Keys, wantPlace Place) {
	t.Helper()
	if got, place := s.Find(a); got != want || place != wantPlace {
		t.Errorf("keys of %+v are %s with the ID %q, want %s with %q", a, place, got.ID, wantPlace, want.ID)
	}
}

func TestKeyringIsPerEndpointAndBucket(t *testing.T) {
	setUp(t, "", "")
	if place, err := new(Store).Save(art, target.Keys{ID: " id\n", Secret: "hush hush\r\n"}); place != Keyring || err != nil {
		t.Fatal(place, err)
	}
	later := new(Store)
	expect(t, later, target.Address{Bucket: "art", Prefix: "v2", Endpoint: art.Endpoint}, pair, Keyring)
	expect(t, later, target.Address{Bucket: "art", Endpoint: "https://two.example"}, target.Keys{}, Nowhere)
	expect(t, later, target.Address{Bucket: "other", Endpoint: art.Endpoint}, target.Keys{}, Nowhere)
	if err := later.Forget(art); err != nil {
		t.Fatal(err)
	}
	_, err := later.Keys(art)
	wantSetKeys(t, err, "There are no keys")
}

func wantSetKeys(t *testing.T, err error, text string) {
	t.Helper()
	if p := problem.From(err); len(p) != 1 || p[0].Action != problem.SetKeys || !strings.Contains(p[0].Text, text) || strings.Contains(p[0].Fix, "kiln") {
		t.Errorf("got %v, want %q and the action that sets keys", err, text)
	}
}

func TestWithoutAKeyringKeysLastAsLongAsTheStore(t *testing.T) {
	setUp(t, "", "")
	keyring.MockInitWithError(errors.New("no keyring"))
	var s Store
	if place, err := s.Save(art, pair); place != Memory || err != nil {
		t.Fatal(place, err)
	}
	expect(t, &s, art, pair, Memory)
	expect(t, new(Store), art, target.Keys{}, Nowhere)
}

func TestEnvironmentComesFirst(t *testing.T) {
	setUp(t, "ci", "secret")
	t.Setenv("AWS_SESSION_TOKEN", "token")
	var s Store
	if _, err := s.Save(art, pair); err != nil {
		t.Fatal(err)
	}
	expect(t, &s, art, target.Keys{ID: "ci", Secret: "secret", Session: "token"}, Environment)
	t.Setenv(secretVariable, "")
	if _, err := s.Keys(art); err == nil || !strings.Contains(err.Error(), "Only one") {
		t.Errorf("with half a pair: %v", err)
	}
}

func TestHalfAPairIsNotSaved(t *testing.T) {
	setUp(t, "", "")
	if _, err := new(Store).Save(art, target.Keys{ID: "id"}); err == nil {
		t.Error("saved keys without a secret")
	}
}

func TestKeysDoNotPrint(t *testing.T) {
	if text := fmt.Sprintf("%v %+v %#v", pair, &pair, struct{ K target.Keys }{pair}); strings.Contains(text, "hush") {
		t.Error(text)
	}
}
