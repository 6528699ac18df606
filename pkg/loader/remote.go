package loader

import (
	"path"
	"strings"
	"sync"

	"avril/pkg/project"

	whatwg "github.com/nlnwa/whatwg-url/url"
)

var urlParser = sync.OnceValue(func() whatwg.Parser { return whatwg.NewParser() })

func isWeb(url string) bool {
	return strings.HasPrefix(url, "https://") || strings.HasPrefix(url, "http://")
}

// originOf returns a web URL up to and including the slash after its host.
func originOf(url string) string {
	scheme, rest, _ := strings.Cut(url, "://")
	host, _, _ := strings.Cut(rest, "/")
	return scheme + "://" + host + "/"
}

// web resolves a URL, or a reference relative to base, without fetching it.
func (l *Loader) web(base, reference string) (*target, error) {
	url, err := urlParser().ParseRef(base, reference)
	if err != nil {
		return nil, typeError("ERR_INVALID_URL", "Invalid URL %q", reference)
	}
	return l.webTarget(url.Href(false)), nil
}

func (l *Loader) webTarget(url string) *target {
	alias, _ := l.store.PackageOf(url)
	return &target{url: url, remote: true, alias: alias}
}

// jsr returns a target that stands for a package until fetch has picked its version: even that takes a request,
// so it must be authorised first.
func (l *Loader) jsr(specifier string) (*target, error) {
	parts, err := project.ParseSpecifier(specifier)
	if err != nil {
		return nil, typeError("ERR_INVALID_MODULE_SPECIFIER", "%v", err)
	}
	registry, err := l.store.Registry()
	return &target{url: registry + parts.Name + "/", remote: true, alias: specifier, jsr: "jsr:" + parts.Name + parts.Subpath}, err
}

// fetch downloads a remote target. judge sees each further URL on the way before it is requested.
func (l *Loader) fetch(t *target, judge func(hop *target) error) (*target, error) {
	url := t.url
	check := func(url string) error { return judge(l.webTarget(url)) }
	if t.jsr != "" {
		var err error
		if url, err = l.store.ResolveJSR(t.alias); err != nil {
			return nil, err
		}
		if err := check(url); err != nil {
			return nil, err
		}
	}
	source, err := l.store.Fetch(url, check)
	if err != nil {
		return nil, err
	}
	final := l.webTarget(source.URL)
	if _, hash, ok := strings.Cut(url, "#"); ok && !strings.Contains(final.url, "#") {
		final.url += "#" + hash
	}
	name, _ := cutSuffix(source.URL)
	final.mediaType, final.text = source.ContentType, stringOf(source.Body)
	final.extension = extensionFor(source.ContentType, path.Ext(name))
	return final, nil
}
