package asset

import "testing"

func TestScoreWord(t *testing.T) {
	for score, want := range map[float64]string{100: "looks the same", 80: "looks the same", 79.9: "slight", 70: "slight", 69.9: "visible", 0.01: "visible", 0: ""} {
		if got := ScoreWord(score); got != want {
			t.Errorf("ScoreWord(%g) = %q, want %q", score, got, want)
		}
	}
}
