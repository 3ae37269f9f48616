package target

import "spritekiln/pipeline/internal/bucket"

type (
	// Address is where a target is: a folder, or a bucket and prefix.
	Address = bucket.Address
	// Keys are the credentials of a bucket.
	Keys = bucket.Keys
	// KeySource gives keys that may expire.
	KeySource = bucket.KeySource
)

// ParseAddress reads a target as people write it: a folder, or
// s3://bucket/prefix with an endpoint and region that may be empty.
func ParseAddress(to, endpoint, region string) (Address, error) {
	return bucket.ParseAddress(to, endpoint, region)
}
