package net

import (
	"context"
	"errors"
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
	return found, failure("getaddrinfo", asNotFound(err, name))
}

// asNotFound makes a name with no address of the wanted family an unknown name, as getaddrinfo does.
func asNotFound(err error, name string) error {
	if _, wrongFamily := errors.AsType[*net.AddrError](err); wrongFamily {
		return &net.DNSError{Name: name, IsNotFound: true}
	}
	return err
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
		return Opened{}, failure("connect", asNotFound(err, to.Host))
	}
	return (&socket{local: endpointOf(conn.LocalAddr()), remote: endpointOf(conn.RemoteAddr())}).detach(h, conn)
}

// connectNow connects to one of the guest's own listeners, which takes no waiting.
// On any failure it gives nothing, and connect can find the reason.
func connectNow(h *op.Host, host string, port int) *Opened {
	ip, err := netip.ParseAddr(host)
	if err != nil || h.Caps.CheckNet(host, port) != nil || checkAddress(h, netip.AddrPortFrom(ip, uint16(port)).String()) != nil {
		return nil
	}
	family, to := unix.AF_INET6, unix.Sockaddr(&unix.SockaddrInet6{Addr: ip.As16(), Port: port})
	if ip.Is4() {
		family, to = unix.AF_INET, &unix.SockaddrInet4{Addr: ip.As4(), Port: port}
	}
	fd, err := newDescriptor(family)
	if err != nil {
		return nil
	}
	if unix.Connect(fd, to) == unix.EINPROGRESS {
		for _, err = poll(fd, unix.POLLOUT, 100); errors.Is(err, unix.EINTR); {
			_, err = poll(fd, unix.POLLOUT, 100)
		}
	}
	if to, err = unix.Getpeername(fd); err != nil {
		_ = unix.Close(fd) // it never opened
		return nil
	}
	return connected(h, fd, to)
}

func connected(h *op.Host, fd int, remote unix.Sockaddr) *Opened {
	local, _ := unix.Getsockname(fd) // fails only for a socket that has been reset, which its first read reports
	opened := (&socket{fd: fd, local: rawEndpoint(local), remote: rawEndpoint(remote)}).open(h)
	setNoDelay(h, opened.Handle, true)
	return &opened
}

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
	if onPath, ok := l.(*net.UnixListener); ok {
		onPath.SetUnlinkOnClose(false)
	}
	return (&socket{local: endpointOf(l.Addr()), listening: true}).detach(h, l)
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

// accept gives nothing if no connection is waiting.
func accept(h *op.Host, handle op.Handle) (*Opened, error) {
	var fd int
	var remote unix.Sockaddr
	err := use(h, handle, func(s *socket) (err error) {
		fd, remote, err = acceptDescriptor(s.fd)
		return err
	})
	switch {
	case err == nil:
		return connected(h, fd, remote), nil
	case errors.Is(err, unix.EAGAIN), errors.Is(err, unix.ECONNABORTED):
		return nil, nil
	}
	return nil, failure("accept", err)
}
