package runner

import (
	"fmt"
	"os"
	"runtime"
)

// CPUs returns how many CPUs this process can keep busy. The Go runtime has weighed the
// affinity mask and the cgroup's quota already, but it never goes below two for a quota.
func CPUs() int {
	limit, _ := os.ReadFile("/sys/fs/cgroup/cpu.max")
	var quota, period int
	if _, err := fmt.Sscan(string(limit), &quota, &period); err == nil && quota <= period {
		return 1
	}
	return runtime.GOMAXPROCS(0)
}
