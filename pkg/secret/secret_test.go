package secret

import (
	"encoding/base64"
	"encoding/hex"
	"math/rand/v2"
	"testing"
)

func TestHides(t *testing.T) {
	m := NewMasker([]string{"API_TOKEN=hunter2", "HOME=/home/ada", "EMPTY_KEY="}, []string{"DSN=plain-words", "PORT=80"})
	for _, c := range []struct {
		name, value string
		want        bool
	}{
		{"pos", "80", false},
		{"src", "hello world", false},
		{"file", "/home/ada/projects/shop/src/lexer_test.ts", false},
		{"run", "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaab", false},
		{"passed", "true", false},
		{"header", "x hunter2 y", true},
		{"text", "some plain-words", true},
		{"this.apiKey", "x", true},
		{"url", "postgres://ada:pw@db/shop", true},
		{"url", "https://example.test/?access_token=abcd", true},
		{"line", "Bearer abc.def.ghi", true},
		{"pem", "-----BEGIN PRIVATE KEY-----\nabc", true},
	} {
		if got := m.Hides(c.name, c.value); got != c.want {
			t.Errorf("Hides(%q, %q) = %v", c.name, c.value, got)
		}
	}
	if got := m.Scrub(`child "curl -u hunter2 http://a:b@host/"`); got != `child "curl -u <masked> http<masked>host/"` {
		t.Errorf("Scrub gave %s", got)
	}
}

func TestRandomStringsAreHidden(t *testing.T) {
	source, m := rand.NewChaCha8([32]byte{1}), NewMasker(nil, nil)
	for range 500 {
		key := make([]byte, 24)
		_, _ = source.Read(key)
		for _, text := range []string{hex.EncodeToString(key), base64.StdEncoding.EncodeToString(key), base64.RawURLEncoding.EncodeToString(key)} {
			if !m.Hides("value", text) {
				t.Errorf("%s is shown", text)
			}
		}
	}
}
