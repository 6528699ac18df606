package net

import (
	"net"
	"net/netip"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// Endpoint is one end of a socket. A Unix socket has only its path, as Address.
type Endpoint struct {
	Address string
	Family  string `js:",omitempty"`
	Port    int
}

func (e Endpoint) String() string {
	if e.Family == "" {
		return strconv.Quote(e.Address)
	}
	return net.JoinHostPort(e.Address, strconv.Itoa(e.Port))
}

func endpointOf(addr net.Addr) Endpoint {
	tcp, ok := addr.(*net.TCPAddr)
	switch {
	case !ok:
		return Endpoint{Address: strings.TrimSuffix(addr.String(), "@")}
	case len(tcp.IP) == 0:
		return Endpoint{"::", "IPv6", tcp.Port}
	case tcp.IP.To4() != nil:
		return Endpoint{tcp.IP.String(), "IPv4", tcp.Port}
	}
	return Endpoint{tcp.AddrPort().Addr().String(), "IPv6", tcp.Port}
}

// rawEndpoint shows an IPv4 client of an IPv6 listener as ::ffff:127.0.0.1, as Node does.
func rawEndpoint(addr unix.Sockaddr) Endpoint {
	switch at := addr.(type) {
	case *unix.SockaddrInet4:
		return Endpoint{netip.AddrFrom4(at.Addr).String(), "IPv4", at.Port}
	case *unix.SockaddrInet6:
		return Endpoint{netip.AddrFrom16(at.Addr).String(), "IPv6", at.Port}
	case *unix.SockaddrUnix:
		return Endpoint{Address: strings.TrimSuffix(at.Name, "@")}
	}
	return Endpoint{}
}
