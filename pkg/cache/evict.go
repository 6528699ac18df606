package cache

import (
	"encoding/hex"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// ledgerName is the file that holds an estimate of the cache's size, so that few runs have to measure it.
const ledgerName = "size" + suffix

// onDisk rounds a file's size up to whole blocks.
func onDisk(size int64) int64 {
	const block = 4096
	return (size + block - 1) / block * block
}

// account adds this process's writes to the ledger, and evicts when that passes the limit or cannot be read.
func (c *Cache) account() {
	if c.unrecorded == 0 {
		return
	}
	written := c.unrecorded
	c.unrecorded = 0
	ledger, err := os.OpenFile(filepath.Join(c.dir, ledgerName), os.O_RDWR|os.O_CREATE|openFlags, 0o600)
	if err != nil {
		c.evict()
		return
	}
	defer func() { _ = ledger.Close() }()
	// Without locks, as on some network mounts, the estimate is only less exact.
	_ = unix.Flock(int(ledger.Fd()), unix.LOCK_EX)

	const width = 20
	text, _ := io.ReadAll(io.NewSectionReader(ledger, 0, width))
	total, err := strconv.ParseInt(strings.TrimSpace(string(text)), 10, 64)
	if err != nil || total < 0 || total > c.limit-written {
		total = c.evict()
	} else {
		total += written
	}
	digits := strconv.FormatInt(total, 10)
	_, _ = ledger.WriteAt([]byte(digits+strings.Repeat(" ", width-len(digits))), 0)
}

// evict measures the cache. If that is over the limit, it removes the entries that were used longest ago
// until a quarter is free. It returns the size that is left.
func (c *Cache) evict() (total int64) {
	files, _ := os.ReadDir(c.dir)
	var entries []fs.FileInfo
	for _, file := range files {
		if !isEntry(file) {
			continue
		}
		if info, err := file.Info(); err == nil {
			entries = append(entries, info)
			total += onDisk(info.Size())
		}
	}
	if total <= c.limit {
		return total
	}
	slices.SortFunc(entries, func(a, b fs.FileInfo) int { return a.ModTime().Compare(b.ModTime()) })
	for _, entry := range entries {
		if total <= c.limit/4*3 {
			break
		}
		if os.Remove(filepath.Join(c.dir, entry.Name())) == nil {
			total -= onDisk(entry.Size())
		}
	}
	return total
}

// isEntry tells our files from whatever else someone keeps in the folder.
func isEntry(file fs.DirEntry) bool {
	name, ours := strings.CutSuffix(file.Name(), suffix)
	key, err := hex.DecodeString(name)
	return ours && err == nil && len(key) == len(Key{}) && file.Type().IsRegular()
}
