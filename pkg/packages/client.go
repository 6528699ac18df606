package packages

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"sync"
	"syscall"
	"time"
)

const (
	maxDownloadBytes = 64 << 20
	maxParallel      = 16
	maxRedirects     = 10
	maxAttempts      = 4
	maxRetryAfter    = 10 * time.Second
	downloadTimeout  = 5 * time.Minute
)

// errUnavailable marks the failures after which an older copy is better than none.
var errUnavailable = errors.New("cannot download")

var (
	errNotFound = errors.New("404 Not Found")
	errTooLarge = errors.New("it is larger than the limit of 64 MiB")
)

// client downloads with timeouts, retries and a size limit. It follows no redirect by itself.
type client struct {
	offline   bool
	progress  func(string)
	transport func() http.RoundTripper
	slots     chan struct{}
	// stall is how long a server may send nothing. It is under the progress budget, so that the error names the URL.
	stall time.Duration
	// backoff is the first pause between attempts; it doubles.
	backoff time.Duration
}

// reply is a body, or the absolute location of a redirect.
type reply struct {
	location, contentType string
	body                  []byte
}

func newClient(offline bool, progress func(string)) *client {
	return &client{
		offline: offline, progress: progress, slots: make(chan struct{}, maxParallel),
		stall: 20 * time.Second, backoff: 200 * time.Millisecond,
		transport: sync.OnceValue(func() http.RoundTripper {
			return &http.Transport{Proxy: http.ProxyFromEnvironment, ForceAttemptHTTP2: true, MaxIdleConnsPerHost: maxParallel}
		}),
	}
}

// follow downloads from the registry, which may keep its files elsewhere.
func (c *client) follow(address string) ([]byte, error) {
	next := address
	for range maxRedirects + 1 {
		r, err := c.get(next)
		if err != nil || r.location == "" {
			return r.body, err
		}
		next = r.location
	}
	return nil, tooManyRedirects(address)
}

func tooManyRedirects(address string) error {
	return fmt.Errorf("%s redirects more than %d times", address, maxRedirects)
}

func (c *client) get(address string) (reply, error) {
	if c.offline {
		return reply{}, fmt.Errorf("%w %s: it is not in the cache or the vendor folder, and --offline forbids requests", errUnavailable, address)
	}
	c.slots <- struct{}{}
	defer func() { <-c.slots }()
	if c.progress != nil {
		c.progress("Download " + address)
	}
	for attempt := 1; ; attempt++ {
		r, err := c.attempt(address)
		var failure *transient
		switch {
		case err == nil:
			return r, nil
		case !errors.As(err, &failure):
			return r, fmt.Errorf("cannot download %s: %w", address, err)
		case !failure.retry:
			return r, fmt.Errorf("%w %s: %w", errUnavailable, address, err)
		case attempt == maxAttempts:
			return r, fmt.Errorf("%w %s: %w (tried %d times)", errUnavailable, address, err, attempt)
		}
		time.Sleep(max(c.backoff<<(attempt-1), min(failure.after, maxRetryAfter)))
	}
}

// transient is a failure that says nothing about the file itself.
type transient struct {
	error
	retry bool
	after time.Duration
}

func (c *client) attempt(address string) (reply, error) {
	ctx, cancel := context.WithCancelCause(context.Background())
	defer cancel(nil)
	stalled := time.AfterFunc(c.stall, func() { cancel(fmt.Errorf("timed out: the server sent nothing for %v", c.stall)) })
	defer stalled.Stop()
	overdue := time.AfterFunc(downloadTimeout, func() { cancel(fmt.Errorf("timed out after %v", downloadTimeout)) })
	defer overdue.Stop()

	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return reply{}, err
	}
	// JSR answers with a web page when text/html is named.
	request.Header.Set("Accept", "*/*")
	request.Header.Set("User-Agent", "avril")
	response, err := c.transport().RoundTrip(request)
	if err != nil {
		return reply{}, broken(ctx, err)
	}
	defer func() { _ = response.Body.Close() }()
	if response.StatusCode != http.StatusOK {
		return withoutBody(request.URL, response)
	}
	if response.ContentLength > maxDownloadBytes {
		return reply{}, errTooLarge
	}
	body, err := io.ReadAll(io.LimitReader(watchedReader{response.Body, func() { stalled.Reset(c.stall) }}, maxDownloadBytes+1))
	if err != nil {
		return reply{}, broken(ctx, err)
	}
	if len(body) > maxDownloadBytes {
		return reply{}, errTooLarge
	}
	return reply{contentType: response.Header.Get("Content-Type"), body: body}, nil
}

// broken retries a connection that was cut, but not one that was refused or timed out.
func broken(ctx context.Context, err error) error {
	if cause := context.Cause(ctx); cause != nil {
		return &transient{error: cause}
	}
	cut := errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, syscall.ECONNRESET)
	return &transient{error: err, retry: cut}
}

func withoutBody(from *url.URL, response *http.Response) (reply, error) {
	code, location := response.StatusCode, response.Header.Get("Location")
	status := fmt.Errorf("%d %s", code, http.StatusText(code))
	switch {
	case code == http.StatusNotFound:
		return reply{}, errNotFound
	case code == http.StatusTooManyRequests || code >= 500:
		seconds, _ := strconv.ParseUint(response.Header.Get("Retry-After"), 10, 16)
		return reply{}, &transient{status, true, time.Duration(seconds) * time.Second}
	case code/100 != 3 || location == "":
		return reply{}, status
	}
	to, err := from.Parse(location)
	if err != nil || !isWeb(to) {
		return reply{}, fmt.Errorf("it redirects to %q, which is not an http or https URL", location)
	}
	if from.Scheme == "https" && to.Scheme == "http" {
		return reply{}, fmt.Errorf("it redirects to %s, which is not encrypted", to)
	}
	to.Fragment = ""
	return reply{location: to.String()}, nil
}

type watchedReader struct {
	io.Reader
	onRead func()
}

func (w watchedReader) Read(p []byte) (int, error) {
	defer w.onRead()
	return w.Reader.Read(p)
}
