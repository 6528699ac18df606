// Package crypto holds the ops behind node:crypto and the web's crypto global.
package crypto

import (
	"crypto/rand"
	"crypto/subtle"

	"avril/pkg/op"
)

// Ops lists the group "crypto". None reaches outside the isolate.
func Ops() []op.Op {
	pure := op.Pure()
	return []op.Op{
		op.Sync("fillRandom", pure, fillRandom),
		op.Sync("equalInConstantTime", pure, equalInConstantTime),

		op.Sync("hashNames", pure, hashNames),
		op.Sync("digest", pure, digest),
		op.Direct4("digestText", pure, digestText),
		op.Sync("openHash", pure, openHash),
		op.Sync("updateHash", pure, updateHash),
		op.Sync("copyHash", pure, copyHash),
		op.Sync("finishHash", pure, finishHash),

		op.Sync("deriveSync", pure, derive),
		op.Async("derive", pure, derive),

		op.Sync("parseKey", pure, parseKey),
		op.Sync("exportKey", pure, exportKey),
		op.Sync("parseJwk", pure, parseJWK),
		op.Sync("exportJwk", pure, exportJWK),
		op.Sync("generateKeySync", pure, generateKey),
		op.Async("generateKey", pure, generateKey),

		op.Sync("sign", pure, sign),
		op.Sync("verify", pure, verify),
		op.Sync("encryptOaep", pure, encryptOAEP),
		op.Sync("decryptOaep", pure, decryptOAEP),

		op.Sync("openCipher", pure, openCipher),
		op.Sync("updateCipher", pure, updateCipher),
		op.Sync("finishCipher", pure, finishCipher),
	}
}

func fillRandom(_ *op.Host, target []byte) error {
	_, err := rand.Read(target)
	return err
}

func equalInConstantTime(_ *op.Host, a, b []byte) bool {
	return subtle.ConstantTimeCompare(a, b) == 1
}

func unsupported(what string) error {
	return &op.Error{Code: "ERR_NOT_SUPPORTED", Message: what + " is not supported by avril"}
}
