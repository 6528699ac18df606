package loader

import (
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"unicode/utf8"
	"unsafe"

	"avril/pkg/cache"
	"avril/pkg/loader/lexer"
	"avril/pkg/loader/transform"
	"avril/pkg/stack"
)

// Format says how a module's code is evaluated.
type Format uint8

// The formats. Unknown leaves it to the syntax: the linker tries CommonJS, then ESM.
const (
	Unknown Format = iota
	ESM
	CommonJS
	JSON
	Text
	Bytes
	Builtin
)

// Mode says how a module was asked for.
type Mode uint8

// The modes: an import or export statement, import(), and require().
const (
	Static Mode = iota
	Dynamic
	Require
)

// Request is one module asking for another.
type Request struct {
	Specifier string
	// Type is the import attribute: "", "json", "text" or "bytes".
	Type string
	Mode Mode
	// Line and Column are a place in the importer's Code, from 1.
	Line, Column int
}

// Module is one version of a module, ready for V8. It is immutable and shared by every isolate, and it stays the
// same pointer while its content and settings do. An isolate tells its instances apart by URL and Format.
type Module struct {
	URL string
	// Path is empty unless the module is a local file.
	Path string
	// Name is the script's name in stacks: the path with any query and hash, or else the URL.
	Name   string
	Format Format
	// Code is valid UTF-8 without a BOM or a shebang, except that for Bytes it is the file as it is.
	Code string

	source, mappings string
	settings         settings
	// slot is nil for a module that is not loaded from anywhere.
	slot *slot

	cache    *cache.Cache
	key      cache.Key
	compiled atomic.Pointer[Compiled]
	// unsaved says that the transform's result is not on disk yet.
	unsaved  atomic.Bool
	restored sync.Once

	exports   lazy[lexer.Exports]
	literals  lazy[map[string]bool]
	sourceMap lazy[*stack.Map]
	inlineMap lazy[*stack.Map]
	jsonError lazy[error]
}

// settings is all that shapes a module besides its text. Options is zero for code that runs as written.
type settings struct {
	format Format
	transform.Options
}

// Compiled is what V8 found out about a module.
type Compiled struct {
	Format    Format
	Requests  []Request
	CodeCache []byte
}

type lazy[T any] struct {
	once  sync.Once
	value T
}

func (l *lazy[T]) get(compute func() T) T {
	l.once.Do(func() { l.value = compute() })
	return l.value
}

// Source returns the text as the user wrote it.
func (m *Module) Source() string { return m.source }

// Transformed says whether Code came from the TypeScript and JSX compiler.
func (m *Module) Transformed() bool { return m.settings.Extension != "" }

// Compiled returns what SetCompiled was told, in this run or an earlier one, or nil.
func (m *Module) Compiled() *Compiled { return m.compiled.Load() }

// SetCompiled remembers c, which must not change afterwards. With a code cache it also goes to disk, in the background.
func (m *Module) SetCompiled(c *Compiled) {
	m.compiled.Store(c)
	if c != nil && len(c.CodeCache) > 0 {
		m.save(c)
	}
}

// newModule makes the module for a file's text, from the cache if that has it.
func (l *Loader) newModule(t *target, text string, s settings) (*Module, error) {
	m := &Module{URL: t.url, Path: t.path, Name: t.name(), Format: s.format, Code: text, source: text, settings: s}
	if m.Format == Bytes {
		return m, nil
	}
	m.Code = wellFormed(strings.TrimPrefix(text, "\uFEFF"))
	m.source = m.Code
	if m.Format == JSON || m.Format == Text {
		return m, nil
	}
	if rest, ok := strings.CutPrefix(m.Code, "#!"); ok {
		m.Code = "//" + rest
	}
	if !l.restore(m, text) && m.Transformed() {
		result, err := transform.Transform(m.Name, m.Code, s.Options)
		if syntax, ok := errors.AsType[*transform.SyntaxError](err); ok {
			return nil, &Error{Name: "SyntaxError", Message: syntax.Message, Path: t.place(), Line: syntax.Line, Column: syntax.Column}
		} else if err != nil {
			return nil, err
		}
		m.Code, m.mappings = result.Code, result.Mappings
		m.unsaved.Store(true)
	}
	// This saves the linker a failed compile of nearly every test file.
	if m.Format == Unknown && strings.HasPrefix(m.Code, "import ") && !strings.HasPrefix(m.Code, "import (") {
		m.Format = ESM
	}
	return m, nil
}

