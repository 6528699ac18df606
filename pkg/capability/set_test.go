package capability

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"avril/pkg/options"
)

func authority(flags ...string) options.Authority {
	a := options.Authority{Allow: map[string][]string{}, Deny: map[string][]string{}}
	for _, flag := range flags {
		name, value, hasValue := strings.Cut(flag, "=")
		verb, kind, _ := strings.Cut(name, "-")
		var values []string
		if hasValue {
			values = strings.Split(value, ",")
		}
		map[string]map[string][]string{"allow": a.Allow, "deny": a.Deny}[verb][kind] = values
	}
	return a
}

func newSet(t *testing.T, cwd string, flags ...string) *Set {
	s, err := New(authority(flags...), cwd)
	must(t, err)
	return s
}

func isDenied(err error) bool {
	_, ok := errors.AsType[*Denied](err)
	return ok
}

// expect takes pairs of a check's result and the end of its message, which is empty for success.
func expect(t *testing.T, pairs ...any) {
	t.Helper()
	for i := 0; i < len(pairs); i += 2 {
		got, want := pairs[i], pairs[i+1].(string)
		if (got == nil) != (want == "") || !strings.HasSuffix(fmt.Sprint(got), want) {
			t.Errorf("case %d: got %v, want %q", i/2+1, got, want)
		}
	}
}

func read(s *Set, path string) error {
	_, err := s.CheckPath(Read, path, true)
	return err
}

func TestMessages(t *testing.T) {
	s := newSet(t, "/srv/app", "allow-read=data", "deny-read=data/key", "deny-env")
	expect(t,
		read(s, "/srv/app/.env"), `read access to "/srv/app/.env" (grant it with --allow-read=.env)`,
		read(s, "/srv/it's; x"), `(grant it with --allow-read='/srv/it'\''s; x')`,
		read(s, "/srv/app/data/key"), "(refused by --deny-read=data/key)",
		s.CheckEnv("HOME"), `env access to "HOME" (refused by --deny-env)`,
	)
}

func TestPledgeOnlyNarrowsAndOnlyItsOwnSet(t *testing.T) {
	parent := newSet(t, "/p", "allow-read=a,b", "allow-net", "allow-env")
	s := parent.Child()
	must(t, s.Pledge(map[Kind][]string{Read: {"a/x", "c"}, Net: nil, Env: {}}, "/p"))
	must(t, s.Pledge(map[Kind][]string{Read: nil, Net: nil, Env: nil, Run: nil}, "/p"))
	expect(t,
		read(s, "/p/a/x/f"), "", s.CheckNet("h", 1), "", read(parent, "/p/b"), "",
		read(s, "/p/b"), "(given up by pledge())",
		read(s, "/p/c"), "(grant it with --allow-read=c)",
		s.CheckEnv("HOME"), "(given up by pledge())",
		s.CheckRun("x", ""), "(given up by pledge())",
		s.CheckImport("/p/m.ts", true), "(given up by pledge())",
	)
	if s.Unrestricted(Env) || !s.Unrestricted(Net) || !parent.Unrestricted(Env) {
		t.Error("Unrestricted disagrees with the checks")
	}
}

func TestHosts(t *testing.T) {
	s := newSet(t, "/", "allow-net=Example.test,api.test:443,*.cdn.test,[::1]:80,127.0.0.1", "deny-net=example.test:25,127.0.0.1:22")
	expect(t,
		s.CheckNet("EXAMPLE.test.", 80), "", s.CheckNet("api.test", 443), "", s.CheckNet("api.test", AnyPort), "",
		s.CheckNet("a.b.cdn.test", 1), "", s.CheckNet("0:0::1", 80), "", s.CheckAddress("192.0.2.1", 80), "",
		s.CheckNet("api.test", 80), "--allow-net=api.test:80)",
		s.CheckNet("sub.example.test", 80), "--allow-net=sub.example.test:80)",
		s.CheckNet("evilcdn.test", 80), "--allow-net=evilcdn.test:80)",
		s.CheckNet("example.test", 25), "--deny-net=example.test:25)",
		s.CheckAddress("0.0.0.0", 22), "--deny-net=127.0.0.1:22)",
		s.CheckAddress("::ffff:127.0.0.1", 22), "--deny-net=127.0.0.1:22)",
	)
}

func TestBadFlags(t *testing.T) {
	for _, flag := range []string{"allow-net=https://a.test", "deny-net=a.test:http", "allow-net=a.test/x", "allow-read=a,", "allow-ffi", "deny-js-exec=jsr:@t/a@1"} {
		if _, err := New(authority(flag), "/"); err == nil {
			t.Errorf("%s was accepted", flag)
		}
	}
}

func TestProgramsAreKnownByPath(t *testing.T) {
	dir := tree(t, "bin/box", "bin/ls>box", "bin/sh>box", "mine/ls", "mine/alias>../bin/ls")
	t.Setenv("PATH", dir+"/bin")
	allowed, denied := newSet(t, dir, "allow-run=ls"), newSet(t, dir, "deny-run=ls")
	expect(t,
		allowed.CheckRun("ls", dir+"/bin/ls"), "", allowed.CheckRun("./bin/ls", dir+"/bin/ls"), "",
		allowed.CheckRun("sh", dir+"/bin/sh"), "--allow-run=sh)",
		allowed.CheckRun("ls", dir+"/mine/ls"), "--allow-run="+dir+"/mine/ls)",
		denied.CheckRun("./mine/alias", dir+"/mine/alias"), "--deny-run=ls)",
	)
}

func TestImports(t *testing.T) {
	s := newSet(t, "/p", "allow-js-exec=plugins,https://cdn.test/lib,jsr:@t/a,other.test:8080", "deny-read=secret", "deny-net=bad.test")
	expect(t,
		s.CheckImport("/p/plugins/a.ts", false), "", s.CheckImport("/p/a.ts", true), "",
		s.CheckImport("https://CDN.test:443/lib/a.js", false), "", s.CheckImport("http://other.test:8080/a.js", false), "",
		s.CheckImport("https://jsr.test/@t/a/1.0.0/mod.ts", false, "jsr:@t/a@1.0.0"), "",
		s.CheckImport("https://jsr.test/@t/ab/", false, "jsr:@t/ab@^1/x"), "--allow-js-exec=jsr:@t/ab)",
		s.CheckImport("/p/a.ts", false), "--allow-js-exec=a.ts)",
		s.CheckImport("https://cdn.test/lib2/a.js", false), "/lib2/a.js)",
		s.CheckImport("https://cdn.test/lib/%2e%2e/a.js", false), "/a.js)",
		s.CheckImport("/p/secret/a.json", true), "--deny-read=secret)",
		s.CheckImport("https://bad.test/a.js", true), "--deny-net=bad.test)",
	)
}

func TestProcessFilesNeedWhatTheyExpose(t *testing.T) {
	expect(t,
		read(newSet(t, "/", "allow-read"), "/proc/self/environ"), "with -A and no --deny flag)",
		read(newSet(t, "/", "allow-read", "allow-env"), "/proc/self/environ"), "",
	)
}
