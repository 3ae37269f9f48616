package bucket

import (
	"cmp"
	"fmt"
	"net/url"
	"path"
	"regexp"
	"strings"

	"golang.org/x/text/unicode/norm"

	"spritekiln/pipeline/format"
	"spritekiln/pipeline/problem"
)

// Address is where a bucket is: a Folder, or else all the other fields.
type Address struct {
	Folder string

	Bucket string
	// Prefix has no slash at either end, and may be empty.
	Prefix string
	// Endpoint is a scheme and host, or empty for Amazon S3.
	Endpoint string
	Region   string
}

// IsFolder reports whether the address needs neither network nor keys.
func (a Address) IsFolder() bool { return a.Bucket == "" }

// String returns the folder, or s3://bucket/prefix.
func (a Address) String() string {
	if a.IsFolder() {
		return a.Folder
	}
	return "s3://" + path.Join(a.Bucket, a.Prefix)
}

var bucketName = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9._-]*$`)

// ParseAddress reads a target as people write it: a folder, or
// s3://bucket/prefix with an endpoint and region that may be empty.
func ParseAddress(to, endpoint, region string) (Address, error) {
	to = strings.TrimSpace(to)
	scheme, rest, isURL := strings.Cut(to, "://")
	if !isURL && !strings.HasPrefix(strings.ToLower(to), "s3:") {
		return Address{Folder: to}, nil
	}
	name, prefix, _ := strings.Cut(rest, "/")
	a := Address{Bucket: name, Prefix: norm.NFC.String(strings.Trim(prefix, "/"))}
	if !strings.EqualFold(scheme, "s3") || !bucketName.MatchString(name) || a.Prefix != "" && !format.SafePath(a.Prefix) {
		return Address{}, failure("The target is neither a folder nor s3://BUCKET/PREFIX.",
			"Write it like s3://my-game/art, and give the service's https:// address as the endpoint.")
	}
	host, err := parseEndpoint(strings.TrimSpace(endpoint), name)
	if err != nil {
		return Address{}, err
	}
	a.Endpoint = host
	usual := "us-east-1"
	if strings.HasSuffix(a.Endpoint, ".r2.cloudflarestorage.com") {
		usual = "auto"
	}
	a.Region = cmp.Or(strings.TrimSpace(region), usual)
	return a, nil
}

// parseEndpoint never repeats its input, which may hold a password.
func parseEndpoint(endpoint, bucket string) (string, error) {
	if endpoint == "" {
		return "", nil
	}
	u, err := url.Parse(endpoint)
	if err != nil || u.Host == "" || u.Scheme != "https" && u.Scheme != "http" {
		return "", failure("The endpoint is not a web address.", "Write it like https://ACCOUNT.r2.cloudflarestorage.com.")
	}
	// Cloudflare's dashboard shows the endpoint with the bucket's name after it.
	if after := strings.Trim(u.Path, "/"); u.User != nil || u.RawQuery != "" || after != "" && after != bucket {
		return "", failure("The endpoint holds more than a host.",
			fmt.Sprintf("Write it as %s://%s. The bucket and prefix go in the target, and keys are given apart.", u.Scheme, u.Host))
	}
	return u.Scheme + "://" + strings.ToLower(u.Host), nil
}

func failure(text, fix string) problem.Problem { return problem.Refusal("", text, fix) }
