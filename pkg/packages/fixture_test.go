package packages

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"avril/pkg/atomicfile"
	"avril/pkg/options"
	"avril/pkg/packages/registrytest"
	"avril/pkg/project"
)

// fixture is a project with an avril.conf, an empty cache and a registry that serves ./registry.
type fixture struct {
	*testing.T
	dir     string
	server  *registrytest.Server
	options options.Modules
}

func newFixture(t *testing.T, files map[string]string) *fixture {
	f := &fixture{T: t, dir: t.TempDir()}
	f.write("avril.conf", "")
	for name, text := range files {
		f.write(name, text)
	}
	f.server = registrytest.Start(f.dir+"/registry", os.Getenv)
	t.Cleanup(f.server.Close)
	f.options = options.Modules{CacheDir: f.dir + "/cache", JSRRegistry: f.server.URL}
	return f
}

func (f *fixture) must(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f *fixture) write(name, text string) {
	f.must(atomicfile.Write(filepath.Join(f.dir, name), []byte(text)))
}

func (f *fixture) read(name string) string {
	data, err := os.ReadFile(filepath.Join(f.dir, name))
	f.must(err)
	return string(data)
}

// store stands for a new run.
func (f *fixture) store() *Store {
	p, err := project.Find(f.dir)
	f.must(err)
	s := New(f.options, p, nil)
	s.client.backoff = time.Millisecond
	return s
}

func load(s *Store, specifier string) (body string, err error) {
	if strings.HasPrefix(specifier, "jsr:") {
		if specifier, err = s.ResolveJSR(specifier); err != nil {
			return "", err
		}
	}
	source, err := s.Fetch(specifier, nil)
	if err != nil {
		return "", err
	}
	return string(source.Body), s.Flush()
}

func (f *fixture) loads(specifier, want string) {
	f.Helper()
	if got, err := load(f.store(), specifier); err != nil || got != want {
		f.Fatalf("%s: got %q, %v; want %q", specifier, got, err, want)
	}
}

func (f *fixture) fails(specifier, want string) {
	f.Helper()
	if got, err := load(f.store(), specifier); err == nil || !strings.Contains(err.Error(), want) {
		f.Fatalf("%s: got %q, %v; want an error with %q", specifier, got, err, want)
	}
}
