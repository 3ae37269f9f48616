package score

// The metric's authors matched these scores to what viewers saw.
const (
	// From 80, viewers could not tell the two pictures apart side by side.
	looksTheSame = 80
	// From 70, they noticed the damage only with the original beside it, which
	// a player never has.
	slight = 70
)

// Word says how the damage at a score looks: "looks the same", "slight" or
// "visible". Show the score beside it rounded down, so that the two agree.
func Word(score float64) string {
	switch {
	case score >= looksTheSame:
		return "looks the same"
	case score >= slight:
		return "slight"
	default:
		return "visible"
	}
}
