package zlib

import (
	"cmp"
	"errors"
	"io"

	"github.com/klauspost/compress/zstd"
)

// Both windows are powers of two. HTTP clients need not take more than the first, and libzstd takes the second.
const (
	zstdWindow    = 23
	zstdMaxWindow = 27
)

// Without concurrency, neither codec starts a goroutine that would have to be stopped.

func newZstdWriter(out io.Writer, level, window int) (compressor, error) {
	return zstd.NewWriter(out, zstd.WithEncoderConcurrency(1), zstd.WithZeroFrames(true), zstd.WithLowerEncoderMem(true),
		zstd.WithEncoderLevel(zstd.EncoderLevelFromZstd(level)), zstd.WithWindowSize(1<<cmp.Or(window, zstdWindow)))
}

func newZstdReader(in io.Reader, window int) (io.Reader, error) {
	return zstd.NewReader(in, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(1<<cmp.Or(window, zstdMaxWindow)))
}

// zstdFault gives libzstd's code, number and words.
func zstdFault(err error) (code string, errno int, message string) {
	switch {
	case errors.Is(err, zstd.ErrMagicMismatch):
		return "ZSTD_error_prefix_unknown", 10, "Unknown frame descriptor"
	case errors.Is(err, zstd.ErrWindowSizeExceeded), errors.Is(err, zstd.ErrDecoderSizeExceeded):
		return "ZSTD_error_frameParameter_windowTooLarge", 16, "Frame requires too much memory for decoding"
	case errors.Is(err, zstd.ErrCRCMismatch):
		return "ZSTD_error_checksum_wrong", 22, "Restored data doesn't match checksum"
	}
	return "ZSTD_error_corruption_detected", 20, "Data corruption detected"
}
