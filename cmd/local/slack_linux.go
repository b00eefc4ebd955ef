package main

import (
	"syscall"
	"time"
)

// slackenTimers lets the kernel end a thread's sleep a little late. While a call runs, Go's monitor thread naps for
// 20 µs at a time, and idle threads for 3; waking them so often is a fifth of a call's processor time.
func slackenTimers() {
	const slack = time.Millisecond
	// A build with cgo cannot, and only uses more.
	_, _, _ = syscall.AllThreadsSyscall(syscall.SYS_PRCTL, syscall.PR_SET_TIMERSLACK, uintptr(slack), 0)
}
