package fetch

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"sync"
	"time"

	"golang.org/x/net/http/httpproxy"

	sockets "avril/pkg/builtin/net"
	"avril/pkg/op"
)

// Route is a checked way to one URL.
type Route struct {
	// URL makes net/http send the path and query exactly as the guest's URL has them.
	URL       *url.URL
	Transport *http.Transport
	roots     *x509.CertPool
	shown     string
}

// String is the URL without its credentials and query, which often holds a secret.
func (r *Route) String() string { return r.shown }

// NewRoute checks the capability for a serialized http(s) URL, and picks connections by the file's environment.
func NewRoute(h *op.Host, href string) (*Route, error) {
	scheme, rest, _ := strings.Cut(href, "://")
	rest, _, _ = strings.Cut(rest, "#")
	rest, query, hasQuery := strings.Cut(rest, "?")
	host, path, _ := strings.Cut(rest, "/")
	host, path = host[strings.LastIndexByte(host, '@')+1:], "/"+path
	target := &url.URL{Scheme: scheme, Host: host, Opaque: path, RawQuery: query, ForceQuery: hasQuery}
	if err := checkHost(h, target); err != nil {
		return nil, err
	}
	proxy, err := proxyFor(h, target)
	if err != nil {
		return nil, err
	}
	if proxy != nil && scheme == "http" && !strings.HasPrefix(proxy.Scheme, "socks") {
		target.Opaque = "//" + host + path
	} else if plain, err := url.PathUnescape(path); err == nil && strings.HasPrefix(path, "//") {
		target.Opaque, target.Path, target.RawPath = "", plain, path // such an Opaque would pass for a host
	}
	transport, err := op.State[pools](h).get(h, proxy, scheme == "https")
	if err != nil {
		return nil, err
	}
	return &Route{target, transport, transport.TLSClientConfig.RootCAs, scheme + "://" + host + path}, nil
}

// Failure words an error of the transport as Node does.
func (r *Route) Failure(err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return &op.Error{Name: "SocketError", Code: "UND_ERR_SOCKET", Message: "other side closed"}
	}
	return sockets.ClientFailure(err, r.roots)
}

func checkHost(h *op.Host, u *url.URL) error {
	port, err := strconv.Atoi(u.Port())
	if err != nil {
		switch u.Scheme {
		case "http":
			port = 80
		case "https":
			port = 443
		default:
			port = 1080 // SOCKS
		}
	}
	return h.Caps.CheckNet(u.Hostname(), port)
}

// setting prefers the lower-case variable, as curl and Node do.
func setting(h *op.Host, lower string) (name, value string) {
	for _, name = range []string{lower, strings.ToUpper(lower)} {
		if value, _ = h.Env.Get(name); value != "" {
			break
		}
	}
	return name, value
}

func proxyFor(h *op.Host, target *url.URL) (*url.URL, error) {
	name, value := setting(h, target.Scheme+"_proxy")
	if value == "" {
		return nil, nil
	}
	_, except := setting(h, "no_proxy")
	config := httpproxy.Config{HTTPProxy: value, HTTPSProxy: value, NoProxy: except}
	proxy, err := config.ProxyFunc()(target)
	if err != nil {
		return nil, fmt.Errorf("%s is not a valid proxy URL", name) // the value may hold a password
	}
	if proxy != nil && !h.Env.Inherited(name, value) {
		// Otherwise a guest could reach any host by calling it a proxy.
		err = checkHost(h, proxy)
	}
	return proxy, err
}

// pools holds one file's connections, apart for each setting that they were made under.
type pools struct {
	mu         sync.Mutex
	transports map[poolKey]*http.Transport
}

type poolKey struct {
	proxy, extraRoots string
	trustAll          bool
}

func (p *pools) get(h *op.Host, proxy *url.URL, secure bool) (*http.Transport, error) {
	var key poolKey
	if proxy != nil {
		key.proxy, secure = proxy.String(), secure || proxy.Scheme == "https"
	}
	if secure {
		reject, _ := h.Env.Get("NODE_TLS_REJECT_UNAUTHORIZED")
		key.trustAll = reject == "0"
		key.extraRoots, _ = h.Env.Get("NODE_EXTRA_CA_CERTS")
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if known := p.transports[key]; known != nil {
		return known, nil
	}
	config := &tls.Config{InsecureSkipVerify: key.trustAll}
	if key.extraRoots != "" {
		var err error
		if config.RootCAs, err = sockets.Roots(h); err != nil {
			return nil, err
		}
	}
	if p.transports == nil {
		p.transports = map[poolKey]*http.Transport{}
	}
	p.transports[key] = &http.Transport{
		Proxy: http.ProxyURL(proxy),
		DialContext: func(ctx context.Context, _, address string) (net.Conn, error) {
			return sockets.Dial(ctx, h, address)
		},
		TLSClientConfig:     config,
		DisableCompression:  true,
		MaxIdleConnsPerHost: 256,
		// Shorter than the 5 s after which Node's servers hang up.
		IdleConnTimeout: 4 * time.Second,
	}
	return p.transports[key], nil
}

// Close drops the idle connections. Busy ones end with their requests.
func (p *pools) Close() error {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, transport := range p.transports {
		transport.CloseIdleConnections()
	}
	return nil
}
