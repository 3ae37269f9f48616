package workspace

import (
	"cmp"
	"context"
	"slices"

	"spritekiln/pipeline"
	"spritekiln/pipeline/asset"
	"spritekiln/pipeline/merge"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/project"
	"spritekiln/pipeline/target"
)

// Outlook is what a publish would do.
type Outlook struct {
	merge.Changes
	// Behind holds the files whose live version someone else has changed or rolled back.
	Behind []string
	// LeftOut holds the files that are here, and were taken out of the release.
	LeftOut   []string
	Questions []merge.Question
	// Estimated means that the target was not asked, so others' work is not counted.
	Estimated bool
}

// Pending counts the files that wait for a publish, a renamed one once. It is 0 for nil.
func (o *Outlook) Pending() int {
	if o == nil {
		return 0
	}
	return o.Len() - len(o.Renamed) + len(o.Questions)
}

// Held returns the files that a publish would not send unless it was told to, in order.
func (o *Outlook) Held() []string {
	if o == nil {
		return nil
	}
	paths := slices.Concat(o.Behind, o.LeftOut)
	for _, q := range o.Questions {
		paths = append(paths, q.Path)
	}
	slices.Sort(paths)
	return paths
}

// settles reports whether a question or a note of an earlier publish no longer applies.
func (o *Outlook) settles(p problem.Problem) bool {
	switch {
	case o.Estimated:
		return false
	case p.Action == problem.ChooseSide:
		return !slices.ContainsFunc(o.Questions, func(q merge.Question) bool { return q.Path == p.Path })
	case p.Action == problem.Fetch && p.Path == "":
		return len(o.Behind) == 0
	case p.Action == problem.Fetch:
		return !slices.Contains(o.Behind, p.Path)
	}
	return false
}

// lookAhead puts the outlook for a build in the state.
func (w *Workspace) lookAhead(round context.Context, r *pipeline.Result) {
	s := w.State()
	address, err := s.Address()
	if err != nil || s.Publishing() {
		w.show(round, func(s *State) { s.Outlook = cmp.Or(s.Outlook, &Outlook{Estimated: true}) })
		return
	}
	// A bucket is first asked at the user's word, since its keyring may prompt.
	if s.History == nil && address.IsFolder() || s.History != nil && s.History.stamps != w.stamps(address) {
		w.readHistory(round)
	}
	outlook, err := outlookOf(round, r, address, w.State().History)
	w.show(round, func(s *State) {
		s.Outlook = outlook
		standing := slices.DeleteFunc(slices.Clone(s.Reported), outlook.settles)
		s.setProblems(s.found, append(standing, problem.From(err)...))
	})
}

func outlookOf(ctx context.Context, r *pipeline.Result, address target.Address, h *History) (*Outlook, error) {
	if h == nil || h.live == nil {
		plan, err := r.Estimate(address)
		o := &Outlook{Changes: plan.Changes, Behind: plan.Behind, Questions: plan.Questions, Estimated: true}
		o.dropSkipped(r.Catalog, nil)
		return o, err
	}
	sync, err := r.Sync(ctx, h.live)
	if err != nil {
		return &Outlook{Estimated: true}, err
	}
	plan := merge.Run(sync.Input)
	o := &Outlook{Changes: plan.Changes, Questions: plan.Questions}
	for _, path := range plan.Behind {
		if sync.Input.Live[path].Version == "" || sync.Input.Here[path].Removal != nil {
			o.LeftOut = append(o.LeftOut, path)
		} else {
			o.Behind = append(o.Behind, path)
		}
	}
	o.dropSkipped(r.Catalog, sync.Input.Here)
	return o, nil
}

// dropSkipped leaves out the files that the build could not use, which no publish would send.
func (o *Outlook) dropSkipped(built asset.Catalog, here map[string]merge.Here) {
	skipped := func(path string) bool {
		source, ok := built.Source(path)
		return path != project.SettingsFile && (!ok || here != nil && !o.OnlySettings(path) && source.Version != here[path].Version)
	}
	o.Added = slices.DeleteFunc(o.Added, skipped)
	o.Renamed = slices.DeleteFunc(o.Renamed, func(r merge.Rename) bool { return skipped(r.To) })
	o.Moved = slices.DeleteFunc(o.Moved, func(r merge.Rename) bool { return r.Files == 0 && skipped(r.To) })
	o.Changed = slices.DeleteFunc(o.Changed, skipped)
}
