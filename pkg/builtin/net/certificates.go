package net

import (
	"bytes"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"avril/pkg/builtin/crypto"
	"avril/pkg/op"
)

// TLSSettings configure one end of a connection. Certificates and keys are PEM.
type TLSSettings struct {
	Server bool `js:",omitempty"`
	// CA replaces the system's roots.
	CA          []byte   `js:",omitempty"`
	Cert        []byte   `js:",omitempty"`
	Key         []byte   `js:",omitempty"`
	Passphrase  []byte   `js:",omitempty"`
	ServerName  string   `js:",omitempty"`
	Protocols   []string `js:",omitempty"`
	RequestCert bool     `js:",omitempty"`
	MinVersion  uint16   `js:",omitempty"`
	MaxVersion  uint16   `js:",omitempty"`
}

func checkTLS(_ *op.Host, settings TLSSettings) error {
	_, err := settings.config()
	return err
}

func (s TLSSettings) config() (*tls.Config, error) {
	config := &tls.Config{
		// Node finishes the handshake whatever the chain, and then decides: see trust.verify.
		InsecureSkipVerify:     true,
		SessionTicketsDisabled: true,
		ServerName:             s.ServerName,
		NextProtos:             s.Protocols,
		MinVersion:             s.MinVersion,
		MaxVersion:             s.MaxVersion,
	}
	if s.RequestCert {
		config.ClientAuth = tls.RequestClientCert
	}
	if s.Cert == nil || s.Key == nil {
		return config, nil
	}
	key, err := crypto.DecodePEMKey(s.Key, s.Passphrase, true)
	if err != nil {
		return nil, err
	}
	plain, err := x509.MarshalPKCS8PrivateKey(key)
	if err != nil {
		return nil, err
	}
	pair, err := tls.X509KeyPair(s.Cert, pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: plain}))
	if err != nil && strings.Contains(err.Error(), "does not match") {
		return nil, &op.Error{Code: "ERR_OSSL_X509_KEY_VALUES_MISMATCH", Message: err.Error()}
	}
	config.Certificates = []tls.Certificate{pair}
	return config, err
}

// Roots gives the system's authorities with those in the file's NODE_EXTRA_CA_CERTS,
// or nil, which crypto/x509 takes for the system's alone.
func Roots(h *op.Host) (*x509.CertPool, error) {
	path, _ := h.Env.Get("NODE_EXTRA_CA_CERTS")
	if path == "" {
		return nil, nil
	}
	open := h.Caps.OpenFile
	if h.Env.Inherited("NODE_EXTRA_CA_CERTS", path) {
		open = os.OpenFile // the user's own setting needs no grant
	}
	file, err := open(h.Abs(path), os.O_RDONLY, 0)
	if err != nil {
		return nil, fmt.Errorf("NODE_EXTRA_CA_CERTS: %w", err)
	}
	defer file.Close() //nolint:errcheck // only read
	extra, err := io.ReadAll(file)
	if err != nil {
		return nil, err
	}
	pool, err := x509.SystemCertPool()
	if err == nil {
		pool.AppendCertsFromPEM(extra)
	}
	return pool, err
}

type trust struct {
	roots *x509.CertPool
	usage x509.ExtKeyUsage
}

func newTrust(h *op.Host, s TLSSettings) (t trust, err error) {
	if t.usage = x509.ExtKeyUsageServerAuth; s.Server {
		t.usage = x509.ExtKeyUsageClientAuth
	}
	if s.CA != nil {
		t.roots = x509.NewCertPool()
		t.roots.AppendCertsFromPEM(s.CA)
	} else if !s.Server || s.RequestCert {
		t.roots, err = Roots(h)
	}
	return t, err
}

// verify returns the chain up to its root, or what the peer sent and OpenSSL's reason to refuse it.
func (t trust) verify(sent []*x509.Certificate) ([]*x509.Certificate, *op.Error) {
	if len(sent) == 0 {
		return nil, &op.Error{Code: "UNABLE_TO_GET_ISSUER_CERT", Message: "unable to get issuer certificate"}
	}
	options := x509.VerifyOptions{Roots: t.roots, Intermediates: x509.NewCertPool(), KeyUsages: []x509.ExtKeyUsage{t.usage}}
	for _, certificate := range sent[1:] {
		options.Intermediates.AddCert(certificate)
	}
	chains, err := sent[0].Verify(options)
	if err == nil {
		return chains[0], nil
	}
	_, unknown := errors.AsType[x509.UnknownAuthorityError](err)
	invalid, isInvalid := errors.AsType[x509.CertificateInvalidError](err)
	last := sent[len(sent)-1]
	selfSigned := bytes.Equal(last.RawIssuer, last.RawSubject)
	code, message := "CERT_REJECTED", err.Error()
	switch {
	case isInvalid && invalid.Reason == x509.Expired && time.Now().Before(invalid.Cert.NotBefore):
		code, message = "CERT_NOT_YET_VALID", "certificate is not yet valid"
	case isInvalid && invalid.Reason == x509.Expired:
		code, message = "CERT_HAS_EXPIRED", "certificate has expired"
	case unknown && selfSigned && len(sent) == 1:
		code, message = "DEPTH_ZERO_SELF_SIGNED_CERT", "self-signed certificate"
	case unknown && selfSigned:
		code, message = "SELF_SIGNED_CERT_IN_CHAIN", "self-signed certificate in certificate chain"
	case unknown && len(sent) == 1:
		code, message = "UNABLE_TO_VERIFY_LEAF_SIGNATURE", "unable to verify the first certificate"
	case unknown:
		code, message = "UNABLE_TO_GET_ISSUER_CERT_LOCALLY", "unable to get local issuer certificate"
	}
	return sent, &op.Error{Code: code, Message: message}
}

// Certificate has the fields of Node's certificate objects.
type Certificate struct {
	Subject, Issuer map[string]string
	AltNames        string `js:"subjectaltname,omitempty"`
	CA              bool
	ValidFrom       string `js:"valid_from"`
	ValidTo         string `js:"valid_to"`
	SerialNumber    string
	Raw             []byte
}

func describeCertificate(c *x509.Certificate) Certificate {
	var names []string
	add := func(kind, name string) {
		// A comma in a name must not pass for the start of another.
		names = append(names, kind+":"+strings.ReplaceAll(name, ",", `\u002c`))
	}
	for _, name := range c.DNSNames {
		add("DNS", name)
	}
	for _, ip := range c.IPAddresses {
		add("IP Address", ip.String())
	}
	for _, uri := range c.URIs {
		add("URI", uri.String())
	}
	for _, address := range c.EmailAddresses {
		add("email", address)
	}
	const layout = "Jan _2 15:04:05 2006 GMT"
	return Certificate{
		Subject: describeName(c.Subject), Issuer: describeName(c.Issuer),
		AltNames: strings.Join(names, ", "), CA: c.IsCA,
		ValidFrom: c.NotBefore.UTC().Format(layout), ValidTo: c.NotAfter.UTC().Format(layout),
		SerialNumber: fmt.Sprintf("%X", c.SerialNumber.Bytes()), Raw: c.Raw,
	}
}

func describeName(name pkix.Name) map[string]string {
	fields := map[string]string{}
	for key, values := range map[string][]string{
		"CN": {name.CommonName}, "C": name.Country, "ST": name.Province, "L": name.Locality,
		"O": name.Organization, "OU": name.OrganizationalUnit,
	} {
		if text := strings.Join(values, ", "); text != "" {
			fields[key] = text
		}
	}
	return fields
}
