package cli

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"net"
	"net/url"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"spritekiln/app/keys"
	"spritekiln/app/workspace"
	"spritekiln/pipeline/fingerprint"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/typings"
	"spritekiln/preview/serve"
)

func (a *app) serveCommand() *cobra.Command {
	var o serve.Options
	var types string
	cmd := &cobra.Command{
		Use:   "serve [DIR]",
		Short: "Serve the release on loopback, and play a mock match on it",
		Long: `Serve the release on loopback with the CDN's headers, and build it again
whenever the art changes. Point a game at it, or open the page that plays a mock
match and shows its memory and downloads. Saved art changes in both with no
reload. The lock and dist/ are not changed.`,
		Example: `  kiln serve art
  kiln serve art --port 8400 --types game/src/art.d.ts
  kiln serve art --port 8400 --allow-origin https://staging.example.com`,
	}
	cmd.Flags().IntVar(&o.Port, "port", 0, "the port to listen on (default any free one)")
	cmd.Flags().StringSliceVar(&o.Origins, "allow-origin", nil, "a `site` whose pages may read the release, as those on localhost may")
	cmd.Flags().StringVar(&types, "types", "", "keep what kiln types writes current in this `FILE`")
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
		if cmd.Flags().Changed("types") {
			err := checkTypesFile("--types", types)
			if err != nil {
				return err
			}
		}
		return a.serve(ctx, dir, o, types)
	})
}

func (a *app) serve(ctx context.Context, dir string, o serve.Options, types string) error {
	w, err := workspace.Open(ctx, dir, new(keys.Store))
	if err != nil {
		return err
	}
	defer w.Close()
	server, err := a.startServing(ctx, w, o)
	if _, taken := errors.AsType[*net.OpError](err); taken {
		return problem.Refusal("", fmt.Sprintf("The server could not start: %v.", err), "Choose another --port.")
	}
	if err != nil {
		return err
	}
	first := w.State()
	if a.strict && first.Blocked() {
		return a.report(nil, first.Problems, nil)
	}
	err = updateTypes(types, first)
	if err != nil {
		return err
	}
	err = a.report(map[string]string{"url": server.URL(), "playUrl": server.PlayURL()}, first.Problems, func(w io.Writer) {
		fmt.Fprintf(w, "Release\t%s\nPlay\t%s\nPress Ctrl+C to stop.\n", server.URL(), server.PlayURL())
	})
	mendable := first.Blocked() && errors.Is(err, errReported)
	if err != nil && !mendable {
		return err
	}
	if served := a.tellOfBuilds(ctx, w, first, types); served != nil {
		return nil
	}
	return err // The art was never mended.
}

// updateTypes writes a good build's names to a file, if one is named.
func updateTypes(file string, s workspace.State) error {
	if file == "" || s.Result == nil || s.Blocked() {
		return nil
	}
	_, err := typings.Of(s.Result.Catalog, s.Result.Project.Settings).Write(file)
	return err
}

// startServing shows the progress of the first build while it waits for that.
func (a *app) startServing(ctx context.Context, w *workspace.Workspace, o serve.Options) (server *serve.Server, err error) {
	started := make(chan struct{})
	go func() {
		defer close(started)
		server, err = w.Serve(ctx, o)
	}()
	for {
		select {
		case <-started:
			return server, err
		case <-w.Changed():
			if p := w.State().Progress; p.Total > 0 {
				a.meter.show(p.Event)
			}
		}
	}
}

// tellOfBuilds prints what each build brings, until interrupted. One that fails leaves
// the last good release in service, which is returned.
func (a *app) tellOfBuilds(ctx context.Context, w *workspace.Workspace, first workspace.State, types string) *fingerprint.Release {
	told := first.Problems
	served := first.Release()
	for {
		select {
		case <-ctx.Done():
			return served
		case <-w.Changed():
		}
		s := w.State()
		if s.Activity != workspace.Idle {
			continue
		}
		a.printProblems(slices.DeleteFunc(slices.Clone(s.Problems), func(p problem.Problem) bool { return slices.Contains(told, p) }))
		told = s.Problems
		if r := s.Release(); r != nil && (served == nil || !bytes.Equal(r.Manifest, served.Manifest)) {
			err := updateTypes(types, s)
			if err != nil {
				a.printProblems(problem.From(err))
			}
			fmt.Fprintln(a.stderr, "The art has changed. The new release is being served.")
			served = r
		}
	}
}
