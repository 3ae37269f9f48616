package pack

import (
	"bytes"
	"context"
	"fmt"
	"path"
	"strings"

	"spritekiln/budget/size"
	"spritekiln/pipeline/digest"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/internal/parallel"
	"spritekiln/pipeline/lock"
	"spritekiln/pipeline/problem"
)

// safeTexture is the longest side that every phone can hold as a texture.
const safeTexture = 4096

// packLoose records the files that are published as they are.
func (g *group) packLoose(ctx context.Context, sources []source) error {
	sources = ofKind(sources, lock.Image, lock.Media)
	return parallel.Each(ctx, len(sources), func(i int) error {
		s := sources[i]
		if s.Kind == lock.Media {
			return g.collect(g.putMedia(s))
		}
		f, err := g.measure(ctx, s, s.question(), nil)
		if err == nil {
			g.checkTexture(s.Path, f.Size, "Scale it down, or cut it into parts.")
			g.putForContest(s.Path, lock.Entry{Kind: lock.Image, Picture: f.picture(), Source: s.content.Hash}, g.task(s.Treatment), s.content.Hash)
		}
		return g.collect(err)
	})
}

func (g *group) checkTexture(key string, s format.Size, fix string) {
	if max(s.W, s.H) > safeTexture {
		g.report(problem.Warning, key, fmt.Sprintf("It is %s × %s px, and some phones cannot hold a texture over %d px a side.",
			size.Count(s.W), size.Count(s.H), safeTexture), fix)
	}
}

func (g *group) putMedia(s source) error {
	defer g.meter.Step(s.Path, 1)
	const longestPointer = 1024
	if s.content.Bytes < longestPointer {
		data, err := s.read()
		if err != nil {
			return err
		}
		if bytes.HasPrefix(data, []byte("version https://git-lfs")) {
			return problem.Problem{Path: s.Path, Text: "It is a Git LFS pointer, not the file itself.", Fix: "Run git lfs pull."}
		}
	}
	ext := strings.ToLower(path.Ext(s.Path))[1:]
	g.put(s.Path, lock.Entry{
		Kind: lock.Media, Picture: original(format.Size{}, ext, s.content),
		Source: s.content.Hash, From: digest.Recipe(s.content.Hash),
	})
	return nil
}
