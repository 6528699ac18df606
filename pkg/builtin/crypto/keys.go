package crypto

import (
	"crypto"
	"crypto/ecdh"
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"strings"

	"github.com/youmark/pkcs8"

	"avril/pkg/op"
)

// Key is an asymmetric key. The guest holds it, so it needs no closing.
type Key struct {
	// Kind is "rsa", "ec", "ed25519" or "x25519".
	Kind string
	// Public is SPKI in DER. Private is PKCS #8 in DER, if there is a private half.
	Public   []byte
	Private  []byte `js:",omitempty"`
	Bits     int    `js:",omitempty"`
	Exponent int    `js:",omitempty"`
	Curve    string `js:",omitempty"`
}

type privateKey interface{ Public() crypto.PublicKey }

func undecodable() error {
	return &op.Error{Code: "ERR_OSSL_UNSUPPORTED", Message: "error:1E08010C:DECODER routines::unsupported " +
		"(avril reads RSA, P-224, P-256, P-384, P-521, Ed25519 and X25519 keys)"}
}

// curveNamed takes OpenSSL's or NIST's name.
func curveNamed(name string) (elliptic.Curve, error) {
	for _, curve := range []elliptic.Curve{elliptic.P256(), elliptic.P384(), elliptic.P521(), elliptic.P224()} {
		if name == curve.Params().Name || name == opensslName(curve) {
			return curve, nil
		}
	}
	return nil, &op.Error{Name: "TypeError", Code: "ERR_CRYPTO_INVALID_CURVE",
		Message: fmt.Sprintf("Invalid EC curve name %q (avril has P-224, P-256, P-384 and P-521)", name)}
}

func opensslName(curve elliptic.Curve) string {
	if curve == elliptic.P256() {
		return "prime256v1"
	}
	return fmt.Sprintf("secp%dr1", curve.Params().BitSize)
}

// describe takes any public or private key of the standard library's.
func describe(key any) (described Key, err error) {
	if private, ok := key.(privateKey); ok {
		if described.Private, err = x509.MarshalPKCS8PrivateKey(private); err != nil {
			return Key{}, err
		}
		key = private.Public()
	}
	switch public := key.(type) {
	case *rsa.PublicKey:
		described.Kind, described.Bits, described.Exponent = "rsa", public.N.BitLen(), public.E
	case *ecdsa.PublicKey:
		described.Kind, described.Curve = "ec", opensslName(public.Curve)
	case ed25519.PublicKey:
		described.Kind = "ed25519"
	case *ecdh.PublicKey:
		described.Kind = "x25519"
	default:
		return Key{}, undecodable()
	}
	described.Public, err = x509.MarshalPKIXPublicKey(key)
	return described, err
}

func (k Key) parsed() (any, error) {
	if k.Private != nil {
		return x509.ParsePKCS8PrivateKey(k.Private)
	}
	return x509.ParsePKIXPublicKey(k.Public)
}

// parseKey reads the first key or certificate in PEM text, or else DER if a structure
// ("pkcs1", "pkcs8", "sec1" or "spki") is named.
func parseKey(_ *op.Host, data []byte, structure string, passphrase []byte, needPrivate bool) (Key, error) {
	var key any
	var err error
	if structure == "" {
		key, err = DecodePEMKey(data, passphrase, needPrivate)
	} else {
		key, err = decodeDER(data, structure, passphrase)
	}
	if err != nil {
		return Key{}, err
	}
	if _, isPrivate := key.(privateKey); needPrivate && !isPrivate {
		return Key{}, undecodable()
	}
	return describe(key)
}

// DecodePEMKey finds the first key in data, decrypting it if need be. Its errors are Node's.
func DecodePEMKey(data, passphrase []byte, needPrivate bool) (any, error) {
	for block, rest := pem.Decode(data); block != nil; block, rest = pem.Decode(rest) {
		structure := structureOf(block.Type)
		if structure == "" || needPrivate && !strings.HasSuffix(block.Type, "PRIVATE KEY") {
			continue
		}
		legacy := block.Headers["DEK-Info"] != ""
		switch {
		case !legacy && block.Type != "ENCRYPTED PRIVATE KEY":
			return decodeDER(block.Bytes, structure, nil)
		case passphrase == nil:
			return nil, &op.Error{Name: "TypeError", Code: "ERR_MISSING_PASSPHRASE", Message: "Passphrase required for encrypted key"}
		case !legacy:
			return decodeDER(block.Bytes, structure, passphrase)
		}
		der, err := x509.DecryptPEMBlock(block, passphrase) //nolint:staticcheck // weak, but `openssl genrsa -aes256` wrote it for years
		if err != nil {
			return nil, badDecrypt()
		}
		return decodeDER(der, structure, nil)
	}
	return nil, undecodable()
}

