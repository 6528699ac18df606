package loader

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"syscall"

	"avril/pkg/capability"
	"avril/pkg/loader/resolve"

	"golang.org/x/sys/unix"
)

// Error is a failure to load, as the guest sees it. A Session returns no other type of error.
type Error struct {
	// Name is "SyntaxError", "TypeError", "PermissionDenied" or "Error".
	Name string
	// Code is Node's code for the same failure, if it has one.
	Code    string
	Message string
	// Path, Line and Column place a syntax error in its source.
	Path         string
	Line, Column int
}

func (e *Error) Error() string { return e.Message }

func typeError(code, format string, args ...any) *Error {
	return &Error{Name: "TypeError", Code: code, Message: fmt.Sprintf(format, args...)}
}

// guestError turns any error, or nil, into what a Session returns.
func guestError(err error) error {
	if err == nil {
		return nil
	}
	if e, ok := errors.AsType[*Error](err); ok {
		return e
	}
	e := &Error{Name: "Error", Message: err.Error()}
	if denied, ok := errors.AsType[*capability.Denied](err); ok {
		e.Name, e.Code, e.Message = "PermissionDenied", "ERR_ACCESS_DENIED", denied.Error()
	} else if coded, ok := errors.AsType[*resolve.Error](err); ok {
		e.Code = coded.Code
		if e.Code == "ERR_INVALID_MODULE_SPECIFIER" || e.Code == "ERR_PACKAGE_IMPORT_NOT_DEFINED" {
			e.Name = "TypeError"
		}
	} else if failed, ok := errors.AsType[*fs.PathError](err); ok {
		if errno, ok := errors.AsType[syscall.Errno](failed); ok {
			e.Code = unix.ErrnoName(errno)
		}
	}
	return e
}

// missingError is a search that found nothing, before it is worded for one importer.
type missingError struct {
	// subject is the path that was looked for, or the bare specifier.
	subject string
	cause   error
}

func (e *missingError) Error() string { return e.cause.Error() }

// worded starts as Node's message does, which libraries match to tell an absent optional dependency.
func (e *missingError) worded(from *Module, r Request) *Error {
	name, _ := resolve.SplitPackage(e.subject)
	noPackage, hint := errors.Is(e.cause, resolve.ErrNoPackage), ""
	if noPackage {
		hint = fmt.Sprintf("install it with `npm install %s`, or your package manager's equivalent", name)
	} else if errors.Unwrap(e.cause) != nil {
		hint = strings.TrimPrefix(e.cause.Error(), resolve.ErrNotFound.Error()+": ")
	}
	if r.Mode == Require {
		message := fmt.Sprintf("Cannot find module '%s'\nRequire stack:\n- %s", r.Specifier, from.place())
		if hint != "" {
			message += "\n(" + hint + ")"
		}
		return &Error{Name: "Error", Code: "MODULE_NOT_FOUND", Message: message}
	}
	message := fmt.Sprintf("Cannot find module '%s'", e.subject)
	if noPackage {
		message = fmt.Sprintf("Cannot find package '%s'", name)
	} else if e.subject != r.Specifier {
		hint = strings.TrimSuffix(fmt.Sprintf("written as %q; %s", r.Specifier, hint), "; ")
	}
	if from.slot != nil {
		message += " imported from " + from.place()
	}
	if hint != "" {
		message += " (" + hint + ")"
	}
	return &Error{Name: "Error", Code: "ERR_MODULE_NOT_FOUND", Message: message}
}
