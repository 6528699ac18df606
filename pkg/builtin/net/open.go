package net

import (
	"context"
	"net"
	"net/netip"
	"strconv"
	"syscall"

	"golang.org/x/sys/unix"

	"avril/pkg/capability"
	"avril/pkg/op"
)

// Target is where to connect or listen: a Unix socket's Path, or else Host and Port.
type Target struct {
	Path string `js:",omitempty"`
	Host string `js:",omitempty"`
	Port int    `js:",omitempty"`
	// Family is 4, 6, or 0 for either.
	Family       int    `js:",omitempty"`
	LocalAddress string `js:",omitempty"`
	LocalPort    int    `js:",omitempty"`
	ReusePort    bool   `js:",omitempty"`
}

// Opened is a new socket or listener.
type Opened struct {
	Handle        op.Handle
	Local, Remote Endpoint
}

func withFamily(network string, family int) string {
	if family == 0 {
		return network
	}
	return network + strconv.Itoa(family)
}

// lookup gives a name's addresses.
func lookup(h *op.Host, name string, family int) ([]string, error) {
	if err := h.Caps.CheckNet(name, capability.AnyPort); err != nil {
		return nil, err
	}
	found, err := resolve(h, name, family)
	addresses := make([]string, len(found))
	for i, ip := range found {
		addresses[i] = ip.Unmap().String()
	}
	return addresses, err
}

func resolve(h *op.Host, name string, family int) ([]netip.Addr, error) {
	found, err := net.DefaultResolver.LookupNetIP(h.Ctx, withFamily("ip", family), name)
	if _, wrongFamily := err.(*net.AddrError); wrongFamily {
		err = &net.DNSError{Name: name, IsNotFound: true}
	}
	return found, failure("getaddrinfo", err)
}

// socketPath needs both kinds of file access, as a socket carries data both ways.
func socketPath(h *op.Host, path string) (string, error) {
	if path[0] == 0 {
		// Linux's abstract names are in no folder, so only a grant of all the network covers them.
		return "@" + path[1:], h.Caps.CheckNet("@"+path[1:], capability.AnyPort)
	}
	if _, err := h.Caps.CheckPath(capability.Read, h.Abs(path), true); err != nil {
		return "", err
	}
	return h.Caps.CheckPath(capability.Write, h.Abs(path), true)
}

// checkAddress judges what a name has resolved to, just before it is dialled.
func checkAddress(h *op.Host, address string) error {
	to, err := netip.ParseAddrPort(address)
	if err != nil {
		return err
	}
	reached := []string{to.Addr().String()}
	if to.Addr().Unmap().IsUnspecified() {
		reached = append(reached, "127.0.0.1", "::1")
	}
	for _, ip := range reached {
		if err := h.Caps.CheckAddress(ip, int(to.Port())); err != nil {
			return err
		}
	}
	return nil
}

func connect(h *op.Host, to Target) (Opened, error) {
	dialer := net.Dialer{KeepAlive: -1}
	network, address := withFamily("tcp", to.Family), net.JoinHostPort(to.Host, strconv.Itoa(to.Port))
	var err error
	if to.Path != "" {
		network = "unix"
		address, err = socketPath(h, to.Path)
	} else {
		err = h.Caps.CheckNet(to.Host, to.Port)
		dialer.Control = func(_, resolved string, _ syscall.RawConn) error { return checkAddress(h, resolved) }
		if to.LocalAddress != "" || to.LocalPort != 0 {
			dialer.LocalAddr = &net.TCPAddr{IP: net.ParseIP(to.LocalAddress), Port: to.LocalPort}
		}
	}
	if err != nil {
		return Opened{}, err
	}
	conn, err := dialer.DialContext(h.Ctx, network, address)
	if err != nil {
		return Opened{}, failure("connect", err)
	}
	return adopt(h, conn)
}

type listener struct{ net.Listener }

func (l listener) String() string { return "server listening on " + l.Addr().String() }

// listen takes no Host to mean every interface. Family 6 then shuts IPv4 out.
func listen(h *op.Host, at Target) (Opened, error) {
	config := net.ListenConfig{KeepAlive: -1}
	config.SetMultipathTCP(false)
	if at.ReusePort {
		config.Control = func(_, _ string, raw syscall.RawConn) error {
			return control(raw, func(fd int) error { return unix.SetsockoptInt(fd, unix.SOL_SOCKET, unix.SO_REUSEPORT, 1) })
		}
	}
	network, address, err := listenAddress(h, at)
	if err != nil {
		return Opened{}, err
	}
	l, err := config.Listen(context.WithoutCancel(h.Ctx), network, address)
	if err != nil {
		return Opened{}, failure("listen", err)
	}
	return Opened{Handle: h.Add(listener{l}), Local: endpointOf(l.Addr())}, nil
}

func listenAddress(h *op.Host, at Target) (network, address string, err error) {
	if at.Path != "" {
		address, err = socketPath(h, at.Path)
		return "unix", address, err
	}
	if at.Host == "" {
		return withFamily("tcp", at.Family), ":" + strconv.Itoa(at.Port), h.Caps.CheckNet("0.0.0.0", at.Port)
	}
	if err := h.Caps.CheckNet(at.Host, at.Port); err != nil {
		return "", "", err
	}
	found, err := resolve(h, at.Host, 0)
	if err != nil {
		return "", "", err
	}
	ip := found[0].Unmap()
	if ip.Is4() {
		at.Family = 4 // Go would widen 0.0.0.0 to IPv6
	}
	address = net.JoinHostPort(ip.String(), strconv.Itoa(at.Port))
	return withFamily("tcp", at.Family), address, h.Caps.CheckAddress(ip.String(), at.Port)
}

func accept(h *op.Host, handle op.Handle) (Opened, error) {
	l, err := op.Get[listener](h, handle)
	if err != nil {
		return Opened{}, err
	}
	conn, err := l.Accept()
	if err != nil {
		return Opened{}, failure("accept", err)
	}
	return adopt(h, conn)
}
