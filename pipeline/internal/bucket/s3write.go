package bucket

import (
	"bytes"
	"context"
	"crypto/md5"
	"encoding/base64"
	"errors"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/s3/types"
	"github.com/aws/smithy-go"
	"github.com/aws/smithy-go/middleware"
	smithyhttp "github.com/aws/smithy-go/transport/http"
)

// maxDeletes is how many keys the S3 protocol allows in one request.
const maxDeletes = 1000

func (b *s3Bucket) Put(ctx context.Context, key string, data []byte) error {
	return b.put(ctx, key, data, s3.PutObjectInput{})
}

func (b *s3Bucket) Swap(ctx context.Context, key string, data []byte, old Version) (err error) {
	if old == "" {
		err = b.put(ctx, key, data, s3.PutObjectInput{IfNoneMatch: new("*")})
	} else {
		err = b.replace(ctx, key, data, old)
	}
	if refused, ok := errors.AsType[refusal](err); ok && refused.notImplemented {
		return errRefusesConditions
	}
	return err
}

// replace quotes the ETag, as HTTP asks. Ceph and DigitalOcean Spaces match only
// a bare one, which shows when they refuse a version that is still current.
func (b *s3Bucket) replace(ctx context.Context, key string, data []byte, old Version) error {
	if !b.bareETags.Load() {
		err := b.put(ctx, key, data, s3.PutObjectInput{IfMatch: new(`"` + string(old) + `"`)})
		if !errors.Is(err, ErrChanged) {
			return err
		}
		if err := expectVersion(ctx, b, key, old); err != nil {
			return err
		}
	}
	err := b.put(ctx, key, data, s3.PutObjectInput{IfMatch: new(string(old))})
	if err == nil {
		b.bareETags.Store(true)
	}
	return err
}

func (b *s3Bucket) put(ctx context.Context, key string, data []byte, in s3.PutObjectInput) error {
	sum := md5.Sum(data)
	headers := HeadersFor(key)
	in.Bucket = &b.address.Bucket
	in.Key = new(b.root + key)
	in.ContentMD5 = new(base64.StdEncoding.EncodeToString(sum[:]))
	in.ContentType = &headers.ContentType
	in.CacheControl = &headers.CacheControl
	send := func() error {
		in.Body = bytes.NewReader(data)
		out, err := b.client.PutObject(ctx, &in)
		if err == nil {
			b.noteEncryption(out.ServerSideEncryption)
		} else if _, code := answer(err); code == "NoSuchKey" {
			return ErrChanged
		}
		return err
	}
	// A request is signed after its wait, because a signature lasts only minutes.
	return b.call(ctx, "write to", []string{key}, func() error { return b.uplink.send(ctx, int64(len(data)), send) })
}

func (b *s3Bucket) Delete(ctx context.Context, keys []string) error {
	for batch := range slices.Chunk(keys, maxDeletes) {
		in := &s3.DeleteObjectsInput{Bucket: &b.address.Bucket, Delete: &types.Delete{Quiet: new(true)}}
		for _, key := range batch {
			in.Delete.Objects = append(in.Delete.Objects, types.ObjectIdentifier{Key: new(b.root + key)})
		}
		err := b.call(ctx, "delete from", batch, func() error {
			out, err := b.client.DeleteObjects(ctx, in, s3.WithAPIOptions(checksumWithMD5))
			if err != nil {
				return err
			}
			// Each key's failure is reported inside a 200.
			for _, failed := range out.Errors {
				if code := aws.ToString(failed.Code); code != "NoSuchKey" {
					return &smithy.GenericAPIError{Code: code, Message: aws.ToString(failed.Key) + ": " + aws.ToString(failed.Message)}
				}
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// checksumWithMD5 replaces the SDK's CRC32, which only newer stores know.
func checksumWithMD5(stack *middleware.Stack) error {
	_, err := stack.Finalize.Remove("AWSChecksum:ComputeInputPayloadChecksum")
	return errors.Join(err, smithyhttp.AddContentChecksumMiddleware(stack))
}
