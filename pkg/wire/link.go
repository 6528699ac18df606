package wire

import (
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"syscall"

	"avril/pkg/options"
	"avril/pkg/report"
)

// noiseLimit bounds how much of a dead worker's own output is read.
const noiseLimit = 1 << 20

// Link is the runner's end of one worker. Only Wait may be called from a second goroutine.
type Link struct {
	// Pid is the worker's id, and its process group's.
	Pid int

	ring     ring
	jobs     int
	doorbell *os.File
	noise    *os.File
	unsent   []byte
	partial  []byte
}

// Spawn starts executable as a worker, in its own process group so that a terminal's
// signals reach only the runner. The caller reaps it.
func Spawn(executable string) (*Link, error) {
	l := &Link{jobs: -1}
	if err := l.start(executable); err != nil {
		l.Close()
		return nil, fmt.Errorf("starting a worker process: %w", err)
	}
	return l, nil
}

// channels is both ends of all that joins the runner to one worker.
type channels struct {
	ring, noise    *os.File
	jobs, doorbell [2]int
}

func (c *channels) open() (err error) {
	c.jobs, c.doorbell = [2]int{-1, -1}, [2]int{-1, -1}
	if c.ring, err = memoryFile("avril-events"); err != nil {
		return err
	}
	if c.noise, err = memoryFile("avril-noise"); err != nil {
		return err
	}
	jobs, err := pipe()
	if err != nil {
		return err
	}
	c.jobs = jobs
	doorbell, err := pipe()
	if err == nil {
		c.doorbell = doorbell
	}
	return err
}

func (l *Link) start(executable string) (err error) {
	var c channels
	if l.Pid, c = takeEarly(); l.Pid == 0 {
		err = c.open()
	}
	defer func() { _, _, _ = c.ring.Close(), syscall.Close(c.jobs[0]), syscall.Close(c.doorbell[1]) }()
	for _, fd := range []int{c.jobs[1], c.doorbell[0], c.doorbell[1]} {
		_ = syscall.SetNonblock(fd, true) // It cannot fail on a new pipe.
	}
	l.noise, l.jobs, l.doorbell = c.noise, c.jobs[1], os.NewFile(uintptr(c.doorbell[0]), "doorbell")
	if err != nil {
		return err
	}
	if l.ring, err = mapRing(int(c.ring.Fd())); err != nil || l.Pid != 0 {
		return err
	}
	null, err := syscall.Open(os.DevNull, syscall.O_RDONLY|syscall.O_CLOEXEC, 0)
	if err != nil {
		return err
	}
	defer func() { _ = syscall.Close(null) }()
	// os.StartProcess would first spend a clone on probing for pidfd support.
	l.Pid, err = syscall.ForkExec(executable, []string{executable, WorkerArg}, &syscall.ProcAttr{
		Env: os.Environ(),
		Files: []uintptr{
			uintptr(null), l.noise.Fd(), l.noise.Fd(),
			jobsFD: uintptr(c.jobs[0]), doorbellFD: uintptr(c.doorbell[1]), ringFD: c.ring.Fd(),
		},
		Sys: &syscall.SysProcAttr{Setpgid: true},
	})
	return err
}

// SendOptions queues the first message. Push sends it.
func (l *Link) SendOptions(o *options.Options) { l.unsent = appendMessage(l.unsent, o) }

// SendJob queues a job. Push sends it.
func (l *Link) SendJob(job *options.Job) { l.unsent = appendMessage(l.unsent, job) }

// Push sends what the pipe will take, so that a stuck worker never blocks the runner.
// The rest waits for the next call.
func (l *Link) Push() {
	if len(l.unsent) > 0 && l.jobs >= 0 {
		if n, _ := syscall.Write(l.jobs, l.unsent); n > 0 {
			l.unsent = l.unsent[n:]
		}
	}
}

// Recall takes back every job that has not started, for good, and returns how many ever did.
func (l *Link) Recall() int { return int(l.ring.begun.Or(recalled) &^ recalled) }

// Dismiss tells the worker to kill its descendants and exit, whatever it is doing.
func (l *Link) Dismiss() {
	if l.jobs >= 0 {
		_ = syscall.Close(l.jobs)
		l.jobs = -1
	}
}

// Wait blocks until the doorbell rings, and returns false once the worker is gone.
func (l *Link) Wait() bool {
	var rings [64]byte
	_, err := l.doorbell.Read(rings[:])
	return err == nil
}

// Drain passes each whole event in the ring to handle, which must not keep the pointer.
func (l *Link) Drain(handle func(*report.Event)) error {
	var err error
	if l.partial, err = l.ring.take(l.partial); err != nil {
		return err
	}
	var event report.Event
	rest := l.partial
	for len(rest) >= prefixSize {
		end := prefixSize + int(binary.LittleEndian.Uint32(rest))
		if end > len(rest) {
			break
		}
		if err := decodeEvent(rest[prefixSize:end], &event); err != nil {
			return err
		}
		rest = rest[end:]
		handle(&event)
	}
	if len(rest) < len(l.partial) {
		l.partial = append(l.partial[:0], rest...)
	}
	return nil
}

// Beats grows a few times a second, unless the worker is frozen.
func (l *Link) Beats() uint64 { return l.ring.beats.Load() }

// Noise returns the end of what the worker wrote to its own stdout and stderr.
func (l *Link) Noise() string {
	info, err := l.noise.Stat()
	if err != nil {
		return ""
	}
	text := make([]byte, min(info.Size(), noiseLimit))
	n, _ := l.noise.ReadAt(text, info.Size()-int64(len(text)))
	return string(text[:n])
}

// Close dismisses the worker and frees the link.
func (l *Link) Close() {
	l.Dismiss()
	// Each of these tolerates what a failed Spawn left unset.
	_ = errors.Join(l.doorbell.Close(), l.noise.Close(), syscall.Munmap(l.ring.mapping))
}
