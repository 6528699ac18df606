// Package encoding holds the ops behind atob and btoa.
package encoding

import (
	"bytes"
	"encoding/base64"

	"avril/pkg/op"
)

// Ops lists the group "encoding".
func Ops() []op.Op {
	return []op.Op{
		op.Sync("encodeBase64", op.Pure(), encodeBase64),
		op.Sync("decodeBase64", op.Pure(), decodeBase64),
	}
}

func encodeBase64(_ *op.Host, data []byte) string { return base64.StdEncoding.EncodeToString(data) }

// decodeBase64 is the Infra standard's forgiving decode. It returns nil for invalid text.
func decodeBase64(_ *op.Host, text []byte) []byte {
	for _, space := range []byte("\t\n\f\r ") {
		if bytes.IndexByte(text, space) >= 0 {
			text = bytes.ReplaceAll(text, []byte{space}, nil)
		}
	}
	encoding := base64.RawStdEncoding
	if len(text)%4 == 0 {
		encoding = base64.StdEncoding
	}
	data, err := encoding.AppendDecode([]byte{}, text)
	if err != nil {
		return nil
	}
	return data
}
