package target

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"

	"spritekiln/pipeline/digest"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/internal/bucket"
	"spritekiln/pipeline/problem"
)

// anyOrigin stands for a game whose site is not known. No such host can exist,
// so only a policy that allows every site allows it.
const anyOrigin = "https://game.invalid"

// edge fetches from the public URL as a game in a browser would.
type edge struct {
	root, origin string
	retry        bucket.RetryPolicy
	client       *http.Client
	// down spares the other files the wait once one has had no answer.
	down atomic.Bool
}

func newEdge(t *Target) *edge {
	c := t.Project.Settings.Target
	return &edge{
		root:   t.publicRoot(),
		origin: cmp.Or(originOf(c.GameOrigin), anyOrigin), retry: t.retry, client: t.retry.Client(),
	}
}

func originOf(address string) string {
	u, err := url.Parse(address)
	if err != nil || u.Host == "" {
		return ""
	}
	return u.Scheme + "://" + strings.ToLower(u.Host)
}

type answer struct {
	status int
	header http.Header
	body   digest.File
}

// get reads at most one byte more than the file should have.
func (e *edge) get(ctx context.Context, path string, f digest.File) (a answer, err error) {
	segments := strings.Split(path, "/")
	for i, segment := range segments {
		segments[i] = strings.ReplaceAll(url.QueryEscape(segment), "+", "%20")
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, e.root+"/"+strings.Join(segments, "/"), nil)
	if err != nil {
		return a, err
	}
	// An edge sends CORS headers, and rewrites images, only for a browser.
	request.Header.Set("Origin", e.origin)
	request.Header.Set("Accept", "image/avif,image/webp,*/*")
	err = e.retry.Retry(ctx, func(error) bool { return !e.down.Load() }, func() error {
		response, err := e.client.Do(request)
		if err != nil {
			return err
		}
		defer func() { _ = response.Body.Close() }()
		if response.StatusCode >= http.StatusInternalServerError || response.StatusCode == http.StatusTooManyRequests {
			return fmt.Errorf("it answers %s", response.Status)
		}
		a = answer{status: response.StatusCode, header: response.Header}
		a.body, err = digest.Read(io.LimitReader(response.Body, int64(f.Bytes)+1))
		return err
	})
	return a, err
}

// check returns the headers that the right file was served with, if it was.
func (e *edge) check(ctx context.Context, path string, f digest.File) (*bucket.Headers, []Finding) {
	if e.down.Load() {
		return nil, nil
	}
	a, err := e.get(ctx, path, f)
	const checkURL = "Check that the public URL leads to the folder that holds manifest.json, and that it is open to all."
	switch {
	case err != nil && e.down.Swap(true):
		return nil, nil
	case err != nil:
		return nil, []Finding{finding(Unreachable, "", fmt.Sprintf("Cannot check the public URL: %v.", err), "Check the public URL and your network.")}
	case a.status == http.StatusNotFound:
		return nil, []Finding{finding(EdgeDiffers, path, "The target has it, but the public URL answers 404.",
			"An edge remembers a 404 for about three minutes: wait, or purge it. "+checkURL)}
	case a.status != http.StatusOK:
		return nil, []Finding{finding(Unreachable, path, fmt.Sprintf("The public URL answers %d %s.", a.status, http.StatusText(a.status)), checkURL)}
	case a.body.Hash != f.Hash:
		return nil, append(e.cors(path, a.header), differs(path, a.header))
	}
	return &bucket.Headers{
		ContentType: a.header.Get("Content-Type"), CacheControl: strings.Join(a.header.Values("Cache-Control"), ", "),
	}, e.cors(path, a.header)
}

func differs(path string, header http.Header) Finding {
	want, got := format.ContentType(path), header.Get("Content-Type")
	switch {
	case path == format.ManifestPath:
		return finding(EdgeDiffers, path, "The target's copy is right, but the edge serves a stale one, so players get an earlier release.",
			"Purge it from the CDN, and leave it out of any rule that caches JSON.")
	case header.Get("Cf-Polished") != "" || strings.HasPrefix(got, "image/") && got != want:
		return finding(EdgeDiffers, path, "The target's copy is right, but the edge has rewritten it.",
			"Turn off Polish or other image optimisation for this domain, then purge the CDN.")
	default:
		return finding(EdgeDiffers, path, "The target's copy is right, but the edge serves other bytes: stale or rewritten.",
			"Purge it from the CDN. If that does not cure it, turn off image optimisation for this domain.")
	}
}

func (e *edge) cors(path string, header http.Header) []Finding {
	allowed := header.Get("Access-Control-Allow-Origin")
	if allowed == "*" || allowed == e.origin || e.origin == originOf(e.root) {
		return nil
	}
	text := "The public URL sends no CORS header for " + e.origin + ", so the game cannot read it."
	fix := "Allow GET from the game's site in the bucket's CORS policy, then purge the CDN."
	var action problem.Action
	if e.origin == anyOrigin {
		text = "The public URL sends no CORS header that lets a game on another site read it."
		fix += " If the policy names your game's site, give the target that site."
		action = problem.EditTarget
	}
	found := finding(NoCORS, path, text, fix)
	found.Action = action
	return []Finding{found}
}
