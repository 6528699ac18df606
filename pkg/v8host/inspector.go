package v8host

// #include "bridge.h"
import "C"

import (
	"encoding/json"
	"fmt"
	"unsafe"
)

// Inspect sends a command of the Chrome DevTools Protocol, and decodes its result unless that is nil.
// Call it between the guest's turns, or from a pause.
func (i *Isolate) Inspect(method string, params map[string]any, result any) error {
	if params == nil {
		params = map[string]any{}
	}
	command, err := json.Marshal(map[string]any{"id": 1, "method": method, "params": params})
	if err != nil {
		return err
	}
	message, size := cBytes(command)
	answer := struct {
		Result any
		Error  *struct{ Message string }
	}{Result: result}
	if err := json.Unmarshal(replyBytes(C.avril_inspect(i.host, message, size)), &answer); err != nil {
		return fmt.Errorf("%s: %w", method, err)
	}
	if answer.Error != nil {
		return fmt.Errorf("%s: %s", method, answer.Error.Message)
	}
	return nil
}

// Pause is the protocol's Debugger.paused, so far as it is used.
type Pause struct {
	// CallFrames has the innermost first.
	CallFrames []CallFrame
}

// CallFrame is a paused function.
type CallFrame struct {
	FunctionName string
	Location     Location
	This         RemoteObject
	ScopeChain   []struct {
		Type                       string
		Object                     RemoteObject
		StartLocation, EndLocation Location
	}
}

// Location counts from 0.
type Location struct{ LineNumber, ColumnNumber int }

// RemoteObject is a guest's value as the inspector shows it. Those of Subtype "plain" are safe to list.
type RemoteObject struct {
	Type, Subtype, ClassName, Description, ObjectID string
	Value                                           any
}

// RequestPause has the running guest stop in the debugger. handle runs on the isolate's thread at that
// pause and every later one, and may call Inspect.
func (i *Isolate) RequestPause(handle func(Pause)) {
	i.onPause.Store(&handle)
	i.ifAlive(func() { C.avril_request_pause(i.host) })
}

//export avrilPaused
func avrilPaused(handle C.uintptr_t, event *C.char, size C.size_t) {
	var paused struct{ Params Pause }
	onPause := isolateOf(handle).onPause.Load()
	if onPause != nil && json.Unmarshal(unsafe.Slice((*byte)(unsafe.Pointer(event)), size), &paused) == nil {
		(*onPause)(paused.Params)
	}
}
