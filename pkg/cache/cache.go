// Package cache keeps compiled modules on disk, one checksummed file for each.
//
// Nothing here returns an error: a cache that is damaged, full or unwritable only misses. Entries are written
// in place, without a lock or a rename, because a reader that meets half of one sees a bad checksum.
package cache

import (
	"encoding/binary"
	"encoding/hex"
	"hash/crc32"
	"os"
	"path/filepath"
	"sync"
	"time"

	"golang.org/x/sys/unix"
)

// Key names an entry. It must be a hash of all that the entry's value depends on.
type Key [32]byte

const (
	suffix       = ".avril"
	checksumSize = 4
	lengthSize   = 4
	// refreshAfter is how old an entry gets before a hit renews its time, which eviction goes by.
	refreshAfter = time.Hour
	// queueLength bounds the memory that waits for a slow disk.
	queueLength = 1024
	// openFlags keep a planted link or FIFO from redirecting or blocking us.
	openFlags = unix.O_CLOEXEC | unix.O_NOFOLLOW | unix.O_NONBLOCK
)

// Cache is a folder of entries. It is safe for goroutines and processes to share. A nil Cache always misses.
type Cache struct {
	dir   string
	limit int64

	mu      sync.Mutex
	changed sync.Cond
	queue   []write
	writing bool

	// These belong to the writer, or to Close once that has ended.
	made       bool
	unrecorded int64
}

type write struct {
	key    Key
	fields [][]byte
}

// Open returns the cache in dir, which is made on the first write and kept to about limit bytes.
func Open(dir string, limit int64) *Cache {
	c := &Cache{dir: dir, limit: limit}
	c.changed.L = &c.mu
	return c
}

func (c *Cache) path(key Key) string {
	return c.dir + string(filepath.Separator) + hex.EncodeToString(key[:]) + suffix
}

// Get returns the fields that were put under key, or nil. The first starts on an 8-byte boundary.
func (c *Cache) Get(key Key) [][]byte {
	if c == nil {
		return nil
	}
	path := c.path(key)
	fd, err := unix.Open(path, unix.O_RDONLY|openFlags, 0)
	if err != nil {
		return nil
	}
	defer func() { _ = unix.Close(fd) }()
	var stat unix.Stat_t
	if unix.Fstat(fd, &stat) != nil || stat.Size < checksumSize || stat.Size > c.limit {
		return nil
	}
	data := make([]byte, stat.Size)
	if n, _ := unix.Read(fd, data); n != len(data) {
		return nil
	}
	if time.Since(time.Unix(stat.Mtim.Unix())) > refreshAfter {
		_ = unix.Utimes(path, nil)
	}
	return decode(key, data)
}

// Put stores fields under key, in the background. The caller must not change them afterwards.
func (c *Cache) Put(key Key, fields ...[]byte) {
	if c == nil {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	for len(c.queue) >= queueLength {
		c.changed.Wait()
	}
	c.queue = append(c.queue, write{key, fields})
	if !c.writing {
		c.writing = true
		go c.drain()
	}
}

// Close waits for pending writes, and evicts entries if the cache has outgrown its limit.
func (c *Cache) Close() {
	if c == nil {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	for c.writing {
		c.changed.Wait()
	}
	c.account()
}

func (c *Cache) drain() {
	for {
		c.mu.Lock()
		batch := c.queue
		c.queue, c.writing = nil, len(batch) > 0
		c.changed.Broadcast()
		c.mu.Unlock()
		if len(batch) == 0 {
			return
		}
		for _, w := range batch {
			c.store(w)
		}
		// A process that is killed or never ends must be held to the limit too.
		if c.unrecorded > c.limit/64 {
			c.account()
		}
	}
}

func (c *Cache) store(w write) {
	data := encode(w.key, w.fields)
	if int64(len(data)) > c.limit {
		return
	}
	if !c.made {
		c.made = os.MkdirAll(c.dir, 0o700) == nil
	}
	fd, err := unix.Open(c.path(w.key), unix.O_WRONLY|unix.O_CREAT|unix.O_TRUNC|openFlags, 0o600)
	if err != nil {
		c.made = false
		return
	}
	_, _ = unix.Write(fd, data)
	_ = unix.Close(fd)
	c.unrecorded += onDisk(int64(len(data)))
}

// checksum covers the key too, so that an entry under another's name is refused.
func checksum(key Key, body []byte) uint32 {
	return crc32.Update(crc32.ChecksumIEEE(key[:]), crc32.IEEETable, body)
}

// encode lays out the checksum, then each field after its length.
func encode(key Key, fields [][]byte) []byte {
	size := checksumSize
	for _, field := range fields {
		size += lengthSize + len(field)
	}
	data := make([]byte, checksumSize, size)
	for _, field := range fields {
		data = append(binary.LittleEndian.AppendUint32(data, uint32(len(field))), field...)
	}
	binary.LittleEndian.PutUint32(data, checksum(key, data[checksumSize:]))
	return data
}

func decode(key Key, data []byte) (fields [][]byte) {
	body := data[checksumSize:]
	if binary.LittleEndian.Uint32(data) != checksum(key, body) {
		return nil
	}
	for len(body) > 0 {
		if len(body) < lengthSize {
			return nil
		}
		end := lengthSize + int(binary.LittleEndian.Uint32(body))
		if end > len(body) {
			return nil
		}
		fields, body = append(fields, body[lengthSize:end:end]), body[end:]
	}
	return fields
}
