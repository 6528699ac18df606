package crypto

import (
	"crypto"
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"math/big"

	"avril/pkg/op"
)

// Scheme says how a message is signed. The message is a digest made with Hash, except for Ed25519.
type Scheme struct {
	Hash string
	PSS  bool
	// SaltLength takes OpenSSL's special values: -1 for the digest's size, -2 for the most that fits.
	SaltLength int
	// Concatenated picks IEEE P1363's r‖s over DER, for ECDSA.
	Concatenated bool
}

func (s Scheme) pss(id crypto.Hash) (*rsa.PSSOptions, error) {
	switch s.SaltLength {
	case 0:
		return nil, unsupported("An RSA-PSS salt length of 0") // Go reads 0 as "any"
	case -2:
		return &rsa.PSSOptions{Hash: id, SaltLength: rsa.PSSSaltLengthAuto}, nil
	}
	return &rsa.PSSOptions{Hash: id, SaltLength: s.SaltLength}, nil
}

func wrongKeyType() error {
	return &op.Error{Code: "ERR_OSSL_EVP_OPERATION_NOT_SUPPORTED_FOR_THIS_KEYTYPE", Message: "operation not supported for this keytype"}
}

func scalarSize(key *ecdsa.PublicKey) int { return (key.Params().BitSize + 7) / 8 }

func sign(_ *op.Host, private, message []byte, scheme Scheme) ([]byte, error) {
	parsed, err := x509.ParsePKCS8PrivateKey(private)
	if err != nil {
		return nil, err
	}
	switch key := parsed.(type) {
	case ed25519.PrivateKey:
		return ed25519.Sign(key, message), nil
	case *ecdsa.PrivateKey:
		if !scheme.Concatenated {
			return ecdsa.SignASN1(rand.Reader, key, message)
		}
		r, s, err := ecdsa.Sign(rand.Reader, key, message)
		if err != nil {
			return nil, err
		}
		size := scalarSize(&key.PublicKey)
		return append(r.FillBytes(make([]byte, size)), s.FillBytes(make([]byte, size))...), nil
	case *rsa.PrivateKey:
		id, err := hashNamed(scheme.Hash)
		if err != nil {
			return nil, err
		}
		if !scheme.PSS {
			return rsa.SignPKCS1v15(nil, key, id, message)
		}
		options, err := scheme.pss(id)
		if err != nil {
			return nil, err
		}
		return rsa.SignPSS(rand.Reader, key, id, message, options)
	}
	return nil, wrongKeyType()
}

func verify(_ *op.Host, public, message, signature []byte, scheme Scheme) (bool, error) {
	parsed, err := x509.ParsePKIXPublicKey(public)
	if err != nil {
		return false, err
	}
	switch key := parsed.(type) {
	case ed25519.PublicKey:
		return ed25519.Verify(key, message, signature), nil
	case *ecdsa.PublicKey:
		if !scheme.Concatenated {
			return ecdsa.VerifyASN1(key, message, signature), nil
		}
		size := scalarSize(key)
		return len(signature) == 2*size &&
			ecdsa.Verify(key, message, new(big.Int).SetBytes(signature[:size]), new(big.Int).SetBytes(signature[size:])), nil
	case *rsa.PublicKey:
		id, err := hashNamed(scheme.Hash)
		if err != nil {
			return false, err
		}
		if !scheme.PSS {
			return rsa.VerifyPKCS1v15(key, id, message, signature) == nil, nil
		}
		options, err := scheme.pss(id)
		return err == nil && rsa.VerifyPSS(key, id, message, signature, options) == nil, err
	}
	return false, wrongKeyType()
}

func encryptOAEP(_ *op.Host, public, message []byte, hashName string, label []byte) ([]byte, error) {
	key, id, err := oaepInputs[*rsa.PublicKey](Key{Public: public}, hashName)
	if err != nil {
		return nil, err
	}
	return rsa.EncryptOAEP(id.New(), rand.Reader, key, message, label)
}

func decryptOAEP(_ *op.Host, private, message []byte, hashName string, label []byte) ([]byte, error) {
	key, id, err := oaepInputs[*rsa.PrivateKey](Key{Private: private}, hashName)
	if err != nil {
		return nil, err
	}
	plain, err := rsa.DecryptOAEP(id.New(), nil, key, message, label)
	if err != nil {
		return nil, &op.Error{Code: "ERR_OSSL_RSA_OAEP_DECODING_ERROR", Message: "error:02000079:rsa routines::oaep decoding error"}
	}
	return append([]byte{}, plain...), nil
}

func oaepInputs[K any](key Key, hashName string) (K, crypto.Hash, error) {
	parsed, _ := key.parsed() // a key that does not parse is not RSA either
	typed, ok := parsed.(K)
	if !ok {
		return typed, 0, wrongKeyType()
	}
	id, err := hashNamed(hashName)
	return typed, id, err
}
