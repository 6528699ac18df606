package fs

import (
	"crypto/rand"
	"errors"
	"math"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"avril/pkg/capability"
	"avril/pkg/op"
)

func mkdir(h *op.Host, path string, mode uint32) error {
	return onPath(h, capability.Write, "mkdir", path, false, func(path string) error { return unix.Mkdir(path, mode) })
}

// mkdirs returns the first folder that it made, or "". Each one that it makes is judged.
func mkdirs(h *op.Host, path string, mode uint32) (first string, err error) {
	err = mkdir(h, path, mode)
	if parent, _ := filepath.Split(strings.TrimRight(path, "/")); errors.Is(err, syscall.ENOENT) && parent != "" {
		if first, err = mkdirs(h, strings.TrimRight(parent, "/"), mode); err == nil {
			err = mkdir(h, path, mode)
		}
	}
	if errors.Is(err, syscall.EEXIST) {
		var st unix.Stat_t
		// What exists may be a link, which leads anywhere or nowhere.
		broken := onPath(h, capability.Write, "mkdir", path, true, func(path string) error { return unix.Stat(path, &st) })
		if broken != nil || st.Mode&unix.S_IFMT == unix.S_IFDIR {
			return first, broken
		}
	}
	if first == "" {
		first = path
	}
	return first, failed(err, "mkdir", path)
}

// TempRoot is the folder for temporary files, by the file's own environment.
func TempRoot(h *op.Host) string {
	for _, name := range []string{"TMPDIR", "TMP", "TEMP"} {
		if dir, _ := h.Env.Get(name); dir != "" {
			return filepath.Clean(dir)
		}
	}
	return "/tmp"
}

// MakeTemp makes a folder, or an empty file, with six random characters between prefix and suffix.
func MakeTemp(h *op.Host, prefix, suffix string, isFile bool) (path string, err error) {
	for err = syscall.EEXIST; errors.Is(err, syscall.EEXIST); {
		if path = prefix + rand.Text()[:6] + suffix; isFile {
			err = writeWhole(h, path, nil, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600, false)
		} else {
			err = mkdir(h, path, 0o700)
		}
	}
	// No flag could name the random path, so a denial is about its folder.
	if _, denied := errors.AsType[*capability.Denied](err); denied {
		if _, folder := judge(h, capability.Write, filepath.Dir(path), true); folder != nil {
			return "", folder
		}
	}
	return path, failed(err, "mkdtemp", prefix+"XXXXXX"+suffix)
}

func rmdir(h *op.Host, path string) error {
	return onPath(h, capability.Write, "rmdir", path, false, unix.Rmdir)
}

func unlink(h *op.Host, path string) error {
	return onPath(h, capability.Write, "unlink", path, false, unix.Unlink)
}

// Removal holds the options of fs.rm. RetryDelay is in milliseconds.
type Removal struct {
	Recursive, Force       bool
	MaxRetries, RetryDelay int `js:",omitempty"`
}

func remove(h *op.Host, path string, how Removal) error {
	resolved, err := judgeTree(h, path, capability.Write)
	var info os.FileInfo
	if err == nil {
		info, err = os.Lstat(resolved)
	}
	switch {
	case how.Force && (errors.Is(err, syscall.ENOENT) || errors.Is(err, syscall.ENOTDIR)):
		return nil
	case err != nil:
		return failed(err, "lstat", path)
	case info.IsDir() && !how.Recursive:
		return &op.Error{
			Code: "ERR_FS_EISDIR", Message: "Path is a directory: rm returned EISDIR (is a directory) " + path,
			Props: map[string]any{"errno": int(syscall.EISDIR), "syscall": "rm", "path": path},
		}
	}
	// A server that is going down may still be writing into the folder.
	for retry := 1; ; retry++ {
		err = os.RemoveAll(resolved)
		if retry > how.MaxRetries || h.Ctx.Err() != nil || !errors.Is(err, syscall.ENOTEMPTY) && !errors.Is(err, syscall.EBUSY) {
			return failed(err, "rm", path)
		}
		time.Sleep(time.Duration(retry*how.RetryDelay) * time.Millisecond)
	}
}

// removeAsync leaves the isolate's thread only if the guest has nothing to gain from swapping a symlink in meanwhile.
func removeAsync(h *op.Host, path string, how Removal) func() error {
	if path != "" && h.Caps.Unrestricted(capability.Write) {
		abs := h.Abs(path)
		return func() error {
			err := remove(h, abs, how)
			if call, ok := errors.AsType[*os.PathError](err); ok {
				call.Path = path
			}
			return err
		}
	}
	err := remove(h, path, how)
	return func() error { return err }
}

// symlink judges only the link. Its target is judged whenever the link is followed.
func symlink(h *op.Host, target, path string) error {
	err := onPath(h, capability.Write, "symlink", path, false, func(path string) error { return unix.Symlink(target, path) })
	return failed(err, "symlink", target, path)
}

func rename(h *op.Host, from, to string) error {
	return failed(renameOrLink(h, from, to, unix.Rename), "rename", from, to)
}

func link(h *op.Host, from, to string) error {
	// Without AT_SYMLINK_FOLLOW, every system links the very entry that was judged.
	call := func(from, to string) error { return unix.Linkat(unix.AT_FDCWD, from, unix.AT_FDCWD, to, 0) }
	return failed(renameOrLink(h, from, to, call), "link", from, to)
}

// renameOrLink gives from another name, under which it could be both read and written; so it needs both now.
func renameOrLink(h *op.Host, from, to string, call func(from, to string) error) (err error) {
	if from, err = judgeTree(h, from, capability.Write, capability.Read); err != nil {
		return err
	}
	if to, err = judgeTree(h, to, capability.Write); err != nil {
		return err
	}
	return call(from, to)
}

func chmod(h *op.Host, path string, mode uint32) error {
	return onPath(h, capability.Write, "chmod", path, true, func(path string) error { return unix.Chmod(path, mode) })
}

func chown(h *op.Host, path string, uid, gid int, follow bool) error {
	name, call := "lchown", unix.Lchown
	if follow {
		name, call = "chown", unix.Chown
	}
	return onPath(h, capability.Write, name, path, follow, func(path string) error { return call(path, uid, gid) })
}

// nanoseconds rounds to the microsecond, beyond which a float of today's seconds holds only noise.
func nanoseconds(seconds float64) int64 { return int64(math.Round(seconds*1e6)) * 1000 }

func utimes(h *op.Host, path string, accessed, modified float64, follow bool) error {
	name, flags := "lutime", unix.AT_SYMLINK_NOFOLLOW
	if follow {
		name, flags = "utime", 0
	}
	times := []unix.Timespec{unix.NsecToTimespec(nanoseconds(accessed)), unix.NsecToTimespec(nanoseconds(modified))}
	return onPath(h, capability.Write, name, path, follow, func(path string) error {
		return unix.UtimesNanoAt(unix.AT_FDCWD, path, times, flags)
	})
}
