package child

import "syscall"

// dieWithParent has no counterpart on macOS.
func dieWithParent(*syscall.SysProcAttr) {}

func newPipe() (ends [2]int, err error) {
	err = syscall.Pipe(ends[:])
	return closedOnExec(ends, err)
}

func newSocketPair() ([2]int, error) {
	return closedOnExec(syscall.Socketpair(syscall.AF_UNIX, syscall.SOCK_STREAM, 0))
}

// closedOnExec is in time, because the thread that makes pipes is the one that forks.
func closedOnExec(ends [2]int, err error) ([2]int, error) {
	if err == nil {
		syscall.CloseOnExec(ends[0])
		syscall.CloseOnExec(ends[1])
	}
	return ends, err
}
