// Package websocket holds the client ops behind the WebSocket global.
package websocket

import (
	"cmp"
	"context"
	"errors"
	"net"
	"net/http"
	"sync/atomic"

	"github.com/coder/websocket"

	"avril/pkg/builtin/fetch"
	"avril/pkg/capability"
	"avril/pkg/op"
)

// maxMessage is the most bytes that one incoming message may have.
const maxMessage = 256 << 20

// Ops lists the group "websocket".
func Ops() []op.Op {
	return []op.Op{
		op.Sync("open", op.Needs(capability.Net, capability.Read), open),
		op.Async("connect", op.Held(), connect),
		op.Async("receive", op.Held(), receive),
		op.Async("send", op.Held(), send),
		op.Async("close", op.Held(), sendClose),
		op.Sync("release", op.Held(), (*op.Host).Release),
	}
}

type socket struct {
	route   *fetch.Route
	options websocket.DialOptions
	ctx     context.Context
	cancel  context.CancelFunc
	conn    *websocket.Conn
	// written closes when the latest write has ended. It belongs to the isolate's thread.
	written chan struct{}
	// closing holds the outcome of our own closing handshake, once that has begun.
	closing atomic.Pointer[chan error]
}

func (s *socket) String() string { return "WebSocket ws" + s.route.String()[len("http"):] }

func (s *socket) Close() error {
	s.cancel()
	return nil
}

// RoundTrip sends the handshake to the checked URL, and never anywhere else.
func (s *socket) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	request.URL, request.Host = s.route.URL, ""
	return s.route.Transport.RoundTrip(request)
}

// open takes the URL in its http(s) form, and header names and values in turn.
func open(h *op.Host, href string, protocols, headers []string) (op.Handle, error) {
	route, err := fetch.NewRoute(h, href)
	if err != nil {
		return 0, err
	}
	s := &socket{route: route, written: make(chan struct{})}
	close(s.written)
	noRedirect := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	client := &http.Client{Transport: s, CheckRedirect: noRedirect}
	s.options = websocket.DialOptions{HTTPClient: client, HTTPHeader: fetch.Header(headers), Subprotocols: protocols}
	s.ctx, s.cancel = context.WithCancel(h.Ctx)
	return h.Add(s), nil
}

// connect returns the protocol that the server chose.
func connect(h *op.Host, handle op.Handle) (string, error) {
	s, err := op.Get[*socket](h, handle)
	if err != nil {
		return "", err
	}
	// The URL is RoundTrip's to fill in.
	conn, _, err := websocket.Dial(s.ctx, s.route.URL.Scheme+"://"+s.route.URL.Host, &s.options)
	if err != nil {
		return "", s.route.Failure(err)
	}
	s.conn = conn
	conn.SetReadLimit(maxMessage)
	context.AfterFunc(s.ctx, func() { _ = conn.CloseNow() }) // it fails only if closed already
	return conn.Subprotocol(), nil
}

// Message is binary if it has Data. With a CloseCode it is the last, and Text is the reason.
type Message struct {
	Text      string
	Data      []byte
	CloseCode int
}

func receive(h *op.Host, handle op.Handle) (Message, error) {
	s, err := op.Get[*socket](h, handle)
	if err != nil {
		return Message{}, err
	}
	kind, data, err := s.conn.Read(context.Background())
	if outcome := s.closing.Load(); outcome != nil && errors.Is(err, net.ErrClosed) {
		err = <-*outcome // the handshake has read the peer's close frame
	}
	if closed, ok := errors.AsType[websocket.CloseError](err); ok {
		return Message{Text: closed.Reason, CloseCode: int(closed.Code)}, nil
	}
	switch {
	case err != nil:
		return Message{}, s.route.Failure(err)
	case kind == websocket.MessageText:
		return Message{Text: string(data)}, nil
	}
	return Message{Data: data}, nil
}

// inTurn runs write after the ones before it.
func inTurn(h *op.Host, handle op.Handle, write func(*socket)) (func(), error) {
	s, err := op.Get[*socket](h, handle)
	if err != nil {
		return nil, err
	}
	earlier, done := s.written, make(chan struct{})
	s.written = done
	return func() {
		defer close(done)
		<-earlier
		write(s)
	}, nil
}

func send(h *op.Host, handle op.Handle, data []byte, text bool) (func(), error) {
	kind := websocket.MessageBinary
	if text {
		kind = websocket.MessageText
	}
	return inTurn(h, handle, func(s *socket) {
		_ = s.conn.Write(context.Background(), kind, data) // receive reports a broken connection
	})
}

func sendClose(h *op.Host, handle op.Handle, code int, reason string) (func(), error) {
	return inTurn(h, handle, func(s *socket) {
		outcome, echo := make(chan error, 1), websocket.CloseError{Code: websocket.StatusCode(code), Reason: reason}
		s.closing.Store(&outcome)
		outcome <- cmp.Or[error](s.conn.Close(echo.Code, reason), echo)
	})
}
