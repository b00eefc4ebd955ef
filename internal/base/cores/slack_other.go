//go:build !linux

package cores

// SlackenTimers has an effect only on Linux.
func SlackenTimers() {}
