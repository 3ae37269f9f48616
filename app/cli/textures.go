package cli

import (
	"fmt"
	"io"

	"spritekiln/budget/size"
	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/compress"
	"spritekiln/pipeline/problem"
)

// writeTextures writes the summary's rows for each GPU format.
func writeTextures(w io.Writer, summary compress.Summary) {
	for _, f := range size.GPUFormats {
		s := summary.GPU[f]
		if s == nil {
			continue
		}
		if s.Textures == 0 {
			fmt.Fprintf(w, "%s\tno textures\n", f.Name())
		} else {
			fmt.Fprintf(w, "%s\t%s, %s in memory in place of %s, %s of download in place of %s\n",
				f.Name(), size.Plural(s.Textures, "texture"), s.HeldBytes, s.DecodedBytes, s.Bytes, s.WinnerBytes)
			fmt.Fprintf(w, "\t%s; lowest score %s\n", byCount(s.Blocks), scoreText(s.MinScore))
		}
		for _, reason := range asset.Reasons {
			if keys := s.Unserved[reason]; len(keys) > 0 {
				fmt.Fprintf(w, "\tnone for %s %s: %s\n", size.Plural(len(keys), "picture"), reason.Phrase(), problem.FirstFew(keys))
			}
		}
	}
}
