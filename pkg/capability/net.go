package capability

import (
	"fmt"
	"net"
	"net/netip"
	"strconv"
	"strings"
)

// AnyPort asks CheckNet about a host as such, as for a name lookup: a grant for any of its ports will do.
const AnyPort = -1

// hostRule is a host, "*.domain" or nothing, with one port or AnyPort.
type hostRule struct {
	name string
	port int
}

// CheckNet judges connecting to, or listening on, a host and port.
func (s *Set) CheckNet(host string, port int) error {
	st := s.state.Load()
	if st.whole[Net] {
		return nil
	}
	return st.judge(netRequest(host, port))
}

// CheckAddress judges the IP address that an allowed name resolved to. Only
// --deny-net applies, so that no name is a way around a denied address.
func (s *Set) CheckAddress(ip string, port int) error {
	r := netRequest(ip, port)
	if typed, ok := s.state.Load().deny[Net].find(r.touches); ok {
		return &Denied{Net, r.resource, refusedBy(Net, typed)}
	}
	return nil
}

func netRequest(host string, port int) request {
	host = normalHost(host)
	resource := host
	if port != AnyPort {
		resource = net.JoinHostPort(host, strconv.Itoa(port))
	}
	onPort := func(r rule) bool { return r.host.port == AnyPort || r.host.port == port }
	covers := func(r rule) bool { return r.host.names(host) && (onPort(r) || port == AnyPort) }
	// The kernel takes the unspecified address for loopback, so a denial of that reaches it.
	unspecified := host == "0.0.0.0" || host == "::"
	touches := func(r rule) bool {
		return onPort(r) && (r.host.names(host) || unspecified && (r.host.names("127.0.0.1") || r.host.names("::1")))
	}
	return request{kind: Net, resource: resource, value: resource, covers: covers, touches: touches}
}

func (h hostRule) names(host string) bool {
	if suffix, ok := strings.CutPrefix(h.name, "*"); ok {
		return strings.HasSuffix(host, suffix)
	}
	return h.name != "" && h.name == host
}

// normalHost gives the spellings of one host the same text.
func normalHost(host string) string {
	host = strings.TrimSuffix(strings.ToLower(strings.Trim(host, "[]")), ".")
	if ip, err := netip.ParseAddr(host); err == nil {
		return ip.Unmap().WithZone("").String()
	}
	return host
}

func parseHostRule(value string) (hostRule, error) {
	invalid := fmt.Errorf("%q is not a host (write example.com, example.com:443, *.example.com or [::1]:80)", value)
	h := hostRule{name: value, port: AnyPort}
	if name, port, err := net.SplitHostPort(value); err == nil {
		number, err := strconv.ParseUint(port, 10, 16)
		if err != nil {
			return hostRule{}, invalid
		}
		h = hostRule{name, int(number)}
	}
	h.name = normalHost(h.name)
	if _, err := netip.ParseAddr(h.name); err == nil {
		return h, nil
	}
	name := strings.TrimPrefix(h.name, "*.")
	if name == "" || strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789-_.") != "" {
		return hostRule{}, invalid
	}
	return h, nil
}
