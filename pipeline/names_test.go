package pipeline_test

import (
	"spritekiln/pipeline"
	"spritekiln/pipeline/internal/teamtest"
)

type (
	art     = teamtest.Art
	options = pipeline.PublishOptions
)

const (
	archer = teamtest.Archer
	druid  = teamtest.Druid
	scout  = teamtest.Scout
	miner  = teamtest.Miner
	bridge = teamtest.Bridge
	tower  = teamtest.Tower
)
