package cores

import (
	"syscall"
	"time"
)

// SlackenTimers lets the kernel end a thread's sleep a little late. While a call runs, Go's monitor thread naps for
// 20 µs at a time and an idle thread for 3, and waking them so often takes over a tenth of the call's processor time.
func SlackenTimers() {
	const slack = 500 * time.Microsecond
	// A start would be slower for it, since its two cores wait on each other.
	const afterStart = 150 * time.Millisecond
	time.AfterFunc(afterStart, func() {
		// A build with cgo is refused, and runs as it did.
		_, _, _ = syscall.AllThreadsSyscall(syscall.SYS_PRCTL, syscall.PR_SET_TIMERSLACK, uintptr(slack), 0)
	})
}
