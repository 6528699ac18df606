package fetch

import (
	"net/http"
	"strings"
	"unicode/utf8"
)

// Header reads names and values in turn. Each character of a value stands for one byte.
func Header(list []string) http.Header {
	header := make(http.Header, len(list)/2+1)
	for i := 0; i+1 < len(list); i += 2 {
		header.Add(list[i], toLatin1(list[i+1]))
	}
	return header
}

// headerList gives lower-case names and values in turn, with the fields that net/http takes out.
func headerList(response *http.Response) []string {
	list := make([]string, 0, 2*len(response.Header)+4)
	for name, values := range response.Header {
		for _, value := range values {
			list = append(list, strings.ToLower(name), fromLatin1(value))
		}
	}
	for _, coding := range response.TransferEncoding {
		list = append(list, "transfer-encoding", coding)
	}
	if response.Close && response.Header["Connection"] == nil {
		list = append(list, "connection", "close")
	}
	return list
}

func isASCII(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf })
}

func toLatin1(text string) string {
	if isASCII(text) {
		return text
	}
	var raw []byte
	for _, r := range text {
		raw = append(raw, byte(r))
	}
	return string(raw)
}

func fromLatin1(raw string) string {
	if isASCII(raw) {
		return raw
	}
	var text []byte
	for i := range len(raw) {
		text = utf8.AppendRune(text, rune(raw[i]))
	}
	return string(text)
}
