// Package buffer holds the byte operations that Go does faster than a JavaScript loop.
package buffer

import (
	"bytes"
	"encoding/base64"
	"encoding/hex"
	"unicode/utf8"

	"avril/pkg/op"
)

// Ops lists the ops of "ops:buffer".
func Ops() []op.Op {
	return []op.Op{
		op.Sync("base64Encode", op.Pure(), base64Encode),
		op.Sync("base64Decode", op.Pure(), base64Decode),
		op.Sync("hexEncode", op.Pure(), func(_ *op.Host, data []byte) string { return hex.EncodeToString(data) }),
		op.Sync("hexDecode", op.Pure(), hexDecode),
		op.Sync("compareBytes", op.Pure(), func(_ *op.Host, a, b []byte) int { return bytes.Compare(a, b) }),
		op.Sync("indexOfBytes", op.Pure(), indexOfBytes),
		op.Sync("validUtf8", op.Pure(), func(_ *op.Host, data []byte) bool { return utf8.Valid(data) }),
	}
}

func base64Encode(_ *op.Host, data []byte, forURL bool) string {
	if forURL {
		return base64.RawURLEncoding.EncodeToString(data)
	}
	return base64.StdEncoding.EncodeToString(data)
}

// base64Decode returns the bytes written, or -1 if the text is irregular or does not fit.
func base64Decode(_ *op.Host, text, target []byte, forURL bool) int {
	encoding := base64.RawStdEncoding
	if forURL {
		encoding = base64.RawURLEncoding
	}
	text = bytes.TrimRight(text, "=")
	if encoding.DecodedLen(len(text)) > len(target) {
		return -1
	}
	n, err := encoding.Decode(target, text)
	if err != nil {
		return -1
	}
	return n
}

// hexDecode stops at the first pair that is not hexadecimal, as Node does.
func hexDecode(_ *op.Host, text, target []byte) int {
	n, _ := hex.Decode(target, text[:min(len(text), 2*len(target))])
	return n
}

func indexOfBytes(_ *op.Host, data, pattern []byte, last bool) int {
	if last {
		return bytes.LastIndex(data, pattern)
	}
	return bytes.Index(data, pattern)
}
