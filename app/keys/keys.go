// Package keys finds and keeps the credentials of buckets. They are never
// written to a project or to any other file of ours.
package keys

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"strings"
	"sync"
	"unicode"

	"github.com/zalando/go-keyring"

	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/target"
)

// Place is where keys are kept, in words that follow "The keys are".
type Place string

// The places, in the order that they are searched.
const (
	Environment Place = "in the environment"
	Memory      Place = "in memory until Spritekiln closes, because no system keyring would take them"
	Keyring     Place = "in the system keyring"
	Profile     Place = "from the AWS profile"
	Nowhere     Place = "not set"
)

const (
	service        = "Spritekiln"
	idVariable     = "AWS_ACCESS_KEY_ID"
	secretVariable = "AWS_SECRET_ACCESS_KEY"
)

// Store holds keys by endpoint and bucket. Its zero value is ready to use, from
// any goroutine. The keyring may ask its owner for a password, so calls can block.
type Store struct {
	memory sync.Map // account → target.Keys
}

func account(a target.Address) string { return cmp.Or(a.Endpoint, "s3") + "/" + a.Bucket }

func variable(name string) string { return strings.TrimSpace(os.Getenv(name)) }

// Find returns the keys that a publish to the address would use. It makes no
// request, so a profile's keys come as a Source.
func (s *Store) Find(a target.Address) (target.Keys, Place) {
	keys, place, _ := s.find(a) // Keys reports a profile that cannot be read.
	return keys, place
}

func (s *Store) find(a target.Address) (target.Keys, Place, error) {
	if id, secret := variable(idVariable), variable(secretVariable); id != "" || secret != "" {
		return target.Keys{ID: id, Secret: secret, Session: variable("AWS_SESSION_TOKEN")}, Environment, nil
	}
	if held, ok := s.memory.Load(account(a)); ok {
		keys, _ := held.(target.Keys)
		return keys, Memory, nil
	}
	if text, err := keyring.Get(service, account(a)); err == nil {
		id, secret, _ := strings.Cut(text, " ")
		return target.Keys{ID: id, Secret: secret}, Keyring, nil
	}
	source, err := findProfile()
	if source == nil {
		return target.Keys{}, Nowhere, err
	}
	return target.Keys{Source: source}, Profile, nil
}

// Keys is Find for a publish: without usable keys, it says how to give some.
func (s *Store) Keys(a target.Address) (target.Keys, error) {
	keys, place, err := s.find(a)
	switch {
	case err != nil:
		return target.Keys{}, err
	case keys.Source != nil, keys.ID != "" && keys.Secret != "":
		return keys, nil
	case place == Environment:
		return target.Keys{}, problem.Refusal("", fmt.Sprintf("Only one of %s and %s is set.", idVariable, secretVariable), "Set both, or neither.")
	default:
		fix := fmt.Sprintf("Enter them, set %s and %s, or name an AWS profile in AWS_PROFILE.", idVariable, secretVariable)
		return target.Keys{}, problem.Refusal("", fmt.Sprintf("There are no keys for %s.", a), fix).Offering(problem.SetKeys)
	}
}

// Save keeps an ID and secret in the system keyring, or in memory where there
// is none, and says which. Keys in the environment still come first.
func (s *Store) Save(a target.Address, keys target.Keys) (Place, error) {
	keys = target.Keys{ID: strings.TrimSpace(keys.ID), Secret: strings.TrimSpace(keys.Secret)}
	if keys.ID == "" || keys.Secret == "" || strings.ContainsFunc(keys.ID, unicode.IsSpace) {
		return Nowhere, problem.Refusal("", "Keys are an access key ID, which has no spaces, and a secret.", "Copy both again.")
	}
	if keyring.Set(service, account(a), keys.ID+" "+keys.Secret) == nil {
		s.memory.Delete(account(a))
		return Keyring, nil
	}
	s.memory.Store(account(a), keys)
	return Memory, nil
}

// Forget removes the keys that Save kept.
func (s *Store) Forget(a target.Address) error {
	_, inMemory := s.memory.LoadAndDelete(account(a))
	err := keyring.Delete(service, account(a))
	if err != nil && !inMemory && !errors.Is(err, keyring.ErrNotFound) {
		return fmt.Errorf("opening the system keyring: %w", err)
	}
	return nil
}
