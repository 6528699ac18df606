// Package url puts the WHATWG URL parser behind ops. URLs cross as their serialization.
package url

import (
	"strings"
	"sync"

	whatwg "github.com/nlnwa/whatwg-url/url"

	"avril/pkg/op"
)

// Ops lists the group "url".
func Ops() []op.Op {
	return []op.Op{
		op.Sync("parse", op.Pure(), func(_ *op.Host, input, base string) string { return Resolve(input, base) }),
		op.Sync("update", op.Pure(), update),
	}
}

// The library predates the standard's escaping of "^" in paths.
var parser = sync.OnceValue(func() whatwg.Parser {
	return whatwg.NewParser(whatwg.WithPathPercentEncodeSet(whatwg.PathPercentEncodeSet.Set('^')))
})

// Resolve serializes input, read against base unless that is empty. It returns "" for an invalid URL.
func Resolve(input, base string) string {
	u, err := parser().ParseRef(base, input)
	if err != nil {
		return ""
	}
	href := u.Href(false)
	// It also predates the escaping of a space that ends an opaque path.
	if end := strings.IndexAny(href, "?#"); u.OpaquePath() && end > 0 && href[end-1] == ' ' {
		return href[:end-1] + "%20" + href[end:]
	}
	return href
}

// update applies the setter of one part to a valid URL.
func update(_ *op.Host, href, part, value string) (string, error) {
	u, err := parser().Parse(href)
	if err != nil {
		return "", err
	}
	switch part {
	case "protocol":
		u.SetProtocol(value)
	case "username":
		u.SetUsername(value)
	case "password":
		u.SetPassword(value)
	case "host":
		u.SetHost(value)
	case "hostname":
		u.SetHostname(value)
	case "port":
		u.SetPort(value)
	case "pathname":
		u.SetPathname(value)
	case "search":
		u.SetSearch(value)
	case "hash":
		u.SetHash(value)
	}
	return u.Href(false), nil
}
