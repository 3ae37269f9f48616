//go:build !linux

package contest

func lowerPriority() {}
