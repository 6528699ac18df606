package packages

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"path"
	"strings"
)

// hop is one answer for a URL module: a redirect or a body.
// It is stored as JSON beside the body, which stays readable.
type hop struct {
	URL         string `json:"url"`
	Location    string `json:"location,omitempty"`
	ContentType string `json:"contentType,omitempty"`
	Checksum    string `json:"checksum,omitempty"`
	body        []byte
}

const hopSuffix = ".meta.json"

// Fetch returns the verified source at an http or https URL. The caller has
// judged that URL; check, which may be nil, judges each one that a redirect
// leads to, whether from the network, the lock or a stored copy, before it is requested.
func (s *Store) Fetch(address string, check func(url string) error) (*Source, error) {
	if err := s.open(); err != nil {
		return nil, err
	}
	next, _, _ := strings.Cut(address, "#")
	for range maxRedirects + 1 {
		if f, ok := s.parseFileURL(next); ok {
			body, err := s.fetchPackageFile(f)
			if err != nil {
				return nil, err
			}
			return &Source{URL: next, Body: body}, nil
		}
		h, err := s.hops.get(next, func() (*hop, error) { return s.loadHop(next) })
		if err != nil {
			// A test may start its server and import again.
			s.hops.forget(next)
			return nil, err
		}
		if h.Location != "" && check != nil {
			if err := check(h.Location); err != nil {
				return nil, err
			}
		}
		if err := s.useHop(h); err != nil {
			return nil, err
		}
		if h.Location == "" {
			return &Source{URL: next, ContentType: h.ContentType, Body: h.body}, nil
		}
		next = h.Location
	}
	return nil, tooManyRedirects(address)
}

func (s *Store) loadHop(address string) (*hop, error) {
	if u, err := url.Parse(address); err != nil || !isWeb(u) {
		return nil, fmt.Errorf("%q is not an http or https URL", address)
	}
	if location := s.lock.get(redirects, address); location != "" {
		return &hop{URL: address, Location: location}, nil
	}
	if sum := s.lock.get(remote, address); sum != "" {
		return s.lockedHop(expectation{address, sum, s.lock.path})
	}
	if err := s.lock.mayAdd(address); err != nil {
		return nil, err
	}
	// Nothing says what an unlocked URL should hold, so a cached copy may be stale: the server comes first.
	if h, err := s.storedHop(s.vendor, expectation{url: address}); h != nil || err != nil {
		return h, err
	}
	h, err := s.downloadHop(address)
	if errors.Is(err, errUnavailable) {
		if h, err := s.storedHop(s.cache, expectation{url: address}); h != nil || err != nil {
			return h, err
		}
	}
	if err == nil {
		s.cacheHop(h)
	}
	return h, err
}

func (s *Store) lockedHop(want expectation) (*hop, error) {
	for _, f := range s.folders() {
		if h, err := s.storedHop(f, want); h != nil || err != nil {
			return h, err
		}
	}
	h, err := s.downloadHop(want.url)
	if err != nil {
		return nil, err
	}
	if err := want.verify(h.body, "the download", "if the change is expected, delete its line from the lock"); err != nil {
		return nil, err
	}
	s.cacheHop(h)
	return h, nil
}

func (s *Store) downloadHop(address string) (*hop, error) {
	r, err := s.client.get(address)
	h := &hop{URL: address, Location: r.location, ContentType: r.contentType, body: r.body}
	if r.location == "" {
		h.Checksum = checksum(r.body)
	}
	return h, err
}

// storedHop returns nil for a miss. Without a checksum in want, the record's own applies.
func (s *Store) storedHop(f folder, want expectation) (*hop, error) {
	name, h := hopName(want.url), new(hop)
	record, ok := f.read(name + hopSuffix)
	if !ok || json.Unmarshal(record, h) != nil || h.URL != want.url {
		return nil, nil
	}
	if h.Location != "" {
		if _, valid := redirects.accepts(h.Location); !valid || want.sum != "" {
			return nil, nil
		}
		return h, nil
	}
	if want.sum == "" {
		want.sum, want.authority = h.Checksum, f.path(name+hopSuffix)
	}
	body, found, err := s.storedIn(f, name, want)
	if !found || err != nil {
		return nil, err
	}
	h.body, h.Checksum = body, want.sum
	return h, nil
}

// save writes the body first, so that a record always has one.
func (h *hop) save(keep func(name string, data []byte) error) error {
	name := hopName(h.URL)
	if h.Location == "" {
		if err := keep(name, h.body); err != nil {
			return err
		}
	}
	record, err := json.MarshalIndent(h, "", "  ")
	if err != nil {
		return err
	}
	return keep(name+hopSuffix, append(record, '\n'))
}

// cacheHop ignores failure, as keepInCache does.
func (s *Store) cacheHop(h *hop) { _ = h.save(s.cache.write) }

// useHop records that a program depends on h.
func (s *Store) useHop(h *hop) error {
	if h.Location != "" {
		s.lock.set(redirects, h.URL, h.Location)
	} else {
		s.lock.set(remote, h.URL, h.Checksum)
	}
	return h.save(s.keepInVendor)
}

// hopName holds a hash of the whole URL, so that queries, case and odd paths never collide or escape.
func hopName(address string) string {
	u, _ := url.Parse(address) // loadHop has checked it.
	return "url/" + fileName(u.Host) + "/" + hexHash([]byte(address))[:16] + "-" + fileName(path.Base(u.Path))
}
