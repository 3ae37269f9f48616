//go:build !linux

package contest

func yield() {}
