package fetch

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"strconv"
	"strings"

	"avril/pkg/op"
)

// The buffer for a response's body starts small, and grows while reads fill it.
const (
	firstBuffer   = 4 << 10
	largestBuffer = 512 << 10
)

// exchange is one request and its response. The guest calls head once, then read, one call at a time.
type exchange struct {
	route   *Route
	request *http.Request
	cancel  context.CancelFunc
	// upload is nil unless the request's body is streamed.
	upload *io.PipeWriter

	response *http.Response
	body     io.Reader
	buffer   []byte
}

func (e *exchange) String() string { return "fetch " + e.request.Method + " " + e.route.String() }

func (e *exchange) Close() error {
	e.cancel()
	if e.upload != nil {
		return e.upload.CloseWithError(context.Canceled)
	}
	return nil
}

// open prepares a request. A streamed one takes its body from writeBody.
func open(h *op.Host, method, href string, headers []string, body []byte, streamed bool) (op.Handle, error) {
	route, err := NewRoute(h, href)
	if err != nil {
		return 0, err
	}
	request := &http.Request{Method: method, URL: route.URL, Header: Header(headers)}
	// As in Node, these follow from the URL and the body.
	request.Header.Del("Host")
	request.Header.Del("Transfer-Encoding")
	if request.Header["Connection"] == nil {
		request.Header.Set("Connection", "keep-alive")
	}

	e := &exchange{route: route}
	if streamed {
		request.Body, e.upload = io.Pipe()
		if request.ContentLength, err = strconv.ParseInt(request.Header.Get("Content-Length"), 10, 64); err != nil {
			request.ContentLength, request.TransferEncoding = -1, []string{"chunked"}
		}
	} else if len(body) > 0 {
		kept := bytes.Clone(body)
		request.GetBody = func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(kept)), nil }
		request.Body, request.ContentLength = io.NopCloser(bytes.NewReader(kept)), int64(len(kept))
	}
	ctx, cancel := context.WithCancel(h.Ctx)
	e.request, e.cancel = request.WithContext(ctx), cancel
	return h.Add(e), nil
}

// writeBody reports whether the request wants more. If not, head says why.
func writeBody(h *op.Host, handle op.Handle, chunk []byte) bool {
	e, err := op.Get[*exchange](h, handle)
	if err == nil && len(chunk) > 0 {
		_, err = e.upload.Write(chunk)
	}
	return err == nil
}

func endBody(h *op.Host, handle op.Handle) {
	if e, err := op.Get[*exchange](h, handle); err == nil {
		_ = e.upload.Close() // a pipe's Close never fails
	}
}

// Head is a response's status line, and its lower-case header names and values in turn.
type Head struct {
	Status     int
	StatusText string
	Headers    []string
}

// head sends the request.
func head(h *op.Host, handle op.Handle) (Head, error) {
	e, err := op.Get[*exchange](h, handle)
	if err != nil {
		return Head{}, err
	}
	if e.response, err = e.route.Transport.RoundTrip(e.request); err != nil {
		return Head{}, e.route.Failure(err)
	}
	if e.response.StatusCode == http.StatusSwitchingProtocols {
		_ = e.response.Body.Close() // the connection is ours now, and no context ends it
		return Head{}, &op.Error{Name: "SocketError", Code: "UND_ERR_SOCKET", Message: "bad upgrade"}
	}
	_, text, _ := strings.Cut(e.response.Status, " ")
	return Head{e.response.StatusCode, fromLatin1(text), headerList(e.response)}, nil
}

// Chunk is a piece of a response's decoded body.
type Chunk struct {
	Data []byte
	Last bool
}

func read(h *op.Host, handle op.Handle) (Chunk, error) {
	e, err := op.Get[*exchange](h, handle)
	if err != nil {
		return Chunk{}, err
	}
	if e.body == nil {
		e.buffer = make([]byte, min(max(e.response.ContentLength, firstBuffer), largestBuffer))
		e.body, err = decoded(e.response)
	}
	var data []byte
	for err == nil && len(data) == 0 {
		var n int
		n, err = e.body.Read(e.buffer)
		data = e.buffer[:n]
	}
	ended := errors.Is(err, io.EOF)
	if err != nil && !ended {
		return Chunk{}, e.route.Failure(err)
	}
	if err == nil && len(data) == len(e.buffer) && len(data) < largestBuffer {
		e.buffer = make([]byte, min(4*len(data), largestBuffer))
	}
	return Chunk{data, ended}, nil
}