// wellFormed replaces each byte that is not UTF-8, so that columns stay what an editor shows.
func wellFormed(text string) string {
	if utf8.ValidString(text) {
		return text
	}
	return string([]rune(text))
}

// entryFormat is part of every cache key. Raise it when an entry's fields change.
const entryFormat = "1"

// The fields of a cache entry. The requests follow, as a specifier, a type and a place each.
const (
	codeCacheField = iota // first, where it is aligned as V8 likes it
	codeField
	mappingsField
	formatField
	requestFields
)

// restore gives m its cache key, and fills it in from the cache if it can.
// The name is in the key because a V8 code cache carries the name of its script.
func (l *Loader) restore(m *Module, content string) bool {
	if l.cache == nil {
		return false
	}
	s := m.settings
	hash := sha256.New()
	hash.Write([]byte(strings.Join([]string{
		entryFormat, transform.Version, l.engine, m.Name, strconv.Itoa(int(s.format)),
		s.Extension, s.TSConfig, strconv.FormatBool(s.CommonJSNames), "",
	}, "\x00")))
	hash.Write(bytesOf(content))
	m.cache, m.key = l.cache, cache.Key(hash.Sum(nil))

	fields := l.cache.Get(m.key)
	if len(fields) < requestFields {
		return false
	}
	if m.Transformed() {
		m.Code, m.mappings = stringOf(fields[codeField]), stringOf(fields[mappingsField])
	}
	if len(fields[formatField]) == 0 {
		return true
	}
	c := &Compiled{Format: Format(fields[formatField][0])}
	if len(fields[codeCacheField]) > 0 {
		c.CodeCache = fields[codeCacheField]
	}
	for rest := fields[requestFields:]; len(rest) >= 3 && len(rest[2]) == 9; rest = rest[3:] {
		c.Requests = append(c.Requests, Request{
			Specifier: stringOf(rest[0]), Type: stringOf(rest[1]), Mode: Mode(rest[2][8]),
			Line: int(binary.LittleEndian.Uint32(rest[2])), Column: int(binary.LittleEndian.Uint32(rest[2][4:])),
		})
	}
	m.compiled.Store(c)
	return true
}

func (m *Module) save(c *Compiled) {
	m.unsaved.Store(false)
	fields := make([][]byte, requestFields)
	if m.Transformed() {
		fields[codeField], fields[mappingsField] = bytesOf(m.Code), bytesOf(m.mappings)
	}
	if c != nil {
		fields[formatField], fields[codeCacheField] = []byte{byte(c.Format)}, c.CodeCache
		for _, r := range c.Requests {
			place := binary.LittleEndian.AppendUint32(make([]byte, 0, 9), uint32(r.Line))
			place = append(binary.LittleEndian.AppendUint32(place, uint32(r.Column)), byte(r.Mode))
			fields = append(fields, bytesOf(r.Specifier), bytesOf(r.Type), place)
		}
	}
	m.cache.Put(m.key, fields...)
}

// retire saves the transform of a module that never got a code cache.
func (m *Module) retire() {
	if m != nil && m.unsaved.Load() {
		m.save(m.Compiled())
	}
}

// bytesOf and stringOf convert without a copy, for data that nobody changes.
func bytesOf(text string) []byte  { return unsafe.Slice(unsafe.StringData(text), len(text)) }
func stringOf(data []byte) string { return unsafe.String(unsafe.SliceData(data), len(data)) }
