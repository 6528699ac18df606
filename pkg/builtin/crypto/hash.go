package crypto

import (
	"crypto"
	"crypto/hmac"
	_ "crypto/md5"  // registers its crypto.Hash
	_ "crypto/sha1" // registers its crypto.Hash
	"crypto/sha256"
	_ "crypto/sha3" // registers its crypto.Hash
	"crypto/sha512"
	"encoding/base64"
	"encoding/hex"
	"hash"

	"avril/pkg/op"
)

var hashes = [...]struct {
	name string
	id   crypto.Hash
}{
	{"sha256", crypto.SHA256}, {"sha1", crypto.SHA1}, {"md5", crypto.MD5}, {"sha512", crypto.SHA512},
	{"sha384", crypto.SHA384}, {"sha224", crypto.SHA224},
	{"sha512-224", crypto.SHA512_224}, {"sha512-256", crypto.SHA512_256},
	{"sha3-224", crypto.SHA3_224}, {"sha3-256", crypto.SHA3_256},
	{"sha3-384", crypto.SHA3_384}, {"sha3-512", crypto.SHA3_512},
}

func hashNames(*op.Host) []string {
	names := make([]string, len(hashes))
	for i, known := range hashes {
		names[i] = known.name
	}
	return names
}

func hashNamed(name string) (crypto.Hash, error) {
	for _, known := range hashes {
		if known.name == name {
			return known.id, nil
		}
	}
	return 0, &op.Error{Name: "TypeError", Code: "ERR_CRYPTO_INVALID_DIGEST", Message: "Invalid digest: " + name}
}

// newHash starts an HMAC if there is a key, even an empty one.
func newHash(name string, key []byte) (hash.Hash, error) {
	id, err := hashNamed(name)
	switch {
	case err != nil:
		return nil, err
	case key != nil:
		return hmac.New(id.New, key), nil
	}
	return id.New(), nil
}

// digest hashes data in one call: name is one of hashNames, and a null key means no HMAC.
func digest(_ *op.Host, name string, key, data []byte) ([]byte, error) {
	state, err := newHash(name, key)
	if err != nil {
		return nil, err
	}
	state.Write(data)
	return state.Sum(nil), nil
}

// digestText saves the guest an ArrayBuffer, which costs more than a short hash does.
func digestText(h *op.Host, name string, key, data []byte, encoding string) (string, error) {
	var sum []byte
	var err error
	if name == "sha256" && key == nil {
		onStack := sha256.Sum256(data)
		sum = onStack[:]
	} else {
		sum, err = digest(h, name, key, data)
	}
	var room [2 * sha512.Size]byte
	switch encoding {
	case "base64":
		return string(base64.StdEncoding.AppendEncode(room[:0], sum)), err
	case "base64url":
		return string(base64.RawURLEncoding.AppendEncode(room[:0], sum)), err
	}
	return string(hex.AppendEncode(room[:0], sum)), err
}

type runningHash struct{ hash.Hash }

func (runningHash) Close() error { return nil }

func openHash(h *op.Host, name string, key []byte) (op.Handle, error) {
	state, err := newHash(name, key)
	if err != nil {
		return 0, err
	}
	return h.Add(runningHash{state}), nil
}

func updateHash(h *op.Host, handle op.Handle, data []byte) error {
	state, err := op.Get[runningHash](h, handle)
	if err == nil {
		state.Write(data)
	}
	return err
}

func copyHash(h *op.Host, handle op.Handle) (op.Handle, error) {
	state, err := op.Get[runningHash](h, handle)
	if err != nil {
		return 0, err
	}
	twin, err := state.Hash.(hash.Cloner).Clone()
	if err != nil {
		return 0, err
	}
	return h.Add(runningHash{twin}), nil
}

func finishHash(h *op.Host, handle op.Handle, last []byte) ([]byte, error) {
	state, err := op.Get[runningHash](h, handle)
	if err != nil {
		return nil, err
	}
	h.Remove(handle)
	state.Write(last)
	return state.Sum(nil), nil
}
