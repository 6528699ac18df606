// Package net holds the socket, name and TLS ops behind node:net, node:dns, node:tls and node:http.
package net

import (
	"errors"
	"fmt"
	"net"
	"syscall"

	"avril/pkg/capability"
	"avril/pkg/op"
)

// Ops lists the group "net".
func Ops() []op.Op {
	network, path := op.Needs(capability.Net), op.Needs(capability.Net, capability.Read, capability.Write)
	return []op.Op{
		op.Async("lookup", network, lookup),
		op.Async("connect", path, connect),
		op.Sync("connectNow", network, connectNow),
		op.Sync("listenSync", path, listen),
		op.Async("listen", path, listen),
		op.Sync("accept", op.Held(), accept),

		op.Async("readable", op.Held(), readable),
		op.Direct2("ready", op.Held(), ready),
		op.Direct2("receive", op.Held(), receive),
		op.Direct2("send", op.Held(), send),
		op.Async("drain", op.Held(), drain),
		op.Sync("mute", op.Held(), mute),
		op.Sync("shutdown", op.Held(), shutdown),
		op.Sync("setKeepAlive", op.Held(), setKeepAlive),
		op.Sync("setNoDelay", op.Held(), setNoDelay),
		op.Sync("close", op.Held(), release),

		op.Sync("checkTls", op.Pure(), checkTLS),
		op.Sync("openTls", op.Needs(capability.Read), openTLS),
		op.Sync("feedTls", op.Held(), feedTLS),
		op.Sync("sealTls", op.Held(), sealTLS),
		op.Sync("describeTls", op.Held(), describeTLS),
	}
}

// failure words an error as Node's sockets do: "connect ECONNREFUSED 127.0.0.1:80".
func failure(call string, err error) error {
	if err == nil {
		return nil
	}
	if missing, ok := errors.AsType[*net.DNSError](err); ok {
		code, errno := "ENOTFOUND", -3008
		if !missing.IsNotFound {
			code, errno = "EAI_AGAIN", -3001
		}
		return &op.Error{Code: code, Message: "getaddrinfo " + code + " " + missing.Name,
			Props: map[string]any{"errno": errno, "syscall": "getaddrinfo", "hostname": missing.Name}}
	}
	errno, ok := errors.AsType[syscall.Errno](err)
	if !ok {
		return err
	}
	e := op.Exception(errno)
	e.Props["syscall"] = call
	switch {
	case call != "listen":
		e.Message = e.Code
	case errno == syscall.EADDRNOTAVAIL:
		e.Message = e.Code + ": address not available"
	}
	e.Message = call + " " + e.Message
	if attempt, ok := errors.AsType[*net.OpError](err); ok && attempt.Addr != nil && (call == "listen" || call == "connect") {
		at := endpointOf(attempt.Addr)
		e.Props["address"] = at.Address
		e.Message += " " + at.Address
		if at.Port != 0 {
			e.Props["port"] = at.Port
			e.Message += fmt.Sprint(":", at.Port)
		}
	}
	return e
}
