package workspace

import (
	"crypto/rand"
	"os"
	"path"
	"slices"

	"spritekiln/budget/size"
	"spritekiln/pipeline/format"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/project"
)

// A sidecar travels with its file, whether or not it was dragged too.

// checkSidecar tells of a dropped sidecar whose file does not come with it.
func (e *examiner) checkSidecar(from, to string) {
	file := project.Resolve(format.Stem(from))
	_, err := os.Stat(file)
	dropped := slices.ContainsFunc(e.dropped, func(top string) bool {
		_, within := project.Within(file, top)
		return within
	})
	if err != nil || !dropped {
		e.skip(to, problem.Note, "it is a sidecar, and its file was not dropped", "Drop that file, and the sidecar comes with it.")
	}
}

// sidecar returns the bytes of the sidecar beside a file, and what they say once the file is
// at a project path. The bytes are nil if it has none.
func (f incoming) sidecar(to string) ([]byte, project.Sidecar, error) {
	from := project.SidecarPath(f.from)
	info, err := os.Lstat(from)
	if f.from == "" || err != nil || !project.IsSidecar(from) {
		return nil, project.Sidecar{}, nil //nolint:nilerr // Most files have none.
	}
	if !project.IsFile(info.Mode()) {
		return nil, project.Sidecar{}, problem.Refusal("", "It is a link or a folder.", "Put a plain file in its place.")
	}
	if info.Size() > int64(project.MaxSidecarBytes) {
		return nil, project.Sidecar{}, problem.TooLarge("", size.FileBytes(info.Size()), project.MaxSidecarBytes)
	}
	data, err := os.ReadFile(from)
	if err != nil {
		return nil, project.Sidecar{}, err
	}
	said, err := project.ParseSidecar(nfc(to), data)
	if err != nil {
		return nil, said, err
	}
	return data, said, nil
}

// classify says how a file will be treated, with the sidecar that comes with it.
func (f incoming) classify(settings project.Settings) project.File {
	if data, said, _ := f.sidecar(f.to); data != nil { // The copy reports a faulty one.
		settings = settings.WithSidecars(map[string]project.Sidecar{f.to: said})
	}
	return settings.Classify(nfc(f.to), "")
}

// bringSidecar gives a file that has been copied to a path the sidecar that came with it. If
// none did, it keeps that of the file that it replaced, which may be "".
func (t *tree) bringSidecar(f incoming, to, replaced string, r *Receipt) error {
	data, said, err := f.sidecar(to)
	if err != nil {
		fault := problem.From(err)[0]
		fault.Severity = problem.Warning
		fault.Path = project.SidecarPath(nfc(to))
		fault.Text = "Not copied with its file. " + fault.Text
		r.Skipped = append(r.Skipped, fault)
	}
	old := ""
	if replaced != "" && replaced != to {
		old = t.namesake(project.SidecarPath(replaced))
	}
	if data == nil && old != "" {
		data, said, _ = incoming{from: t.disk(format.Stem(old))}.sidecar(to) // A faulty one stays where it is.
	}
	if data == nil {
		return nil
	}
	for _, earlier := range []string{old, t.namesake(project.SidecarPath(to))} {
		if earlier != "" && t.isFile(earlier) {
			if err := t.discard(earlier); err != nil {
				return err
			}
		}
	}
	r.sidecars[nfc(to)] = said
	return t.add(project.SidecarPath(to), data)
}

// offerSidecar is for a file that is there already. Nobody has agreed to replace its sidecar.
func (t *tree) offerSidecar(f incoming, r *Receipt) error {
	existing := t.namesake(project.SidecarPath(f.to))
	if existing == "" {
		return t.bringSidecar(f, f.to, "", r)
	}
	data, said, _ := f.sidecar(f.to) // A faulty one has nothing to add.
	_, own, _ := incoming{from: t.disk(format.Stem(existing))}.sidecar(f.to)
	if data != nil && said.Text != own.Text {
		r.Skipped = append(r.Skipped, notCopied(nfc(existing), problem.Warning, "its file is there already, with other settings",
			"To take these instead, remove the file and add it again."))
	}
	return nil
}

// add writes a new file, under a hidden name until it is whole.
func (t *tree) add(to string, data []byte) error {
	partial := path.Join(path.Dir(to), "."+rand.Text()+".tmp")
	defer t.root.Remove(partial) //nolint:errcheck // It is gone unless something failed, and that is reported.
	err := t.root.WriteFile(partial, data, 0o666)
	if err == nil {
		err = t.trash.Rename(partial, to)
	}
	if err != nil {
		return err
	}
	t.noteAdded(to)
	return nil
}
