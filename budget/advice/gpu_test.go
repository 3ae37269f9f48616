package advice_test

import (
	"image"
	"slices"
	"strings"
	"testing"

	"spritekiln/budget"
	"spritekiln/budget/advice"
	"spritekiln/budget/size"
	"spritekiln/pipeline"
	"spritekiln/pipeline/progress"
	"spritekiln/pipeline/project"
	"spritekiln/pipeline/project/projecttest"
)

var solo = budget.Match{Factions: []string{"a"}}

// scoutProject has an idle of 64 KB, and a still of 32 KB.
func scoutProject(t *testing.T) projecttest.Project {
	s := projecttest.New(t)
	s.Write("animations/a/scout/unit.json", `{"animations": {"idle": {"columns": 2, "rows": 1}}}`)
	s.Save("animations/a/scout/idle.png", projecttest.Bake(2, 1, 100, 80, projecttest.Figure(image.Rect(10, 10, 60, 70), 9)))
	return s
}

func settle(t *testing.T, r *pipeline.Result, d budget.Device, pixels int64) (estimates, figures []advice.Advice) {
	t.Helper()
	estimates = advise(t, r, solo, d)
	figures, err := advice.SizesOf(r).Settle(t.Context(), estimates, advice.Effort{Pixels: pixels})
	if err != nil {
		t.Fatal(err)
	}
	return estimates, figures
}

// checkByBuilding applies each advice to a copy of the project that has no cache.
func checkByBuilding(t *testing.T, s projecttest.Project, list []advice.Advice) {
	t.Helper()
	for _, a := range list {
		changed := copyOf(s)
		changed.Delete(project.CacheDir)
		changed.Must(a.Apply(changed.Dir))
		built := changed.Pack()
		sizes, _, err := advice.SizesOf(built).Measure(t.Context(), func(l *budget.Library) budget.Grid {
			return l.Grid(solo, []budget.Device{a.Before.Device})
		}, advice.Effort{Pixels: advice.Unlimited})
		changed.Must(err)
		got := sizes.Library.Judge(solo, a.Before.Device)
		if a.Estimated || a.Before.Held-got.Held != a.Saves || got.Text() != a.After.Text() {
			t.Errorf("%s: predicted %d and %q, got %d and %q", a.Title, a.Saves, a.After.Text(), a.Before.Held-got.Held, got.Text())
		}
	}
}

func titles(list []advice.Advice) (all []string) {
	for _, a := range list {
		all = append(all, a.Title)
	}
	return all
}

func TestGPUAdviceIsAnEstimateUntilItIsMeasuredAndKeepsItsNumber(t *testing.T) {
	s := scoutProject(t)
	phone := budget.Device{Ceiling: 20_000, GPU: size.ASTC}
	estimates, unmeasured := settle(t, s.Pack(), phone, 100)
	at := slices.IndexFunc(unmeasured, advice.Advice.OnlyGPU)
	if at < 0 || !strings.Contains(unmeasured[at].Gain(), "estimate") || !strings.HasPrefix(unmeasured[at].After.Text(), "Estimate") {
		t.Fatalf("with too little effort, got %+v", unmeasured)
	}
	_, figures := settle(t, s.Pack(), phone, advice.Unlimited)
	_, recalled := settle(t, s.Pack(), phone, 0)
	if !slices.Equal(titles(estimates), titles(figures)) || !slices.Equal(titles(estimates), titles(recalled)) || advice.Estimated(recalled) {
		t.Errorf("%q became %q, and then %+v", titles(estimates), titles(figures), recalled)
	}
	checkByBuilding(t, s, slices.DeleteFunc(recalled, func(a advice.Advice) bool { return a.Download() == "" }))

	before := s.Run(pipeline.Options{Through: progress.Compress, Preview: true})
	_, figures = settle(t, before, phone, 0)
	gpu := figures[at]
	s.Must(gpu.Apply(s.Dir))
	after, _ := s.Build("animations/a")
	cost := advice.Library(after.Catalog).Judge(solo, phone).Download - advice.Library(before.Catalog).Judge(solo, phone).Download
	if gpu.Costs != cost || !strings.Contains(gpu.Detail, "WebGL") {
		t.Errorf("the download grows by %d, and the advice is %+v", cost, gpu)
	}
}

func TestOtherAdviceIsExactWhileGPUFormatsAreOn(t *testing.T) {
	s := scoutProject(t)
	s.Set(project.Set("gpu.formats", []string{"bc7"}))
	r := s.Run(pipeline.Options{Through: progress.Compress, Preview: true})
	estimates, figures := settle(t, r, budget.Device{Ceiling: 20_000, GPU: size.BC7}, advice.Unlimited)
	if !advice.Estimated(estimates) || !strings.HasPrefix(sketch(figures), "tight") {
		t.Fatalf("got %+v", estimates)
	}
	checkByBuilding(t, s, figures[:2])
}

func TestAnEstimateThatProvesWrongIsFollowedByWhatIsEnough(t *testing.T) {
	s := scoutProject(t)
	s.Set(project.SetRule("animations", "min_psnr", 99))
	estimates, figures := settle(t, s.Pack(), budget.Device{Ceiling: 35_000, GPU: size.BC7}, advice.Unlimited)
	at := slices.IndexFunc(estimates, advice.Advice.OnlyGPU)
	if at < 0 || !estimates[at].Enough || figures[at].Saves != 0 || figures[at].Enough {
		t.Fatalf("no block keeps that floor, but %s became %s", sketch(estimates), sketch(figures))
	}
	if last := figures[len(figures)-1]; !last.Enough || !slices.Equal(titles(estimates), titles(figures[:len(figures)-1])) {
		t.Errorf("%s became %s", sketch(estimates), sketch(figures))
	}
}

func TestADeviceIsAdvisedOnlyTheFormatsThatItMayDraw(t *testing.T) {
	r := scoutProject(t).Pack()
	for format, want := range map[size.GPUFormat]string{
		"": "", size.BC7: "Also publish BC7 textures", budget.EitherGPU: "Also publish ASTC and BC7 textures",
	} {
		list := slices.DeleteFunc(advise(t, r, solo, budget.Device{Ceiling: 20_000, GPU: format}), func(a advice.Advice) bool { return !a.OnlyGPU() })
		if got := strings.Join(titles(list), ""); got != want {
			t.Errorf("%q: got %q", format, got)
		}
	}
}
