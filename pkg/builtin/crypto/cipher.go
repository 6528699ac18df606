package crypto

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"crypto/subtle"
	"encoding/binary"
	"slices"

	"avril/pkg/op"
)

// CipherEnd is what finishing a cipher yields.
type CipherEnd struct {
	Data []byte
	// Tag is GCM's whole authentication tag.
	Tag []byte `js:",omitempty"`
}

// CipherSettings are what Node lets a caller set until the cipher is finished.
type CipherSettings struct {
	Padding bool
	AAD     []byte `js:"aad,omitempty"`
	Tag     []byte `js:",omitempty"`
}

type runningCipher interface {
	update(data []byte, padding bool) []byte
	finish(CipherSettings) (CipherEnd, error)
	Close() error
}

func badDecrypt() error {
	return &op.Error{Code: "ERR_OSSL_BAD_DECRYPT", Message: "error:1C800064:Provider routines::bad decrypt"}
}

// openCipher starts AES in the mode "cbc", "ecb", "ctr" or "gcm". The guest has checked the lengths.
func openCipher(h *op.Host, mode string, key, iv []byte, decrypt bool) (op.Handle, error) {
	block, err := aes.NewCipher(key)
	if err != nil {
		return 0, err
	}
	var running runningCipher
	switch {
	case mode == "gcm":
		running, err = newGCM(block, iv, decrypt)
	case mode == "ctr":
		running = &counterMode{cipher.NewCTR(block, iv)}
	case mode == "cbc" && decrypt:
		running = &blockMode{crypt: cipher.NewCBCDecrypter(block, iv).CryptBlocks, decrypt: true}
	case mode == "cbc":
		running = &blockMode{crypt: cipher.NewCBCEncrypter(block, iv).CryptBlocks}
	case decrypt:
		running = &blockMode{crypt: eachBlock(block.Decrypt), decrypt: true}
	default:
		running = &blockMode{crypt: eachBlock(block.Encrypt)}
	}
	if err != nil {
		return 0, err
	}
	return h.Add(running), nil
}

func updateCipher(h *op.Host, handle op.Handle, data []byte, padding bool) ([]byte, error) {
	running, err := op.Get[runningCipher](h, handle)
	if err != nil {
		return nil, err
	}
	return running.update(data, padding), nil
}

func finishCipher(h *op.Host, handle op.Handle, settings CipherSettings) (CipherEnd, error) {
	running, err := op.Get[runningCipher](h, handle)
	if err != nil {
		return CipherEnd{}, err
	}
	h.Remove(handle)
	return running.finish(settings)
}

func eachBlock(crypt func(dst, src []byte)) func(dst, src []byte) {
	return func(dst, src []byte) {
		for at := 0; at < len(src); at += aes.BlockSize {
			crypt(dst[at:], src[at:])
		}
	}
}

type blockMode struct {
	crypt   func(dst, src []byte)
	decrypt bool
	partial []byte
}

func (*blockMode) Close() error { return nil }

func (m *blockMode) update(data []byte, padding bool) []byte {
	data = append(append([]byte{}, m.partial...), data...)
	whole := len(data) - len(data)%aes.BlockSize
	if m.decrypt && padding && whole == len(data) && whole > 0 {
		whole -= aes.BlockSize // this block may be the one with the padding
	}
	m.partial = bytes.Clone(data[whole:])
	m.crypt(data[:whole], data[:whole])
	return data[:whole]
}

func (m *blockMode) finish(settings CipherSettings) (CipherEnd, error) {
	var pad []byte
	if settings.Padding && !m.decrypt {
		missing := aes.BlockSize - len(m.partial)
		pad = bytes.Repeat([]byte{byte(missing)}, missing)
	}
	last := m.update(pad, false)
	if len(m.partial) > 0 || settings.Padding && len(last) == 0 {
		return CipherEnd{}, &op.Error{Code: "ERR_OSSL_WRONG_FINAL_BLOCK_LENGTH", Message: "error:1C80006B:Provider routines::wrong final block length"}
	}
	if settings.Padding && m.decrypt {
		size := int(last[len(last)-1])
		if size == 0 || size > aes.BlockSize || !bytes.HasSuffix(last, bytes.Repeat([]byte{byte(size)}, size)) {
			return CipherEnd{}, badDecrypt()
		}
		last = last[:len(last)-size]
	}
	return CipherEnd{Data: last}, nil
}

type counterMode struct{ stream cipher.Stream }

func (*counterMode) Close() error { return nil }

func (m *counterMode) update(data []byte, _ bool) []byte {
	out := make([]byte, len(data))
	m.stream.XORKeyStream(out, data)
	return out
}

func (*counterMode) finish(CipherSettings) (CipherEnd, error) { return CipherEnd{Data: []byte{}}, nil }

// gcmMode streams through GCM's counter, and keeps the plain text since Go computes a tag only in one piece.
type gcmMode struct {
	stream    cipher.Stream
	aead      cipher.AEAD
	iv, plain []byte
	decrypt   bool
	// GCM counts in 32 bits where CTR carries, so after untilWrap bytes the stream goes on as wrapped.
	untilWrap int
	wrapped   cipher.Stream
}

func newGCM(block cipher.Block, iv []byte, decrypt bool) (*gcmMode, error) {
	aead, err := cipher.NewGCMWithNonceSize(block, len(iv))
	if err != nil {
		return nil, err
	}
	// Sealed zeros are the key stream, whose first block decrypts to the first counter.
	counter := aead.Seal(nil, iv, make([]byte, aes.BlockSize), nil)[:aes.BlockSize]
	block.Decrypt(counter, counter)
	return &gcmMode{
		stream:    cipher.NewCTR(block, counter),
		aead:      aead,
		iv:        bytes.Clone(iv),
		decrypt:   decrypt,
		untilWrap: (1<<32 - int(binary.BigEndian.Uint32(counter[12:]))) * aes.BlockSize,
		wrapped:   cipher.NewCTR(block, slices.Concat(counter[:12], make([]byte, 4))),
	}, nil
}

func (*gcmMode) Close() error { return nil }

func (m *gcmMode) update(data []byte, _ bool) []byte {
	out := make([]byte, len(data))
	before := min(len(data), m.untilWrap)
	m.untilWrap -= before
	m.stream.XORKeyStream(out, data[:before])
	m.wrapped.XORKeyStream(out[before:], data[before:])
	if m.decrypt {
		data = out
	}
	m.plain = append(m.plain, data...)
	return out
}

func (m *gcmMode) finish(settings CipherSettings) (CipherEnd, error) {
	tag := m.aead.Seal(m.plain[:0], m.iv, m.plain, settings.AAD)[len(m.plain):]
	given := settings.Tag
	if m.decrypt && (len(given) == 0 || subtle.ConstantTimeCompare(given, tag[:min(len(given), len(tag))]) != 1) {
		return CipherEnd{}, &op.Error{Message: "Unsupported state or unable to authenticate data"}
	}
	return CipherEnd{Data: []byte{}, Tag: tag}, nil
}
