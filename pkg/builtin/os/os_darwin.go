package os

import (
	"encoding/binary"
	"errors"
	"os"
	"runtime"
	"slices"
	"time"

	"golang.org/x/sys/unix"

	"avril/pkg/op"
)

func load(*op.Host) (Load, error) {
	total, noTotal := unix.SysctlUint64("hw.memsize")
	pages, noPages := unix.SysctlUint32("vm.page_free_count")
	boot, noBoot := unix.SysctlTimeval("kern.boottime")
	averages, noAverages := unix.SysctlRaw("vm.loadavg")
	if err := errors.Join(noTotal, noPages, noBoot, noAverages); err != nil {
		return Load{}, err
	}
	l := Load{Total: total, Free: uint64(pages) * uint64(os.Getpagesize()), Uptime: float64(time.Now().Unix() - boot.Sec)}
	// struct loadavg is three 32-bit numbers, and at byte 16 their scale.
	scale := float64(binary.NativeEndian.Uint64(averages[16:]))
	for i := range 3 {
		l.Averages = append(l.Averages, float64(binary.NativeEndian.Uint32(averages[4*i:]))/scale)
	}
	return l, nil
}

// cpus leaves Speed and Times zero: only Mach calls give them.
func cpus(*op.Host) []CPU {
	model, _ := unix.Sysctl("machdep.cpu.brand_string")
	return slices.Repeat([]CPU{{Model: model}}, runtime.NumCPU())
}
