package workspace

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"spritekiln/app/keys"
	"spritekiln/pipeline/problem"
	"spritekiln/pipeline/project"
	"spritekiln/pipeline/target"
)

// Target returns the target that is published to.
func (s State) Target() project.Target {
	t, _ := s.Project.Settings.TargetNamed(s.TargetName)
	return t
}

// Address returns where that target is.
func (s State) Address() (target.Address, error) { return target.AddressOf(s.Project.Dir, s.Target()) }

// ChosenName returns that target's name, or "" if it is the [target] table itself.
func (s State) ChosenName() string { return s.Project.Settings.TargetName(s.TargetName) }

// TargetNames returns every target's name. The [target] table comes first as "", unless
// it only names another.
func (s State) TargetNames() []string {
	names := s.Project.Settings.TargetNames()
	if s.Project.Settings.TargetName("") == "" {
		names = slices.Insert(names, 0, "")
	}
	return names
}

func (w *Workspace) remote() target.Remote { return w.remoteOf(w.State().Target()) }

func (w *Workspace) remoteOf(t project.Target) target.Remote {
	return target.Remote{Target: &t, Keys: w.keys.Keys}
}

// ChooseTarget says where to publish until the project is closed. The settings, which
// the team shares, do not change. It does nothing during a publish.
func (w *Workspace) ChooseTarget(name string) {
	w.update(func(s *State) {
		if !s.Publishing() {
			w.retarget(s, s.Project, name)
			w.nextRound(s)
		}
	})
}

// reread returns a project that has just been opened, with the sidecars that the last build found.
func (s State) reread(p *project.Project) *project.Project {
	return &project.Project{Dir: p.Dir, Settings: p.Settings.WithSidecarsOf(s.Project.Settings)}
}

// retarget takes on settings and the name of a target, and forgets what was known of
// another target. A name that the settings lack stands for their default.
func (w *Workspace) retarget(s *State, p *project.Project, name string) {
	before := s.Target()
	s.Project = p
	s.TargetName = ""
	if name != "" {
		s.TargetName = p.Settings.TargetName(name)
	}
	if s.Target() == before {
		return
	}
	w.forgetHistory(s)
	s.Outlook = nil
	if !s.Publishing() {
		s.dismissPublication()
	}
}

// TestConnection tries a target that may not have been saved. Without keys, it
// uses those that are kept.
func (w *Workspace) TestConnection(ctx context.Context, t project.Target, typed target.Keys) error {
	remote := w.remoteOf(t)
	if typed != (target.Keys{}) {
		remote.Keys = func(target.Address) (target.Keys, error) { return typed, nil }
	}
	return target.TestConnection(ctx, w.dir, remote)
}

// TargetEdit adds a target to the settings, or changes one.
type TargetEdit struct {
	// New adds one. Otherwise Was is the name of the one to change.
	New bool
	Was string
	// Name is "" for the [target] table itself.
	Name   string
	Target project.Target
	// Default makes a named target the one that is used when none is chosen.
	Default bool
	// Keys go to the keyring, if there are any.
	Keys target.Keys
}

// CheckName says why the edit's name will not do among some settings, if it will not.
func (e TargetEdit) CheckName(s project.Settings) error {
	renamed := e.New || !strings.EqualFold(e.Name, e.Was)
	switch {
	case !renamed:
		return nil
	case e.Name == "":
		return problem.Refusal("", "Give it a name, such as staging or production.", "")
	case s.TargetName(e.Name) != "":
		return problem.Refusal("", "There is already a target called "+s.TargetName(e.Name)+".", "Choose another name.")
	// The [target] table would be read as naming it.
	case strings.EqualFold(e.Name, strings.TrimSpace(s.Target.To)) && (e.New || e.Was != ""):
		return problem.Refusal("", "That is the name of the default target's folder.", "Choose another name.")
	}
	return project.CheckTargetName(e.Name)
}

func (e TargetEdit) changes(s project.Settings) (changes []project.Change) {
	if !e.New && e.Was != "" && e.Was != e.Name {
		changes = append(changes, project.RemoveTarget(e.Was))
	}
	changes = append(changes, project.SetTarget(e.Name, e.Target)...)
	wasDefault := !e.New && e.Was == s.TargetName("")
	if e.Name != "" && (e.Default || wasDefault) {
		changes = append(changes, project.SetTarget("", project.Target{To: e.Name})...)
	}
	return changes
}

// SaveTarget writes a target to the settings, and chooses it. place says whether the
// keyring took any keys.
func (w *Workspace) SaveTarget(e TargetEdit) (step *Step, place keys.Place, err error) {
	p, err := project.Open(w.dir)
	if err != nil {
		return nil, "", err
	}
	address, err := target.AddressOf(w.dir, e.Target)
	err = cmp.Or(e.CheckName(p.Settings), err)
	if err == nil && !address.IsFolder() && e.Keys != (target.Keys{}) {
		place, err = w.keys.Save(address, e.Keys)
	}
	if err == nil {
		step, err = w.Edit("Saved the target.", e.changes(p.Settings)...)
	}
	if err == nil {
		p, err = project.Open(w.dir)
	}
	if err != nil {
		return step, place, err
	}
	w.update(func(s *State) {
		w.retarget(s, s.reread(p), e.Name)
		w.forgetHistory(s)
		if place != "" {
			s.dismiss(slices.DeleteFunc(slices.Clone(s.Reported), func(p problem.Problem) bool { return p.Action != problem.SetKeys }))
		}
		if !s.Publishing() {
			s.dismissPublication()
		}
		w.restart(s)
	})
	return step, place, nil
}

// ForgetKeys removes the target's keys from this computer.
func (w *Workspace) ForgetKeys() error {
	address, err := w.State().Address()
	if err != nil {
		return err
	}
	defer w.update(w.forgetHistory)
	return w.keys.Forget(address)
}
