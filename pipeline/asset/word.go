package asset

// The authors of SSIMULACRA 2.1 matched these scores to what viewers saw.
const (
	// LooksTheSame is the score from which they could not tell two pictures apart side by side.
	LooksTheSame = 80
	// Slight is the score from which they noticed the damage only with the original
	// beside it, which a player never has.
	Slight = 70
)

// ScoreWord says how the damage at a score looks: "looks the same", "slight" or
// "visible". It is empty for 0, which stands for no score. Show the score beside it
// rounded down, so that the two agree.
func ScoreWord(score float64) string {
	switch {
	case score >= LooksTheSame:
		return "looks the same"
	case score >= Slight:
		return "slight"
	case score > 0:
		return "visible"
	}
	return ""
}
