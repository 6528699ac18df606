package loader

import (
	"encoding/base64"
	"strings"

	"avril/pkg/loader/resolve"
)

// FileURL returns the file: URL of an absolute path, spelt as Node's pathToFileURL spells it.
func FileURL(path string) string {
	const hex = "0123456789ABCDEF"
	url := append(make([]byte, 0, len("file://")+len(path)), "file://"...)
	for _, c := range []byte(path) {
		if c <= ' ' || c >= '{' || strings.IndexByte("\"#%<>?[\\]^`", c) >= 0 {
			url = append(url, '%', hex[c>>4], hex[c&15])
		} else {
			url = append(url, c)
		}
	}
	return string(url)
}

// schemeOf returns a URL's scheme in lower case, or "" for a path or a bare specifier.
func schemeOf(specifier string) string {
	for i, c := range []byte(specifier) {
		letter := c|0x20 >= 'a' && c|0x20 <= 'z'
		if c == ':' {
			return strings.ToLower(specifier[:i])
		} else if !letter && (i == 0 || c != '+' && c != '-' && c != '.' && (c < '0' || c > '9')) {
			break
		}
	}
	return ""
}

// cutSuffix splits a URL before its query or hash.
func cutSuffix(url string) (rest, suffix string) {
	if i := strings.IndexAny(url, "?#"); i >= 0 {
		return url[:i], url[i:]
	}
	return url, ""
}

// filePart returns a file: URL's path, query and hash, still encoded.
func filePart(url string) (string, error) {
	rest := url[len("file:"):]
	if authority, ok := strings.CutPrefix(rest, "//"); ok {
		host, path, _ := strings.Cut(authority, "/")
		if host != "" && host != "localhost" {
			return "", typeError("ERR_INVALID_FILE_URL_HOST", `File URL host must be "localhost" or empty: %s`, url)
		}
		rest = path
	}
	return "/" + strings.TrimPrefix(rest, "/"), nil
}

// decodeData returns the media type and the content of a data: URL.
func decodeData(url string) (mediaType, text string, err error) {
	url, _, _ = strings.Cut(url, "#")
	mediaType, text, found := strings.Cut(url[len("data:"):], ",")
	if !found {
		return "", "", typeError("ERR_INVALID_URL", "Invalid data: URL, which has no comma: %.60s", url)
	}
	var decoded strings.Builder
	for i := 0; i < len(text); i++ {
		// Code in a URL is often left unencoded, with a stray % for a remainder.
		if escape := text[i:min(i+3, len(text))]; text[i] == '%' && resolve.Unescape(escape) != escape {
			decoded.WriteString(resolve.Unescape(escape))
			i += 2
		} else {
			decoded.WriteByte(text[i])
		}
	}
	if text = decoded.String(); strings.HasSuffix(strings.ToLower(mediaType), ";base64") {
		text, _, _ = strings.Cut(text, "?")
		data, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(text, "="))
		if err != nil {
			return "", "", typeError("ERR_INVALID_URL", "Invalid base64 in data: URL: %.60s", url)
		}
		text = string(data)
	}
	return mediaType, text, nil
}

// extensionFor picks the language of a module that is not a file, from its content type and its URL's extension.
// It returns "" if that is neither code nor JSON.
func extensionFor(mediaType, named string) string {
	essence, _, _ := strings.Cut(strings.ToLower(mediaType), ";")
	known := isCode(named) || named == ".json"
	declared := ""
	switch _, subtype, _ := strings.Cut(strings.TrimSpace(essence), "/"); strings.TrimPrefix(subtype, "x-") {
	case "javascript", "ecmascript":
		// A server that compiles TypeScript keeps its name, and one that only guesses the type does too.
		if declared = ".js"; isCode(named) {
			return named
		}
	case "typescript", "mp2t", "vnd.dlna.mpeg-tts", "vnd.trolltech.linguist":
		if declared = ".ts"; named == ".tsx" || named == ".cts" {
			return named
		}
	case "jsx", "tsx", "json":
		declared = "." + strings.TrimPrefix(subtype, "x-")
	case "", "plain", "octet-stream", "tiled-tsx":
		if known {
			return named
		}
	default:
		if strings.HasSuffix(subtype, "+json") {
			return ".json"
		}
	}
	return declared
}
