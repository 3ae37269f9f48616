package preview

import (
	"testing"

	"spritekiln/pipeline/project"
	"spritekiln/pipeline/project/projecttest"
)

func TestAScopesRuleIsNotOverruledByASidecar(t *testing.T) {
	const file = "icons/ui/a.png"
	p := projecttest.New(t)
	p.Save(file, projecttest.Blot(1, 20, 20, 0))
	p.Set(project.SetSidecar(file, "lossless", false), project.SetSidecar(file, "trim", false))
	r := p.Pack()
	scopes := Scopes(r.Catalog, r.Project.Settings, file)
	for _, scope := range scopes {
		s, err := r.Project.Settings.With(scope.Keep...)
		if got := s.Treatment(file); err != nil || !got.Lossless || got.Trim {
			t.Errorf("kept for %s, it is %+v, %v", scope.Name, got, err)
		}
	}
	if len(scopes) != 2 {
		t.Errorf("there are %d scopes", len(scopes))
	}
}
