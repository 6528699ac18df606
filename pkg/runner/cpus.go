package runner

import (
	"fmt"
	"os"
	"runtime"
)

// CPUs returns how many CPUs this process can keep busy. The Go runtime has weighed the
// affinity mask and the cgroup's quota already, but it never goes below two for a quota.
func CPUs() int {
	// Version 2 of cgroups has quota and period in one file, and version 1 in two.
	var limit []byte
	for _, name := range []string{"cpu.max", "cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us"} {
		text, _ := os.ReadFile("/sys/fs/cgroup/" + name)
		limit = append(limit, text...)
	}
	var quota, period int
	if _, err := fmt.Sscan(string(limit), &quota, &period); err == nil && quota > 0 && quota <= period {
		return 1
	}
	return runtime.GOMAXPROCS(0)
}
