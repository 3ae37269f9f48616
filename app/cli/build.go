package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"spritekiln/budget/size"
	"spritekiln/pipeline"
	"spritekiln/pipeline/compress"
	"spritekiln/pipeline/compress/contest"
	"spritekiln/pipeline/progress"
	"spritekiln/pipeline/project"
)

func (a *app) packCommand() *cobra.Command {
	return a.stageCommand(progress.Pack, &cobra.Command{
		Use:   "pack [DIR]",
		Short: "Pack the sprites into atlas sheets",
		Long:  "Pack the sprites into atlas sheets, in the cache. A sprite that changed keeps its\nsheet while it fits there.",
		Example: `  kiln pack art
  kiln pack art --repack`,
	})
}

func (a *app) compressCommand() *cobra.Command {
	return a.stageCommand(progress.Compress, &cobra.Command{
		Use:     "compress [DIR]",
		Short:   "Pack, then encode each image four ways",
		Long:    "Pack, then encode each sheet and loose image four ways, in the cache. The\nsmallest encode that the rules allow wins.",
		Example: "  kiln compress art --json",
	})
}

func (a *app) fingerprintCommand() *cobra.Command {
	return a.stageCommand(progress.Fingerprint, &cobra.Command{
		Use:     "fingerprint [DIR]",
		Short:   "Pack, compress, then give every file a hashed name",
		Long:    "Run the stages up to fingerprinting. This is the same as kiln build.",
		Example: "  kiln fingerprint art",
	})
}

func (a *app) buildCommand() *cobra.Command {
	return a.stageCommand(progress.Fingerprint, &cobra.Command{
		Use:   "build [DIR]",
		Short: "Do everything but upload, and fill dist/",
		Long: `Pack, compress and fingerprint. The release goes in dist/, and its record in
spritekiln.lock. If an image cannot be read the rest is still built and cached,
but dist/ and the lock stay as they were.`,
		Example: `  kiln build art
  kiln build art --strict --json`,
	})
}

func (a *app) stageCommand(through progress.Stage, cmd *cobra.Command) *cobra.Command {
	o := pipeline.Options{Through: through, Progress: a.meter.show}
	cmd.Flags().BoolVar(&o.Repack, "repack", false, "lay every atlas out afresh")
	cmd.Flags().BoolVar(&o.AllowRemovals, "allow-removals", false, "let published sprites that are not on this machine go")
	if through != progress.Pack {
		cmd.Flags().BoolVar(&o.Reencode, "reencode", false, "encode even what is cached or published")
	}
	return onProject(cmd, func(ctx context.Context, dir string) error {
		r, err := pipeline.Build(ctx, dir, o)
		if err != nil {
			return err
		}
		return a.report(r.Summary, r.Problems, func(w io.Writer) {
			writeSummary(w, r.Summary, through)
			if r.Release != nil {
				fmt.Fprintf(w, "Release\t%s\n", r.Project.Path(project.DistDir))
			} else if through == progress.Fingerprint {
				fmt.Fprintln(w, "Release\tleft as it was, because of the errors")
			}
		})
	})
}

// writeLowestScore writes nothing for a release whose lossy winners were never scored.
func writeLowestScore(w io.Writer, score float64) {
	if score < contest.MaxScore {
		fmt.Fprintf(w, "Lowest score\t%s\n", scoreText(score))
	}
}

// writeSummary writes a row of two columns for each thing that the stages made.
func writeSummary(w io.Writer, s compress.Summary, through progress.Stage) {
	fmt.Fprintf(w, "Packed\t%s on %s, %s in memory\n", size.Plural(s.Sprites, "sprite"), size.Plural(s.Sheets, "sheet"), s.SheetDecodedBytes)
	if through == progress.Pack || s.Images == 0 {
		return
	}
	fmt.Fprintf(w, "Compressed\t%s, from %s of your files to %s of download\n", size.Plural(s.Images, "image"), s.SourceBytes, s.WinnerBytes)
	if len(s.Winners) > 0 {
		fmt.Fprintf(w, "Winners\t%s\n", byCount(s.Winners))
	}
	if s.MeanPSNR > 0 {
		writeLowestScore(w, s.MinScore)
		fmt.Fprintf(w, "Lossy ones\tmean PSNR %.1f dB, alpha off by at most %.0f of 255\n", s.MeanPSNR, s.MaxAlphaError)
	}
	writeTextures(w, s)
	encoded := size.Plural(s.Encoded, "image")
	if len(s.GPU) > 0 {
		encoded += " and " + size.Plural(s.EncodedTextures, "texture")
	}
	fmt.Fprintf(w, "Encoded\t%s in this run; the AVIF encoder is %s\n", encoded, s.Encoder)
}

// byCount lists some names after their counts, the commonest first.
func byCount(counts map[string]int) string {
	names := slices.SortedFunc(maps.Keys(counts), func(a, b string) int {
		return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b))
	})
	for i, name := range names {
		names[i] = size.Count(counts[name]) + " " + name
	}
	return strings.Join(names, ", ")
}
