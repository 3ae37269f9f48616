package cli

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"math"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"spritekiln/app/keys"
	"spritekiln/app/workspace"
	"spritekiln/pipeline"
	"spritekiln/pipeline/problem"
	"spritekiln/preview/serve"
)

func (a *app) serveCommand() *cobra.Command {
	var o serve.Options
	cmd := &cobra.Command{
		Use:   "serve [DIR]",
		Short: "Serve the release on loopback, and play a mock match on it",
		Long: `Serve the release on loopback with the CDN's headers, and build it again
whenever the art changes. Point a game at it, or open the page that plays a mock
match and shows its memory and downloads. The lock and dist/ are not changed.`,
		Example: `  kiln serve art
  kiln serve art --port 8400 --allow-origin https://staging.example.com`,
	}
	cmd.Flags().IntVar(&o.Port, "port", 0, "the port to listen on (default any free one)")
	cmd.Flags().StringSliceVar(&o.Origins, "allow-origin", nil, "a `site` whose pages may read the release, as those on localhost may")
	return onProject(cmd, func(ctx context.Context, dir string) error {
		if o.Port < 0 || o.Port > math.MaxUint16 {
			return usagef("--port must be from 0 to %d", math.MaxUint16)
		}
		for i, site := range o.Origins {
			u, err := url.Parse(strings.ToLower(site))
			if err != nil || u.Scheme == "" || u.Host == "" {
				return usagef("--allow-origin takes a site such as https://staging.example.com, not %q", site)
			}
			o.Origins[i] = u.Scheme + "://" + u.Host
		}
		return a.serve(ctx, dir, o)
	})
}

func (a *app) serve(ctx context.Context, dir string, o serve.Options) error {
	r, err := pipeline.Build(ctx, dir, pipeline.Options{Preview: true, Progress: a.meter.show})
	if err != nil {
		return err
	}
	if r.Release == nil {
		return a.report(nil, r.Problems, nil)
	}
	o.Title, o.Devices = filepath.Base(r.Project.Dir), pipeline.Devices(r.Project.Settings)
	server, err := serve.Start(r.Release, o)
	if err != nil {
		return problem.Problem{
			Severity: problem.Error, Text: fmt.Sprintf("The server could not start: %v.", err), Fix: "Choose another --port.",
		}
	}
	defer server.Close()
	err = a.report(map[string]string{"url": server.URL(), "playUrl": server.PlayURL()}, r.Problems, func(w io.Writer) {
		fmt.Fprintf(w, "Release\t%s\nPlay\t%s\nPress Ctrl+C to stop.\n", server.URL(), server.PlayURL())
	})
	if err != nil {
		return err
	}
	return a.keepServing(ctx, server, r)
}

// keepServing follows the art until interrupted. A build that fails leaves the
// last good release in service.
func (a *app) keepServing(ctx context.Context, server *serve.Server, served *pipeline.Result) error {
	w, err := workspace.Open(context.WithoutCancel(ctx), served.Project.Dir, new(keys.Store))
	if err != nil {
		return err
	}
	defer w.Close()
	for told := served.Problems; ; {
		select {
		case <-ctx.Done():
			return nil
		case <-w.Changed():
		}
		state := w.State()
		if state.Activity != workspace.Idle {
			continue
		}
		r, err := pipeline.Build(ctx, w.Dir(), pipeline.Options{Preview: true})
		if ctx.Err() != nil {
			return nil
		}
		problems := slices.Concat(problemsOf(r, err), state.Reported)
		a.printProblems(slices.DeleteFunc(slices.Clone(problems), func(p problem.Problem) bool { return slices.Contains(told, p) }))
		if told = problems; err != nil || r.Release == nil {
			continue
		}
		server.SetDevices(pipeline.Devices(r.Project.Settings))
		if server.SetRelease(r.Release); !bytes.Equal(r.Release.Manifest, served.Release.Manifest) {
			fmt.Fprintln(a.stderr, "The art has changed. The new release is being served.")
		}
		served = r
	}
}

func problemsOf(r *pipeline.Result, err error) problem.List {
	if err != nil {
		return problem.From(err)
	}
	return r.Problems
}
