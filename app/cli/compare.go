package cli

import (
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"spritekiln/budget/size"
	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/compress"
	"spritekiln/pipeline/compress/contest"
	"spritekiln/pipeline/project"
)

// comparison is the JSON of kiln compare.
type comparison struct {
	SourceBytes   size.FileBytes `json:"sourceBytes"`
	OriginalBytes size.FileBytes `json:"originalBytes"`
	Winner        string         `json:"winner"`
	// Score and Word are the winner's.
	Score float64 `json:"score"`
	Word  string  `json:"word"`
	// KeptExact says why only an exact encode may win, if that is so.
	KeptExact string `json:"keptExact,omitempty"`
	Encoder   string `json:"encoder"`
	// MemoryBytes is the same for the original and every candidate.
	MemoryBytes size.DecodedBytes `json:"memoryBytes"`
	Candidates  []candidate       `json:"candidates"`
	GPU         []comparedTexture `json:"gpu,omitempty"`
}

type candidate struct {
	contest.Candidate
	Label    string `json:"label"`
	Word     string `json:"word"`
	Eligible bool   `json:"eligible"`
	// Reason says why it is not eligible.
	Reason string `json:"reason,omitempty"`
}

func (a *app) compareCommand() *cobra.Command {
	defaults, efforts := project.Defaults(), []string{"fast", "normal", "best"}
	o := contest.Options{AVIFQuality: defaults.Compress.AVIFQuality, WebPQuality: defaults.Compress.WebPQuality}
	var out string
	var gpuNames []string
	cmd := &cobra.Command{
		Use:   "compare FILE",
		Short: "Show the four encodes of one image, and its GPU textures",
		Long: `Encode one image four ways, as a build with no rules would, and show each encode's
size, score and error. A score of 80 or more looks the same, and damage is slight
from 70 and visible below. Errors are in levels out of 255.

With --gpu, also show the texture that [gpu] formats would publish beside the winner,
or why it would publish none.`,
		Example: `  kiln compare artwork/bridge.png
  kiln compare artwork/bridge.png --gpu astc,bc7
  kiln compare blend/height.png --alpha-data --out encodes`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if !slices.Contains(efforts, o.Effort) {
				return usagef("--effort is %q, and must be fast, normal or best", o.Effort)
			}
			formats, err := gpuFormatsNamed(gpuNames)
			if err != nil {
				return err
			}
			c, problems, err := compress.CompareFile(cmd.Context(), args[0], o)
			if err != nil {
				return err
			}
			result := comparisonOf(c)
			result.GPU, err = compareTextures(cmd.Context(), c, formats)
			if err == nil && out != "" {
				err = result.keep(out, args[0])
			}
			if err != nil {
				return err
			}
			return a.report(result, problems, result.write)
		},
	}
	cmd.Flags().BoolVar(&o.Data, "alpha-data", false, "the alpha channel is data, such as height")
	cmd.Flags().StringVar(&out, "out", "", "keep the encodes in this `DIR`")
	cmd.Flags().StringVar(&o.Effort, "effort", defaults.Effort, "how hard the encoders try: fast, normal or best")
	cmd.Flags().StringSliceVar(&gpuNames, "gpu", nil, "also show GPU textures in these `FORMATS`: astc, bc7 or both")
	_ = cmd.RegisterFlagCompletionFunc("gpu", cobra.FixedCompletions([]string{"astc", "bc7", "astc,bc7"}, cobra.ShellCompDirectiveNoFileComp))
	_ = cmd.MarkFlagDirname("out")
	_ = cmd.RegisterFlagCompletionFunc("effort", cobra.FixedCompletions(efforts, cobra.ShellCompDirectiveNoFileComp))
	return cmd
}

func comparisonOf(c compress.Comparison) comparison {
	result := comparison{
		SourceBytes: c.SourceBytes, OriginalBytes: size.FileBytes(len(c.Original)), Winner: "original", Score: contest.MaxScore,
		KeptExact: c.Exactness.Sentence(), Encoder: contest.CurrentEncoder().String(), MemoryBytes: c.Memory,
	}
	for i, encode := range c.Candidates {
		result.Candidates = append(result.Candidates, candidate{encode, encode.Label(), encode.Word(), c.Out[i] == "", c.Out[i]})
	}
	if c.Winner >= 0 {
		result.Winner = c.Candidates[c.Winner].Name
		result.Score = c.Candidates[c.Winner].Score
	}
	result.Word = asset.ScoreWord(result.Score)
	return result
}

// keep writes every file to dir, and each texture again as a PNG of what a GPU draws.
func (c comparison) keep(dir, source string) error {
	files := map[string][]byte{}
	for _, e := range c.Candidates {
		if e.Failure == "" {
			files[e.Name+"."+e.Format] = e.Data
		}
	}
	for _, t := range c.GPU {
		if err := t.addFiles(files); err != nil {
			return err
		}
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	compared, err := os.Stat(source)
	if err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		path := filepath.Join(dir, name)
		if there, err := os.Stat(path); err == nil && os.SameFile(there, compared) {
			return usagef("--out would overwrite %s, which is the image being compared", source)
		}
		if err := os.WriteFile(path, files[name], 0o666); err != nil {
			return err
		}
	}
	return nil
}

// scoreText rounds down, so that a score agrees with its word.
func scoreText(score float64) string {
	return fmt.Sprintf("%d (%s)", int(score), asset.ScoreWord(score))
}

func (c comparison) write(w io.Writer) {
	saving := func(bytes size.FileBytes) string { return fmt.Sprintf("%d%%", 100*(c.SourceBytes-bytes)/c.SourceBytes) }
	fmt.Fprintln(w, "Encode\tBytes\tSaving\tScore\tColour\tAlpha max\tmean\tRMS\tMemory\t")
	fmt.Fprintf(w, "Your file\t%s\t\t\t\t\t\t\t\t\n", size.Count(c.SourceBytes))
	if c.Winner == "original" {
		fmt.Fprintf(w, "Original\t%s\t%s\t\t\t\t\t\t%s\twinner\n", size.Count(c.OriginalBytes), saving(c.OriginalBytes), c.MemoryBytes)
	}
	for _, e := range c.Candidates {
		if e.Failure != "" {
			fmt.Fprintf(w, "%s\t\t\t\t\t\t\t\t\tout\n", e.Label)
			continue
		}
		colour := fmt.Sprintf("%.1f dB", e.PSNR)
		if e.Exact {
			colour = "exact"
		}
		verdict := ""
		if e.Name == c.Winner {
			verdict = "winner"
		} else if !e.Eligible {
			verdict = "out"
		}
		fmt.Fprintf(w, "%s\t%s\t%s\t%s\t%s\t%.0f\t%.2f\t%.2f\t%s\t%s\n", e.Label, size.Count(e.Bytes),
			saving(e.Bytes), scoreText(e.Score), colour, e.Alpha.Max, e.Alpha.Mean, e.Alpha.RMS, c.MemoryBytes, verdict)
	}
	fmt.Fprintln(w)
	if c.KeptExact != "" {
		fmt.Fprintln(w, c.KeptExact, "A rule with lossless = false lets it go.")
	}
	for _, e := range c.Candidates {
		if !e.Eligible {
			fmt.Fprintf(w, "%s is out. %s\n", e.Label, e.Reason)
		}
	}
	fmt.Fprintf(w, "The AVIF encoder is %s.\n", c.Encoder)
	writeComparedTextures(w, c.GPU)
}
