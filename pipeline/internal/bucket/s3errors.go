package bucket

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"

	"github.com/aws/smithy-go"
	smithyhttp "github.com/aws/smithy-go/transport/http"

	"spritekiln/pipeline/problem"
)

// answer returns the status and error code that the server sent, if any.
func answer(err error) (status int, code string) {
	if response, ok := errors.AsType[*smithyhttp.ResponseError](err); ok {
		status = response.HTTPStatusCode()
	}
	if api, ok := errors.AsType[smithy.APIError](err); ok {
		code = api.ErrorCode()
	}
	return status, code
}

func untrusted(err error) bool {
	_, ok := errors.AsType[*tls.CertificateVerificationError](err)
	return ok
}

// transient reports whether the same request may yet succeed.
func transient(err error) bool {
	if _, explained := errors.AsType[problem.Problem](err); explained {
		return false
	}
	status, code := answer(err)
	switch {
	case errors.Is(err, ErrChanged), untrusted(err), status == http.StatusInsufficientStorage, status == http.StatusNotImplemented:
		return false
	case slices.Contains(transientCodes, code):
		return true
	case status < http.StatusMultipleChoices:
		return code == "" // No answer, or one that broke off.
	default:
		return status >= http.StatusInternalServerError || status == http.StatusTooManyRequests || status == http.StatusRequestTimeout
	}
}

var transientCodes = []string{
	"InternalError", "ServiceUnavailable", "SlowDown", "TooManyRequests", "RequestTimeout",
	"BadDigest", "IncompleteBody", "ConditionalRequestConflict",
}

// refusal is a failure that the store would repeat for the same request.
type refusal struct {
	problem.Problem
	notImplemented bool
}

func (r refusal) Unwrap() error { return r.Problem }

// explain turns the last failure of a request into the error that callers see.
func (b *s3Bucket) explain(ctx context.Context, verb string, err error) error {
	if err == nil || errors.Is(err, ErrChanged) {
		return err
	}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if fromKeySource, ok := errors.AsType[problem.Problem](err); ok {
		return fromKeySource
	}
	status, code := answer(err)
	switch {
	case code == "NoSuchKey", code == "NotFound" && verb == "read":
		return ErrNotFound
	case status == http.StatusPreconditionFailed, code == "ConditionalRequestConflict":
		return ErrChanged
	case transient(err):
		return b.describe(verb, err)
	default:
		return refusal{b.describe(verb, err), status == http.StatusNotImplemented || code == "NotImplemented"}
	}
}

// describe words a failure's cause and its fix.
func (b *s3Bucket) describe(verb string, err error) problem.Problem {
	host := cmp.Or(b.address.Endpoint, "Amazon S3")
	name := b.address.Bucket
	status, code := answer(err)
	switch {
	case code == "NoSuchBucket", code == "InvalidBucketName":
		return failure(fmt.Sprintf("There is no bucket named %q at %s.", name, host),
			"Check its spelling and the endpoint, or create the bucket first.")
	case code == "RequestTimeTooSkewed":
		return failure(fmt.Sprintf("%s refused the request because this computer's clock is wrong.", host), "Set the clock, and try again.")
	case code == "ExpiredToken":
		return failure(fmt.Sprintf("The temporary keys for %s have expired.", host),
			"Get new ones, and try again; what was uploaded is kept.").Offering(problem.SetKeys)
	case code == "InvalidAccessKeyId", code == "SignatureDoesNotMatch", code == "InvalidToken", code == "InvalidTokenId",
		status == http.StatusUnauthorized:
		return failure(fmt.Sprintf("%s does not accept these keys (%s).", host, code),
			"Enter the access key ID and secret again, or make a new pair if they have expired.").Offering(problem.SetKeys)
	case status == http.StatusForbidden, code == "AccessDenied":
		return failure(fmt.Sprintf("These keys have no permission to %s the bucket %q.", verb, name),
			"Use keys that may list, read, write and delete its objects: on R2, a token with Object Read & Write.").Offering(problem.SetKeys)
	case status == http.StatusMovedPermanently, status == http.StatusTemporaryRedirect, code == "AuthorizationHeaderMalformed":
		return failure(fmt.Sprintf("The bucket %q is not in the region %s.", name, b.address.Region), "Set the target's region to the bucket's.")
	case status == http.StatusInsufficientStorage, code == "QuotaExceeded", code == "XMinioAdminBucketQuotaExceeded":
		return failure(fmt.Sprintf("The bucket %q is full.", name), "Prune old releases or raise its quota, and try again.")
	case untrusted(err):
		return failure(fmt.Sprintf("The certificate of %s is not trusted: %v.", host, cause(err)), "Check the endpoint, and any proxy between you and it.")
	case status == 0 && code == "":
		return failure(fmt.Sprintf("Cannot reach %s: %v.", host, cause(err)),
			"Check your network and the endpoint, and try again; what was uploaded is kept.")
	case transient(err):
		return failure(fmt.Sprintf("%s kept failing (HTTP %d): %v.", host, status, cause(err)), "Try again later; what was uploaded is kept.")
	default:
		return failure(fmt.Sprintf("%s refused to %s the bucket %q (HTTP %d): %v.", host, verb, name, status, cause(err)),
			"Check that the endpoint is the service's S3 address and not its public one.")
	}
}

// cause strips the SDK's account of the operation from an error.
func cause(err error) error {
	if api, ok := errors.AsType[smithy.APIError](err); ok {
		return fmt.Errorf("%s: %s", api.ErrorCode(), api.ErrorMessage())
	}
	if failed, ok := errors.AsType[*url.Error](err); ok {
		return failed.Err
	}
	return err
}
