package cli

import (
	"github.com/spf13/cobra"

	"spritekiln/budget/advice"
)

func (q *diffQuery) addMatchFlags(cmd *cobra.Command) (read func() error) {
	m, flags := &q.budget.match, cmd.Flags()
	flags.StringSliceVar(&m.Factions, "match", nil, "the factions that play, as `A,B`")
	flags.StringSliceVar(&m.Angles, "angles", nil, "the camera angles in use, as `A,B` (default: all)")
	flags.StringArrayVar(&q.budget.deviceNames, "device", nil, "a preset or a device in the settings, by `NAME`; may be repeated")
	return func() error {
		m.Factions, m.Angles = advice.Names(m.Factions), advice.Names(m.Angles)
		return nil
	}
}
