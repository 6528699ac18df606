package fetch

import (
	"net/url"
	"testing"

	"avril/pkg/op"
)

func TestProxyChoice(t *testing.T) {
	both := []string{"HTTP_PROXY=upper:1", "http_proxy=lower:1", "HTTPS_PROXY=secure:1", "NO_PROXY=.inner.test, direct.test:81"}
	for target, want := range map[string]string{
		"http://shop.test":       "lower:1",
		"https://shop.test":      "secure:1",
		"http://a.inner.test":    "",
		"http://direct.test:81":  "",
		"http://direct.test:82":  "lower:1",
		"https://localhost:8443": "",
	} {
		parsed, err := url.Parse(target)
		if err != nil {
			t.Fatal(err)
		}
		proxy, err := proxyFor(&op.Host{Env: op.NewEnv(both)}, parsed)
		got := ""
		if proxy != nil {
			got = proxy.Host
		}
		if err != nil || got != want {
			t.Errorf("%s goes through %q (%v), want %q", target, got, err, want)
		}
	}
}
