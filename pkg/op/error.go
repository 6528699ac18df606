package op

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"syscall"

	"golang.org/x/sys/unix"

	"avril/pkg/capability"
)

// Error is an exception as the guest receives it.
type Error struct {
	// Name picks a standard constructor, or else becomes the error's name. Empty is "Error".
	Name    string `js:",omitempty"`
	Message string
	Code    string `js:",omitempty"`
	// Props become properties of the error.
	Props map[string]any `js:",omitempty"`
	// Frames are stack lines to put above the thrower's own.
	Frames string `js:",omitempty"`
}

func (e *Error) Error() string { return e.Message }

// Exception shapes any error for the guest: a denial as PermissionDenied, and a
// system error as Node does, taking the call's name from the PathError, LinkError or SyscallError.
func Exception(err error) *Error {
	if known, ok := errors.AsType[*Error](err); ok {
		return known
	}
	if denied, ok := errors.AsType[*capability.Denied](err); ok {
		return &Error{Name: "PermissionDenied", Code: "ERR_ACCESS_DENIED", Message: denied.Error()}
	}
	errno, ok := errors.AsType[syscall.Errno](err)
	if !ok {
		return &Error{Message: err.Error()}
	}
	e := &Error{Code: unix.ErrnoName(errno), Props: map[string]any{"errno": -int(errno)}}
	e.Message = e.Code + ": " + errnoText(errno)
	if path, ok := errors.AsType[*fs.PathError](err); ok {
		e.Props["syscall"], e.Props["path"] = path.Op, path.Path
		e.Message += fmt.Sprintf(", %s '%s'", path.Op, path.Path)
	} else if link, ok := errors.AsType[*os.LinkError](err); ok {
		e.Props["syscall"], e.Props["path"], e.Props["dest"] = link.Op, link.Old, link.New
		e.Message += fmt.Sprintf(", %s '%s' -> '%s'", link.Op, link.Old, link.New)
	} else if call, ok := errors.AsType[*os.SyscallError](err); ok {
		e.Props["syscall"] = call.Syscall
		e.Message += ", " + call.Syscall
	}
	return e
}

// errnoText follows Node where its wording differs from the C library's, since suites match on it.
func errnoText(errno syscall.Errno) string {
	switch errno {
	case syscall.EEXIST:
		return "file already exists"
	case syscall.EISDIR:
		return "illegal operation on a directory"
	case syscall.ELOOP:
		return "too many symbolic links encountered"
	case syscall.ENAMETOOLONG:
		return "name too long"
	case syscall.EXDEV:
		return "cross-device link not permitted"
	}
	return errno.Error()
}
