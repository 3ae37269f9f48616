package target

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/project"
)

// Kind is a sort of place to publish to, by the name that people know it by.
type Kind string

// The kinds.
const (
	InFolder Kind = "Folder"
	InR2     Kind = "Cloudflare R2"
	InS3     Kind = "S3"
)

const r2Domain = ".r2.cloudflarestorage.com"

var accountID = regexp.MustCompile(`^[0-9a-fA-F]{32}$`)

// Form is a target as a person fills it in. Only the fields of its kind count.
type Form struct {
	Kind   Kind
	Folder string
	// Account is R2's account ID, or its whole endpoint.
	Account          string
	Endpoint, Region string
	Bucket, Prefix   string
	KeyID, Secret    string
	SingleWriter     bool

	PublicURL, GameOrigin string
}

// FormOf fills a form from the settings. What cannot be read is left empty.
func FormOf(t project.Target) Form {
	address, _ := ParseAddress(t.To, "", "")
	f := Form{
		Kind: InS3, Folder: address.Folder, Region: t.Region, Bucket: address.Bucket, Prefix: address.Prefix,
		SingleWriter: t.SingleWriter, PublicURL: t.PublicURL, GameOrigin: t.GameOrigin,
	}
	switch {
	case !strings.HasPrefix(strings.ToLower(t.To), "s3:"):
		f.Kind = InFolder
	case strings.Contains(strings.ToLower(t.Endpoint), r2Domain):
		f.Kind = InR2
		f.Account = t.Endpoint
	default:
		f.Endpoint = t.Endpoint
	}
	return f
}

// Read returns the target and any keys that were typed, or says what is missing.
func (f Form) Read() (project.Target, Keys, error) {
	t := project.Target{PublicURL: withScheme(f.PublicURL), GameOrigin: withScheme(f.GameOrigin)}
	if f.Kind == InFolder {
		t.To = cmp.Or(strings.TrimSpace(f.Folder), project.DefaultTarget)
		if strings.Contains(t.To, "://") {
			return t, Keys{}, problem.Refusal("", "That is the address of a bucket.", "Choose Cloudflare R2 or S3.")
		}
		return t, Keys{}, nil
	}
	name := strings.TrimPrefix(strings.TrimSpace(f.Bucket), "s3://")
	t.To = "s3://" + path.Join(name, strings.TrimSpace(f.Prefix))
	t.SingleWriter = f.SingleWriter
	if f.Kind == InR2 {
		t.Endpoint = r2Endpoint(f.Account)
	} else {
		t.Endpoint = withScheme(f.Endpoint)
		t.Region = strings.TrimSpace(f.Region)
	}
	keys := Keys{ID: strings.TrimSpace(f.KeyID), Secret: strings.TrimSpace(f.Secret)}
	switch {
	case f.Kind == InR2 && !strings.Contains(strings.ToLower(t.Endpoint), r2Domain):
		return t, keys, problem.Refusal("", "Paste the account ID, which is 32 letters and digits, or the endpoint that ends in "+r2Domain[1:]+".", "")
	case name == "":
		return t, keys, problem.Refusal("", "Name the bucket.", "")
	// Joining would let the folder lead to another bucket.
	case slices.Contains(strings.Split(name+"/"+strings.TrimSpace(f.Prefix), "/"), ".."):
		return t, keys, problem.Refusal("", "The folder in the bucket cannot hold “..”.", "")
	case (keys.ID == "") != (keys.Secret == ""):
		return t, keys, problem.Refusal("", "Give both the access key ID and its secret.", "")
	}
	address, err := ParseAddress(t.To, t.Endpoint, t.Region)
	t.Endpoint = address.Endpoint
	return t, keys, err
}

func r2Endpoint(account string) string {
	account = strings.TrimSpace(account)
	if accountID.MatchString(account) {
		account += r2Domain
	}
	return withScheme(account)
}

func withScheme(address string) string {
	address = strings.TrimSpace(address)
	if address == "" || strings.Contains(address, "://") {
		return address
	}
	return "https://" + address
}
