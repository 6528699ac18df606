package wire

// #include "early_linux.h"
import "C"

import "os"

// takeEarly hands over, once, the worker that early_linux.c forked.
func takeEarly() (pid int, c channels) {
	early := C.avril_early
	if early.pid == 0 {
		return 0, c
	}
	C.avril_early.pid = 0
	return int(early.pid), channels{
		ring:     os.NewFile(uintptr(early.ring), "avril-events"),
		noise:    os.NewFile(uintptr(early.noise), "avril-noise"),
		jobs:     [2]int{int(early.jobs[0]), int(early.jobs[1])},
		doorbell: [2]int{int(early.doorbell[0]), int(early.doorbell[1])},
	}
}
