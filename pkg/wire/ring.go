// Package wire is the protocol between the runner and a worker process, for both sides.
//
// The runner sends one options.Options and then options.Jobs down a pipe, and closes it
// to dismiss the worker. The worker writes report.Events to a ring in shared memory, so
// an event costs no system call and survives a crash. A second pipe is the doorbell: a
// byte asks the runner to look before its next tick, and EOF says that the worker died.
package wire

import (
	"sync/atomic"
	"syscall"
	"unsafe"
)

// The descriptors that a worker inherits.
const (
	jobsFD = 3 + iota
	doorbellFD
	ringFD
)

const (
	headerSize = 256
	// ringSize is small because each page costs a fault in both processes.
	ringSize = 256 << 10
)

// header holds counters that only grow, each on its own cache line.
type header struct {
	written atomic.Uint64
	_       [56]byte
	read    atomic.Uint64
	_       [56]byte
	beats   atomic.Uint64
	// begun counts FileStarts. Once the runner has set its recalled bit, it stays as it is.
	begun atomic.Uint64
}

const recalled = 1 << 63

// ring is a byte stream with one writer and one reader.
type ring struct {
	*header
	mapping, data []byte
}

func mapRing(fd int) (ring, error) {
	// Both sides size it, since either may be first.
	if err := syscall.Ftruncate(fd, headerSize+ringSize); err != nil {
		return ring{}, err
	}
	mapping, err := syscall.Mmap(fd, 0, headerSize+ringSize, syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_SHARED)
	if err != nil {
		return ring{}, err
	}
	return ring{header: (*header)(unsafe.Pointer(&mapping[0])), mapping: mapping, data: mapping[headerSize:]}, nil
}

// put writes as much of b as fits. It returns that count, and how full the ring then is.
func (r ring) put(b []byte) (n, used int) {
	written := r.written.Load()
	used = int(written - r.read.Load())
	n = min(len(b), ringSize-used)
	first := copy(r.data[written%ringSize:], b[:n])
	copy(r.data, b[first:n])
	r.written.Store(written + uint64(n))
	return n, used + n
}

// take moves all that was written to the end of b.
func (r ring) take(b []byte) ([]byte, error) {
	read := r.read.Load()
	n, at := r.written.Load()-read, read%ringSize
	if n > ringSize {
		return b, ErrCorrupt
	}
	first := min(n, ringSize-at)
	b = append(append(b, r.data[at:at+first]...), r.data[:n-first]...)
	r.read.Store(read + n)
	return b, nil
}
