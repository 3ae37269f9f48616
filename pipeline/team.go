package pipeline

import (
	"context"
	"maps"
	"slices"

	"spritekiln/pipeline/compress"
	"spritekiln/pipeline/digest"
	"spritekiln/pipeline/lock"
	"spritekiln/pipeline/pack"
	"spritekiln/pipeline/project"
	"spritekiln/pipeline/upload"
)

// team is this machine's work beside what everyone has published.
type team struct {
	*connection
	// locked is the lock as it is on disk.
	locked  lock.Entries
	live    *upload.Live
	sources project.Sources
}

// meet reads the lock and the target, so that either fails before any encoding.
func (c *connection) meet(ctx context.Context) (t *team, err error) {
	t = &team{connection: c}
	if t.locked, err = lock.Read(c.project.Dir); err != nil {
		return nil, err
	}
	if t.live, err = c.target.Read(ctx); err != nil {
		return nil, err
	}
	t.sources, err = c.project.Scan(ctx)
	return t, err
}

// merge sets some entries of ours against the live ones.
func (t *team) merge(ours lock.Entries) lock.Merge {
	here := make(map[string]lock.Kind, len(t.sources.Files))
	for _, f := range t.sources.Files {
		here[f.Path] = f.Kind
	}
	return lock.Merge{Ours: ours, Live: t.live.Entries, Here: here, Undone: t.live.Undone, Seen: t.seen}
}

// seen reports whether a local file has ever been the version that is now live.
func (t *team) seen(key string) bool {
	f, here := t.sources.Find(key)
	return here && pack.Seen(t.store, f, t.live.Entries[key].Source)
}

// build is a build on what the team has done. It also returns its entries as
// they are to be merged. With goBack it takes in even files that are out of date.
func (t *team) build(ctx context.Context, o Options, goBack bool) (*Result, lock.Entries, error) {
	base := t.merge(t.locked).Base()
	for key, e := range base.Entries {
		if goBack && t.outdated(key, e) {
			e.After = nil // The merge gives it the live entry's ancestors again.
			base.Entries[key] = e
		}
	}
	r, err := t.buildOn(ctx, base.Entries, o)
	if err != nil {
		return nil, nil, err
	}
	return r, base.Own(r.Entries), nil
}

func (t *team) buildOn(ctx context.Context, base lock.Entries, o Options) (*Result, error) {
	t.copies = copies(t.project, base)
	finished, err := t.live.Finished(ctx)
	if err == nil {
		err = t.fetchSheets(ctx, base)
	}
	if err != nil {
		return nil, err
	}
	r := &Result{Project: t.project, Locked: base, store: t.store}
	err = r.build(ctx, t.known(finished), o)
	r.Locked, t.sources = t.locked, r.Sources
	return r, err
}

// known finds a finished entry whose files are all to be had, so that what the
// target has lost is made again.
func (t *team) known(finished []lock.Entries) compress.Known {
	return func(key string, from digest.Recipe) (lock.Entry, bool) {
		order := append(slices.Clip(finished), t.locked)
		if mine, live := t.locked[key], t.live.Entries[key]; !mine.Published() && mine.Live == live.Rev && mine.From == live.From {
			order = slices.Insert(order, 0, t.locked) // It was encoded again on purpose.
		}
		for _, entries := range order {
			if e, ok := entries.Current(key); ok && e.From == from && t.canSend(key, e) {
				return e, true
			}
		}
		return lock.Entry{}, false
	}
}

// canSend reports whether an entry is finished, with each of its files in the
// target or on this machine.
func (t *team) canSend(key string, e lock.Entry) bool {
	for path, f := range e.Outputs(key) {
		if !t.live.Has(path, f) && !t.store.Has(f) {
			return false
		}
	}
	return !e.Encoded() || !slices.ContainsFunc(e.Pictures(), func(p lock.Picture) bool { return p.Winner == "" })
}

// fetchSheets downloads the sheets of each atlas that has local sprites, unless
// all that is on them is here as it was. The rest are carried over from them.
func (t *team) fetchSheets(ctx context.Context, base lock.Entries) error {
	packed := map[string]bool{}
	for _, f := range t.sources.Files {
		packed[f.Group] = packed[f.Group] || f.Kind == lock.Sprite
	}
	wanted := map[string]digest.File{}
	for key, sprites := range base.BySheet() {
		sheet, ok := base.Current(key)
		if ok && packed[sheet.Group(key)] && slices.ContainsFunc(sprites, func(key string) bool { return t.lacks(key, base[key]) }) {
			wanted[sheet.Path(key, "png")] = sheet.Files["png"]
		}
	}
	maps.DeleteFunc(wanted, func(path string, f digest.File) bool { return !t.live.Has(path, f) || t.store.Has(f) })
	return t.live.Download(ctx, wanted, func(data []byte) error {
		_, err := t.store.Put(data)
		return err
	})
}

// lacks reports whether an entry's source is absent, or here in an earlier version.
func (t *team) lacks(key string, e lock.Entry) bool {
	_, here := t.sources.Find(key)
	return !here || t.outdated(key, e)
}

func (t *team) outdated(key string, e lock.Entry) bool {
	f, here := t.sources.Find(key)
	if !here || len(e.After) == 0 {
		return false
	}
	version, err := pack.Version(t.store, f)
	return err == nil && version != e.Source && e.Replaced(version)
}
