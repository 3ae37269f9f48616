package workspace_test

import (
	"testing"

	"spritekiln/app/workspace"
	"spritekiln/pipeline/project"
)

func TestACheckThatASaveInterruptsEndsEvenIfThePackFails(t *testing.T) {
	s := open(t, "units/elves/a.png")
	s.settle()
	s.KeepChecking()
	write(t, s.Dir(), project.SettingsFile, []byte("effort = "))
	s.Refresh()
	s.settle()
	state := s.until("the check", func(s workspace.State) bool { return !s.Checking })
	if !state.Blocked() || state.Check.Crops.Checked != 1 {
		t.Errorf("got %+v and %v", state.Check, state.Problems)
	}
}
