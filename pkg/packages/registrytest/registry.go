// Package registrytest serves a folder on loopback as a JSR registry and a web server, for tests.
//
// The folder is read anew for each request:
//
//	@scope/name/1.0.0/...       a version's files; meta.json and 1.0.0_meta.json are derived from them
//	@scope/name/1.0.0/jsr.json  optional: {"exports": {...}, "yanked": true}; by default "." is ./mod.ts
//	PATH                        served as it is, even in place of a derived file
//	PATH.head                   a status on the first line, then headers; $NAME is expanded
//	PATH.faults                 statuses that the first requests get, such as "503 429"
package registrytest

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
)

// Server is a running registry.
type Server struct {
	*httptest.Server
	files  fs.FS
	getenv func(string) string

	unplugged atomic.Bool

	mu       sync.Mutex
	requests []string
	served   map[string]int
}

// Start serves dir. getenv supplies the variables of .head files.
func Start(dir string, getenv func(string) string) *Server {
	s := &Server{files: os.DirFS(dir), getenv: getenv, served: map[string]int{}}
	s.Server = httptest.NewServer(s)
	return s
}

// TakeRequests returns the paths asked for since the last call, sorted.
func (s *Server) TakeRequests() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	taken := s.requests
	s.requests = nil
	slices.Sort(taken)
	return taken
}

// Unplug makes the server cut every request. Unlike Close, it lets nobody else have the port.
func (s *Server) Unplug() { s.unplugged.Store(true) }

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if s.unplugged.Load() {
		panic(http.ErrAbortHandler)
	}
	name := strings.TrimPrefix(r.URL.Path, "/")
	s.mu.Lock()
	s.requests = append(s.requests, r.URL.Path)
	earlier := s.served[name]
	s.served[name]++
	s.mu.Unlock()

	faults, _ := fs.ReadFile(s.files, name+".faults")
	if statuses := strings.Fields(string(faults)); earlier < len(statuses) {
		status, _ := strconv.Atoi(statuses[earlier])
		w.WriteHeader(status)
		return
	}
	body, err := fs.ReadFile(s.files, name)
	if strings.HasPrefix(name, "@") && strings.Contains(r.Header.Get("Accept"), "text/html") {
		body, err = []byte("<!doctype html>"), nil
	} else if err != nil {
		body, err = s.derive(name)
	}
	status := http.StatusOK
	if err != nil {
		status = http.StatusNotFound
	}
	// A nil value stops net/http from guessing a type.
	w.Header()["Content-Type"] = nil
	if head, err := fs.ReadFile(s.files, name+".head"); err == nil {
		lines := strings.Split(strings.TrimSpace(os.Expand(string(head), s.getenv)), "\n")
		status, _ = strconv.Atoi(lines[0])
		for _, line := range lines[1:] {
			key, value, _ := strings.Cut(line, ": ")
			w.Header().Set(key, value)
		}
	}
	w.WriteHeader(status)
	_, _ = w.Write(body)
}

type object = map[string]any

func (s *Server) derive(name string) ([]byte, error) {
	if dir, ok := strings.CutSuffix(name, "_meta.json"); ok {
		return s.manifest(dir)
	}
	dir, ok := strings.CutSuffix(name, "/meta.json")
	entries, err := fs.ReadDir(s.files, dir)
	if !ok || err != nil {
		return nil, fs.ErrNotExist
	}
	versions := object{}
	for _, entry := range entries {
		if !entry.IsDir() {
			continue
		}
		versions[entry.Name()] = object{}
		if s.settings(path.Join(dir, entry.Name())).Yanked {
			versions[entry.Name()] = object{"yanked": true}
		}
	}
	return json.Marshal(object{"scope": path.Dir(dir)[1:], "name": path.Base(dir), "versions": versions})
}

type settings struct {
	Exports map[string]string
	Yanked  bool
}

func (s *Server) settings(dir string) (found settings) {
	data, _ := fs.ReadFile(s.files, dir+"/jsr.json")
	_ = json.Unmarshal(data, &found)
	if found.Exports == nil {
		found.Exports = map[string]string{".": "./mod.ts"}
	}
	return found
}

func (s *Server) manifest(dir string) ([]byte, error) {
	manifest, graph := object{}, object{}
	err := fs.WalkDir(s.files, dir, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || entry.Name() == "jsr.json" || slices.Contains([]string{".head", ".faults"}, path.Ext(name)) {
			return err
		}
		data, err := fs.ReadFile(s.files, name)
		file := strings.TrimPrefix(name, dir)
		manifest[file] = object{"size": len(data), "checksum": fmt.Sprintf("sha256-%x", sha256.Sum256(data))}
		graph[file] = object{"dependencies": dependencies(string(data))}
		return err
	})
	if err != nil {
		return nil, err
	}
	return json.Marshal(object{"manifest": manifest, "moduleGraph2": graph, "exports": s.settings(dir).Exports})
}

// dependencies knows only the one-line imports that fixtures use.
func dependencies(source string) (found []object) {
	statement := regexp.MustCompile(`(?m)^(import|export) (type )?(?:[^"\n]* from )?"([^"]+)"`)
	for _, m := range statement.FindAllStringSubmatch(source, -1) {
		kind := m[1]
		if m[2] != "" {
			kind += "Type"
		}
		found = append(found, object{"type": "static", "kind": kind, "specifier": m[3]})
	}
	return found
}
