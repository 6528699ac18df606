package crypto

import (
	"crypto/ecdh"
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/rsa"
	"encoding/base64"
	"errors"
	"math/big"
	"slices"
	"strings"

	"avril/pkg/op"
)

// jwk holds the members of a JSON Web Key (RFC 7517).
type jwk map[string]any

func (j jwk) text(name string) string {
	text, _ := j[name].(string)
	return text
}

// bytes is empty for a malformed member, which each kind of key then refuses.
func (j jwk) bytes(name string) []byte {
	data, err := base64.RawURLEncoding.DecodeString(strings.TrimRight(j.text(name), "="))
	if err != nil {
		return nil
	}
	return data
}

func (j jwk) number(name string) *big.Int { return new(big.Int).SetBytes(j.bytes(name)) }

func (j jwk) set(name string, value []byte) { j[name] = base64.RawURLEncoding.EncodeToString(value) }

func parseJWK(_ *op.Host, members map[string]any, private bool) (Key, error) {
	key, err := jwk(members).key(private)
	if err != nil {
		return Key{}, &op.Error{Name: "TypeError", Code: "ERR_CRYPTO_INVALID_JWK", Message: "Invalid JWK data: " + err.Error()}
	}
	return describe(key)
}

func (j jwk) key(private bool) (any, error) {
	switch kind, curve := j.text("kty"), j.text("crv"); {
	case kind == "RSA":
		return j.rsaKey(private)
	case kind == "EC":
		named, err := curveNamed(curve)
		if err != nil {
			return nil, err
		}
		if private {
			return ecdsa.ParseRawPrivateKey(named, j.bytes("d"))
		}
		return ecdsa.ParseUncompressedPublicKey(named, slices.Concat([]byte{4}, j.bytes("x"), j.bytes("y")))
	case kind != "OKP":
		return nil, errors.New(`"kty" must be RSA, EC or OKP`)
	case curve == "X25519" && private:
		return ecdh.X25519().NewPrivateKey(j.bytes("d"))
	case curve == "X25519":
		return ecdh.X25519().NewPublicKey(j.bytes("x"))
	case curve == "Ed25519" && private && len(j.bytes("d")) == ed25519.SeedSize:
		return ed25519.NewKeyFromSeed(j.bytes("d")), nil
	case curve == "Ed25519" && !private && len(j.bytes("x")) == ed25519.PublicKeySize:
		return ed25519.PublicKey(j.bytes("x")), nil
	}
	return nil, errors.New("it is not a whole Ed25519 or X25519 key")
}

func (j jwk) rsaKey(private bool) (any, error) {
	public := rsa.PublicKey{N: j.number("n"), E: int(j.number("e").Int64())}
	if public.N.Sign() == 0 || public.E <= 0 {
		return nil, errors.New(`"n" or "e" is missing`)
	}
	if !private {
		return &public, nil
	}
	key := &rsa.PrivateKey{PublicKey: public, D: j.number("d"), Primes: []*big.Int{j.number("p"), j.number("q")}}
	key.Precompute()
	return key, key.Validate()
}

func exportJWK(_ *op.Host, key Key) (map[string]any, error) {
	parsed, err := key.parsed()
	if err != nil {
		return nil, err
	}
	j := jwk{}
	if private, ok := parsed.(privateKey); ok {
		if err := j.setPrivate(private); err != nil {
			return nil, err
		}
		parsed = private.Public()
	}
	switch public := parsed.(type) {
	case *rsa.PublicKey:
		j["kty"] = "RSA"
		j.set("n", public.N.Bytes())
		j.set("e", big.NewInt(int64(public.E)).Bytes())
	case *ecdsa.PublicKey:
		point, err := public.Bytes()
		if err != nil {
			return nil, err
		}
		j["kty"], j["crv"] = "EC", public.Params().Name
		j.set("x", point[1:1+len(point)/2])
		j.set("y", point[1+len(point)/2:])
	case ed25519.PublicKey:
		j["kty"], j["crv"] = "OKP", "Ed25519"
		j.set("x", public)
	case *ecdh.PublicKey:
		j["kty"], j["crv"] = "OKP", "X25519"
		j.set("x", public.Bytes())
	}
	return j, nil
}

func (j jwk) setPrivate(key privateKey) error {
	switch private := key.(type) {
	case *rsa.PrivateKey:
		for name, value := range map[string]*big.Int{
			"d": private.D, "p": private.Primes[0], "q": private.Primes[1],
			"dp": private.Precomputed.Dp, "dq": private.Precomputed.Dq, "qi": private.Precomputed.Qinv,
		} {
			j.set(name, value.Bytes())
		}
	case *ecdsa.PrivateKey:
		scalar, err := private.Bytes()
		j.set("d", scalar)
		return err
	case ed25519.PrivateKey:
		j.set("d", private.Seed())
	case *ecdh.PrivateKey:
		j.set("d", private.Bytes())
	}
	return nil
}
