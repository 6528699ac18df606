package os

import (
	"fmt"
	"os"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"

	"avril/pkg/op"
)

// valuesOf lists the values of a key in one of /proc's "key: value" files.
func valuesOf(file, key string) (values []string) {
	text, _ := os.ReadFile(file) // a sandbox may hide it
	for line := range strings.Lines(string(text)) {
		if name, value, _ := strings.Cut(line, ":"); strings.TrimSpace(name) == key {
			values = append(values, strings.TrimSpace(value))
		}
	}
	return values
}

func load(*op.Host) (Load, error) {
	var info unix.Sysinfo_t
	err := unix.Sysinfo(&info)
	l := Load{Total: info.Totalram * uint64(info.Unit), Free: info.Freeram * uint64(info.Unit), Uptime: float64(info.Uptime)}
	for _, average := range info.Loads {
		l.Averages = append(l.Averages, float64(average)/(1<<16))
	}
	// Unlike Freeram, this counts the page cache as free.
	for _, available := range valuesOf("/proc/meminfo", "MemAvailable") {
		kb, _ := strconv.ParseUint(strings.TrimSuffix(available, " kB"), 10, 64)
		l.Free = kb << 10
	}
	return l, err
}

func cpus(*op.Host) []CPU {
	const millisecondsPerTick = 10
	models, speeds := valuesOf("/proc/cpuinfo", "model name"), valuesOf("/proc/cpuinfo", "cpu MHz")
	stat, _ := os.ReadFile("/proc/stat")
	var found []CPU
	for line := range strings.Lines(string(stat)) {
		cpu := CPU{Model: "unknown"}
		var index, waiting uint64
		t := &cpu.Times
		_, err := fmt.Sscanf(line, "cpu%d %d %d %d %d %d %d", &index, &t.User, &t.Nice, &t.Sys, &t.Idle, &waiting, &t.Irq)
		if err != nil || strings.HasPrefix(line, "cpu ") {
			continue
		}
		for _, ticks := range []*uint64{&t.User, &t.Nice, &t.Sys, &t.Idle, &t.Irq} {
			*ticks *= millisecondsPerTick
		}
		if i := len(found); i < min(len(models), len(speeds)) {
			megahertz, _ := strconv.ParseFloat(speeds[i], 64)
			cpu.Model, cpu.Speed = models[i], int(megahertz)
		}
		found = append(found, cpu)
	}
	return found
}