func structureOf(label string) string {
	switch label {
	case "PRIVATE KEY", "ENCRYPTED PRIVATE KEY":
		return "pkcs8"
	case "RSA PRIVATE KEY", "RSA PUBLIC KEY":
		return "pkcs1"
	case "EC PRIVATE KEY":
		return "sec1"
	case "PUBLIC KEY":
		return "spki"
	case "CERTIFICATE":
		return "certificate"
	}
	return ""
}

func decodeDER(der []byte, structure string, passphrase []byte) (key any, err error) {
	switch structure {
	case "pkcs8":
		if key, err = x509.ParsePKCS8PrivateKey(der); err != nil && passphrase != nil {
			if key, err = pkcs8.ParsePKCS8PrivateKey(der, passphrase); err != nil {
				return nil, badDecrypt()
			}
		}
	case "pkcs1":
		if key, err = x509.ParsePKCS1PrivateKey(der); err != nil {
			key, err = x509.ParsePKCS1PublicKey(der)
		}
	case "sec1":
		key, err = x509.ParseECPrivateKey(der)
	case "certificate":
		var certificate *x509.Certificate
		if certificate, err = x509.ParseCertificate(der); err == nil {
			key = certificate.PublicKey
		}
	default:
		key, err = x509.ParsePKIXPublicKey(der)
	}
	if err != nil {
		return nil, undecodable()
	}
	return key, nil
}

// exportKey encrypts with AES-256-CBC if there is a passphrase.
func exportKey(_ *op.Host, key Key, structure string, asPEM bool, passphrase []byte) ([]byte, error) {
	parsed, err := key.parsed()
	if err != nil {
		return nil, err
	}
	block := &pem.Block{Type: "PUBLIC KEY", Bytes: key.Public}
	switch {
	case structure == "pkcs8" && passphrase != nil:
		block.Type = "ENCRYPTED PRIVATE KEY"
		block.Bytes, err = pkcs8.MarshalPrivateKey(parsed, passphrase, nil)
	case structure == "pkcs8":
		block.Type, block.Bytes = "PRIVATE KEY", key.Private
	case structure == "sec1":
		block.Type = "EC PRIVATE KEY"
		block.Bytes, err = x509.MarshalECPrivateKey(parsed.(*ecdsa.PrivateKey))
	case structure == "pkcs1" && key.Private != nil:
		block.Type, block.Bytes = "RSA PRIVATE KEY", x509.MarshalPKCS1PrivateKey(parsed.(*rsa.PrivateKey))
	case structure == "pkcs1":
		block.Type, block.Bytes = "RSA PUBLIC KEY", x509.MarshalPKCS1PublicKey(parsed.(*rsa.PublicKey))
	}
	if err == nil && passphrase != nil && structure != "pkcs8" {
		//nolint:staticcheck // the only encryption that these structures have
		block, err = x509.EncryptPEMBlock(rand.Reader, block.Type, block.Bytes, passphrase, x509.PEMCipherAES256)
	}
	switch {
	case err != nil:
		return nil, err
	case asPEM:
		return pem.EncodeToMemory(block), nil
	}
	return block.Bytes, nil
}

func generateKey(_ *op.Host, kind string, bits int, curveName string) (Key, error) {
	var key any
	var err error
	switch kind {
	case "rsa":
		key, err = rsa.GenerateKey(rand.Reader, bits)
	case "ec":
		var curve elliptic.Curve
		if curve, err = curveNamed(curveName); err == nil {
			key, err = ecdsa.GenerateKey(curve, rand.Reader)
		}
	case "ed25519":
		_, key, err = ed25519.GenerateKey(rand.Reader)
	case "x25519":
		key, err = ecdh.X25519().GenerateKey(rand.Reader)
	default:
		err = unsupported(fmt.Sprintf("The key type %q", kind))
	}
	if err != nil {
		return Key{}, err
	}
	return describe(key)
}
