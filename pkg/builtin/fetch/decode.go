package fetch

import (
	"bufio"
	"compress/flate"
	"compress/gzip"
	"compress/zlib"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"

	"github.com/andybalholm/brotli"
)

// maxCodings bounds the decoders that one response can stack up.
const maxCodings = 5

// decoded undoes a response's Content-Encoding, unless that names an unknown coding. It may wait for the body.
func decoded(response *http.Response) (body io.Reader, err error) {
	listed := strings.ToLower(strings.Join(response.Header["Content-Encoding"], ","))
	codings := strings.FieldsFunc(listed, func(r rune) bool { return r == ',' || r == ' ' || r == '\t' })
	if len(codings) > maxCodings {
		return nil, fmt.Errorf("the response has %d content encodings, and the limit is %d", len(codings), maxCodings)
	}
	unknown := func(coding string) bool { return !slices.Contains([]string{"gzip", "x-gzip", "deflate", "br"}, coding) }
	if body = response.Body; slices.ContainsFunc(codings, unknown) {
		return body, nil
	}
	for _, coding := range slices.Backward(codings) {
		if body, err = decoder(coding, bufio.NewReader(body)); err != nil {
			return nil, err
		}
	}
	return body, nil
}

// decoder returns io.EOF for an empty body.
func decoder(coding string, coded *bufio.Reader) (io.Reader, error) {
	first, err := coded.Peek(1)
	switch {
	case err != nil:
		return nil, err
	case coding == "br":
		return brotli.NewReader(coded), nil
	case coding != "deflate":
		return gzip.NewReader(coded)
	case first[0]&0x0f == 8:
		return zlib.NewReader(coded)
	}
	return flate.NewReader(coded), nil // some servers leave zlib's wrapper out
}
