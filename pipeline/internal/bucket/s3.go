package bucket

import (
	"context"
	"fmt"
	"io"
	"net/url"
	"regexp"
	"strings"
	"sync/atomic"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/s3/types"
	"github.com/aws/smithy-go/middleware"

	"spritekiln/budget/size"
)

// maxKeyBytes is a limit of the S3 protocol.
const maxKeyBytes = 1024

type s3Bucket struct {
	client  *s3.Client
	address Address
	root    string // the prefix with its slash
	retry   RetryPolicy
	uplink  *uplink
	// kms is set once the bucket is seen to encrypt with KMS, whose ETags look
	// like MD5s and are not.
	kms atomic.Bool
	// bareETags is set once the store is seen to want If-Match without quotes.
	bareETags atomic.Bool
}

// NewS3 returns the bucket at an s3:// address. It uses the given keys and no
// others: the SDK's own search would go on to the instance-metadata address.
func NewS3(address Address, keys Keys, retry RetryPolicy) Bucket {
	options := s3.Options{
		Region:      address.Region,
		Credentials: aws.CredentialsProviderFunc(keys.credentials),
		HTTPClient:  retry.Client(),
		APIOptions:  []func(*middleware.Stack) error{leaveAcceptEncodingUnsigned},
		// The SDK's retries would not cover a body that is cut short.
		Retryer: aws.NopRetryer{},
		// R2 takes neither the SDK's checksum trailers nor Expect: 100-continue.
		RequestChecksumCalculation:   aws.RequestChecksumCalculationWhenRequired,
		ResponseChecksumValidation:   aws.ResponseChecksumValidationWhenRequired,
		ContinueHeaderThresholdBytes: -1,
	}
	if address.Endpoint != "" {
		options.BaseEndpoint = &address.Endpoint
		options.UsePathStyle = true
	}
	return &s3Bucket{
		client:  s3.New(options),
		address: address,
		root:    strings.TrimPrefix(address.Prefix+"/", "/"),
		retry:   retry,
		uplink:  newUplink(retry.silence()),
	}
}

// leaveAcceptEncodingUnsigned moves the step that sets the header to after the
// signing, because Google Cloud Storage rejects a signature that covers it.
func leaveAcceptEncodingUnsigned(stack *middleware.Stack) error {
	step, err := stack.Finalize.Remove("DisableAcceptEncodingGzip")
	if err != nil {
		return err
	}
	return stack.Finalize.Add(step, middleware.After)
}

// call makes a request about some keys until it succeeds or is not worth
// repeating. verb says what the request needs permission to do.
func (b *s3Bucket) call(ctx context.Context, verb string, keys []string, request func() error) error {
	if err := checkKeys(keys...); err != nil {
		return err
	}
	for _, key := range keys {
		if len(b.root+key) > maxKeyBytes {
			return failure(fmt.Sprintf("%s is longer than the 1,024 bytes that a bucket allows.", b.root+key),
				"Shorten the file's path or the target's prefix.")
		}
	}
	return b.explain(ctx, verb, b.retry.Retry(ctx, transient, request))
}

// Check lists one key, which is all that an artist's token may be able to do.
func (b *s3Bucket) Check(ctx context.Context) error {
	return b.call(ctx, "list", nil, func() error {
		_, err := b.client.ListObjectsV2(ctx, &s3.ListObjectsV2Input{Bucket: &b.address.Bucket, Prefix: &b.root, MaxKeys: new(int32(1))})
		return err
	})
}

func (b *s3Bucket) List(ctx context.Context, prefix string) ([]Object, error) {
	var objects []Object
	pages := s3.NewListObjectsV2Paginator(b.client,
		&s3.ListObjectsV2Input{Bucket: &b.address.Bucket, Prefix: new(b.root + prefix), EncodingType: types.EncodingTypeUrl},
		func(o *s3.ListObjectsV2PaginatorOptions) { o.StopOnDuplicateToken = true })
	for pages.HasMorePages() {
		var page *s3.ListObjectsV2Output
		err := b.call(ctx, "list", nil, func() (err error) {
			page, err = pages.NextPage(ctx)
			return err
		})
		if err != nil {
			return nil, err
		}
		for _, item := range page.Contents {
			key := aws.ToString(item.Key)
			if plain, err := url.QueryUnescape(key); err == nil && page.EncodingType == types.EncodingTypeUrl {
				key = plain
			}
			if key, ours := strings.CutPrefix(key, b.root); ours {
				objects = append(objects, b.object(key, item))
			}
		}
	}
	return objects, nil
}

var md5Shape = regexp.MustCompile(`^[0-9a-fA-F]{32}$`)

func (b *s3Bucket) object(key string, item types.Object) Object {
	o := Object{
		Key: key, Bytes: size.FileBytes(aws.ToInt64(item.Size)),
		Version: versionOf(item.ETag), Modified: aws.ToTime(item.LastModified),
	}
	if md5Shape.MatchString(string(o.Version)) && !b.kms.Load() {
		o.MD5 = strings.ToLower(string(o.Version))
	}
	return o
}

// versionOf also undoes the weakening of an ETag by a proxy that compresses.
func versionOf(etag *string) Version {
	return Version(strings.Trim(strings.TrimPrefix(aws.ToString(etag), "W/"), `"`))
}

func (b *s3Bucket) noteEncryption(how types.ServerSideEncryption) {
	if strings.HasPrefix(string(how), "aws:kms") {
		b.kms.Store(true)
	}
}

func (b *s3Bucket) Get(ctx context.Context, key string) (data []byte, version Version, err error) {
	err = b.call(ctx, "read", []string{key}, func() error {
		out, err := b.client.GetObject(ctx, &s3.GetObjectInput{Bucket: &b.address.Bucket, Key: new(b.root + key)})
		if err != nil {
			return err
		}
		defer func() { _ = out.Body.Close() }()
		b.noteEncryption(out.ServerSideEncryption)
		version = versionOf(out.ETag)
		data, err = io.ReadAll(out.Body)
		return err
	})
	return data, version, err
}

func (b *s3Bucket) Headers(ctx context.Context, key string) (headers Headers, err error) {
	err = b.call(ctx, "read", []string{key}, func() error {
		out, err := b.client.HeadObject(ctx, &s3.HeadObjectInput{Bucket: &b.address.Bucket, Key: new(b.root + key)})
		if err == nil {
			headers = Headers{ContentType: aws.ToString(out.ContentType), CacheControl: aws.ToString(out.CacheControl)}
		}
		return err
	})
	return headers, err
}
