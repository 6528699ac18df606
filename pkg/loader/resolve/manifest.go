package resolve

import (
	"bytes"
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
)

// Manifest is the part of a package.json that shapes loading.
type Manifest struct {
	Path, Name, Version string
	// Type is "module", "commonjs" or neither.
	Type string
	// TSConfig is the file that a tsconfig.json gets when it extends the package.
	TSConfig         string
	main             string
	exports, imports *target
}

// Dir returns the package's folder.
func (m *Manifest) Dir() string { return filepath.Dir(m.Path) }

// target is a value under "exports" or "imports". The order of an object's keys matters.
type target struct {
	kind   targetKind
	text   string
	keys   []string
	values []*target
	index  map[string]*target
}

type targetKind uint8

const (
	nullTarget targetKind = iota
	textTarget
	listTarget
	objectTarget
	invalidTarget
)

func parseManifest(path, text string) (*Manifest, error) {
	var fields map[string]json.RawMessage
	if err := json.Unmarshal([]byte(strings.TrimPrefix(text, "\uFEFF")), &fields); err != nil {
		return nil, &Error{"ERR_INVALID_PACKAGE_CONFIG", fmt.Sprintf("Invalid package config %s: %v", path, err)}
	}
	field := func(name string) (value string) {
		// A field of another type counts as absent, as it does in Node.
		_ = json.Unmarshal(fields[name], &value)
		return value
	}
	tree := func(name string) *target {
		if raw := fields[name]; raw != nil && string(raw) != "null" {
			return parseTarget(json.NewDecoder(bytes.NewReader(raw)))
		}
		return nil
	}
	return &Manifest{
		Path: path, Name: field("name"), Version: field("version"), Type: field("type"), TSConfig: field("tsconfig"),
		main: field("main"), exports: tree("exports"), imports: tree("imports"),
	}, nil
}

// parseTarget reads JSON that is known to be valid.
func parseTarget(d *json.Decoder) *target {
	token, _ := d.Token()
	switch token := token.(type) {
	case nil:
		return &target{kind: nullTarget}
	case string:
		return &target{kind: textTarget, text: token}
	case json.Delim:
		t := &target{kind: listTarget}
		if token == '{' {
			t.kind, t.index = objectTarget, map[string]*target{}
		}
		for d.More() {
			if t.kind == listTarget {
				t.values = append(t.values, parseTarget(d))
				continue
			}
			name, _ := d.Token()
			key, _ := name.(string)
			if t.index[key] == nil {
				t.keys = append(t.keys, key)
			}
			t.index[key] = parseTarget(d)
		}
		_, _ = d.Token()
		return t
	default:
		return &target{kind: invalidTarget, text: fmt.Sprint(token)}
	}
}
