// Package buffer holds the few byte operations of Buffer that have no native.
package buffer

import (
	"bytes"
	"encoding/base64"
	"unicode/utf8"

	"avril/pkg/op"
)

// Ops lists the ops of "ops:buffer".
func Ops() []op.Op {
	return []op.Op{
		op.Sync("base64Encode", op.Pure(), base64Encode),
		op.Sync("lastIndexOfBytes", op.Pure(), func(_ *op.Host, data, pattern []byte) int { return bytes.LastIndex(data, pattern) }),
		op.Sync("validUtf8", op.Pure(), func(_ *op.Host, data []byte) bool { return utf8.Valid(data) }),
	}
}

func base64Encode(_ *op.Host, data []byte, forURL bool) string {
	if forURL {
		return base64.RawURLEncoding.EncodeToString(data)
	}
	return base64.StdEncoding.EncodeToString(data)
}
