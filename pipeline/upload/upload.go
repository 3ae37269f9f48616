// Package upload is the last stage: it puts a release in a target so that a player
// always gets a whole one.
package upload

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/digest"
	"spritekiln/pipeline/fingerprint"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/target"
)

// ErrOvertaken is returned when the target changed after it was read. Read it
// again, merge again, and run again: what was uploaded stays.
var ErrOvertaken = errors.New("the target changed during the publish")

// Options says how a release is uploaded.
type Options struct {
	// DryRun makes every check and writes nothing.
	DryRun bool
	// Overwrite replaces a live release that has no record, or no settings, to merge with.
	Overwrite bool
	// Message is shown in the history.
	Message string
	// Past is what the target is to remember of each path.
	Past map[string]asset.Past
}

// Settings is the settings that a release was made with, as the team shares them.
type Settings struct {
	Version digest.Content
	TOML    []byte
}

// Run makes a release live in place of the one that was read. Whatever fails,
// the manifest names only files that are there: each is written before what
// names it, and the manifest last, on condition that nobody else has changed it.
func Run(ctx context.Context, live *target.Live, release *fingerprint.Release, settings Settings, o Options) (Receipt, error) {
	if !o.Overwrite {
		if err := live.CheckFirstSettings(ctx, settings.TOML, release.Catalog); err != nil {
			return Receipt{}, err
		}
	}
	stored := target.SettingsFile(settings.TOML)
	next := draft{catalog: release.Catalog, canOpen: opens(ctx), record: target.Record{
		Manifest: string(release.Manifest), Settings: stored.Path, SettingsVersion: settings.Version,
	}}
	for _, f := range release.Files {
		next.add(f.Wave, target.File{Path: f.Path, File: f.File, Open: func(context.Context) ([]byte, error) { return release.Open(f) }})
	}
	next.add(len(next.waves)+1, stored)
	return next.publish(ctx, live, o)
}

func opens(ctx context.Context) func(target.File) bool {
	return func(f target.File) bool {
		_, err := f.Open(ctx)
		return !errors.Is(err, fs.ErrNotExist)
	}
}

// Copy is Run for a release that another target holds.
func Copy(ctx context.Context, live *target.Live, from target.Snapshot, release target.Release, o Options) (Receipt, error) {
	r := release.Record
	next := draft{catalog: release.Catalog, record: target.Record{Manifest: r.Manifest, Settings: r.Settings, SettingsVersion: r.SettingsVersion}}
	groups := r.GroupPaths()
	files := release.Files()
	for path, f := range files {
		if slices.Contains(groups, path) {
			continue
		}
		wave := 0
		if _, isDocument := r.Documents[path]; isDocument {
			wave = 1
		}
		if wave == 1 && strings.HasPrefix(path, "indexes/") {
			wave = 2
		}
		next.add(wave, target.File{Path: path, File: f, Open: func(ctx context.Context) ([]byte, error) {
			data, err := from.Target.Download(ctx, path, f)
			if errors.Is(err, fs.ErrNotExist) {
				err = problem.Refusal(path, "The target that it is promoted from has lost it, or holds other bytes.", "Publish to that target from a machine that has its source.")
			}
			return data, err
		}})
	}
	next.canOpen = func(f target.File) bool {
		_, copied := files[f.Path]
		_, listed := from.Listing.Find(f.Path)
		return listed || !copied
	}
	return next.publish(ctx, live, o)
}

// draft is a release on its way to a target.
type draft struct {
	catalog asset.Catalog
	record  target.Record
	// waves holds the files in the order that they may be written. Those after the
	// first are documents.
	waves   [][]target.File
	canOpen func(target.File) bool
}

func (d *draft) add(wave int, f target.File) {
	for len(d.waves) <= wave {
		d.waves = append(d.waves, nil)
	}
	d.waves[wave] = append(d.waves[wave], f)
}

func (d *draft) publish(ctx context.Context, live *target.Live, o Options) (_ Receipt, err error) {
	if live.Unrecorded() && string(live.Manifest) != d.record.Manifest && !o.Overwrite {
		return Receipt{}, problem.Refusal(format.ManifestPath,
			"The target has no sound record of what its live release was made from, so publishing could drop someone's work.",
			"Publish from the machine that made that release, roll back to an earlier one, or replace it.").Offering(problem.Overwrite)
	}
	d.addRecords(o.Past)
	if live.Path != "" && maps.Equal(d.record.Documents, live.Record.Documents) && d.record.SettingsVersion == live.Record.SettingsVersion {
		d.record = live.Record
	} else {
		err = d.follow(ctx, live, o)
	}
	if err != nil {
		return Receipt{}, err
	}
	history := d.record.File()
	manifest := target.FileOf(format.ManifestPath, []byte(d.record.Manifest))
	immutable := target.ImmutableManifest([]byte(d.record.Manifest))
	d.add(len(d.waves), immutable)
	d.add(len(d.waves), history)
	t, err := newTransfer(ctx, live, d.waves, d.canOpen, o.DryRun)
	if err != nil {
		return Receipt{}, err
	}
	t.Number = d.record.Number
	t.Origin = d.record.Origin
	if history.Path == live.Path && bytes.Equal(live.Manifest, []byte(d.record.Manifest)) {
		t.Unchanged++
		err = t.send(ctx)
	} else {
		err = t.send(ctx, manifest)
		if err == nil {
			err = t.write(manifest, func() error { return d.commit(ctx, live, history) })
		}
	}
	if err == nil {
		t.finish(ctx)
	}
	if err == nil && !o.DryRun {
		t.Link = live.Target.LinkTo(immutable.Path)
	}
	return t.Receipt, err
}
