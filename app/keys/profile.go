package keys

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/credentials/processcreds"
	"github.com/aws/aws-sdk-go-v2/feature/ec2/imds"
	"github.com/aws/smithy-go/logging"

	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/target"
)

// renewEarly is how long before they expire that temporary keys are replaced.
const renewEarly = 2 * time.Minute

// profile gives the keys of an AWS profile. The SDK renews those that expire.
type profile struct{ keys *aws.CredentialsCache }

// findProfile returns nil if the AWS configuration offers no keys. It reads only
// files: a sign-in service or a helper program is first asked by Current.
func findProfile() (target.KeySource, error) {
	loaded, err := config.LoadDefaultConfig(context.Background(),
		config.WithEC2IMDSClientEnableState(imds.ClientDisabled),
		config.WithDefaultsMode(aws.DefaultsModeStandard), // "auto" would ask instance metadata for the region.
		config.WithDefaultRegion("us-east-1"),
		config.WithLogger(logging.Nop{}),
		config.WithCredentialsCacheOptions(func(o *aws.CredentialsCacheOptions) { o.ExpiryWindow = renewEarly }),
	)
	if err != nil {
		return nil, problem.Refusal("", fmt.Sprintf("The AWS profile cannot be used: %v.", err),
			"Mend the profile or the name in AWS_PROFILE, or enter keys for this bucket.").Offering(problem.SetKeys)
	}
	cache, ok := loaded.Credentials.(*aws.CredentialsCache)
	if !ok || slices.ContainsFunc(cache.ProviderSources(), isMachineRole) {
		return nil, nil
	}
	return profile{cache}, nil
}

// isMachineRole reports whether keys would come from instance metadata or from a
// container's credential endpoint, which Spritekiln never contacts.
func isMachineRole(source aws.CredentialSource) bool {
	return source == aws.CredentialSourceIMDS || source == aws.CredentialSourceHTTP
}

func (p profile) Current(ctx context.Context) (target.Keys, error) {
	keys, err := p.keys.Retrieve(ctx)
	if _, fromProgram := errors.AsType[*processcreds.ProviderError](err); fromProgram {
		// The SDK's error quotes what the program printed, which may be a secret.
		err = errors.New("its credential_process failed, or printed something else")
	}
	if err != nil {
		return target.Keys{}, problem.Refusal("", fmt.Sprintf("The AWS profile gives no keys: %v.", err),
			"Sign in to AWS again, or enter keys for this bucket; what was uploaded is kept.").Offering(problem.SetKeys)
	}
	return target.Keys{ID: keys.AccessKeyID, Secret: keys.SecretAccessKey, Session: keys.SessionToken}, nil
}
