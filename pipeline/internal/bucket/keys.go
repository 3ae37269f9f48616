package bucket

import (
	"context"
	"fmt"

	"github.com/aws/aws-sdk-go-v2/aws"
)

// Keys are the credentials of an S3 bucket.
type Keys struct {
	ID, Secret string
	// Session is the token that comes with temporary keys.
	Session string
	// Source stands in for the other fields. It is asked before each request, so
	// that a publish can outlast temporary keys.
	Source KeySource
}

// KeySource gives keys that may expire.
type KeySource interface {
	// Current returns keys that are good now, or a problem.Problem.
	Current(ctx context.Context) (Keys, error)
}

// Format keeps keys out of any message or log that they are printed in.
func (Keys) Format(f fmt.State, _ rune) { _, _ = f.Write([]byte("(keys)")) }

func (k Keys) credentials(ctx context.Context) (_ aws.Credentials, err error) {
	if k.Source != nil {
		k, err = k.Source.Current(ctx)
	}
	return aws.Credentials{AccessKeyID: k.ID, SecretAccessKey: k.Secret, SessionToken: k.Session}, err
}
