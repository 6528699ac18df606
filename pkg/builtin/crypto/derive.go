package crypto

import (
	"crypto/hkdf"
	"crypto/pbkdf2"

	"golang.org/x/crypto/scrypt"

	"avril/pkg/op"
)

// Derivation describes a key to be derived from a secret.
type Derivation struct {
	// Method is "pbkdf2", "hkdf" or "scrypt".
	Method       string
	Secret, Salt []byte
	Length       int
	Hash         string `js:",omitempty"`
	Info         []byte `js:",omitempty"`
	// Cost is PBKDF2's iterations or scrypt's N.
	Cost        int `js:",omitempty"`
	BlockSize   int `js:",omitempty"`
	Parallelism int `js:",omitempty"`
}

func derive(_ *op.Host, d Derivation) ([]byte, error) {
	if d.Length == 0 {
		return []byte{}, nil
	}
	if d.Method == "scrypt" {
		return scrypt.Key(d.Secret, d.Salt, d.Cost, d.BlockSize, d.Parallelism, d.Length)
	}
	id, err := hashNamed(d.Hash)
	switch {
	case err != nil:
		return nil, err
	case d.Method == "pbkdf2":
		return pbkdf2.Key(id.New, string(d.Secret), d.Salt, d.Cost, d.Length)
	case d.Length > 255*id.Size():
		return nil, &op.Error{Name: "RangeError", Code: "ERR_CRYPTO_INVALID_KEYLEN", Message: "Invalid key length"}
	}
	return hkdf.Key(id.New, d.Secret, d.Salt, string(d.Info), d.Length)
}
