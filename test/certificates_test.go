package test

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"net"
	"os"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
)

func init() { commands["certificates"] = certificates }

// certificates writes NAME.pem and NAME.key for an authority (ca), for what it has
// signed (server, client, expired), and for a self-signed stranger.
func certificates(ts *testscript.TestScript, _ bool, _ []string) {
	var authority *x509.Certificate
	var authorityKey *ecdsa.PrivateKey
	for _, name := range []string{"stranger", "ca", "server", "client", "expired"} {
		key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
		ts.Check(err)
		template := &x509.Certificate{
			Subject: pkix.Name{CommonName: name}, IsCA: name == "ca", BasicConstraintsValid: true,
			NotBefore: time.Now().Add(-2 * time.Hour), NotAfter: time.Now().Add(time.Hour),
			DNSNames: []string{"localhost", "*.wild.test"}, IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)},
		}
		switch name {
		case "stranger", "ca":
			authority, authorityKey = template, key
		case "expired":
			template.NotAfter = time.Now().Add(-time.Hour)
		}
		certificate, err := x509.CreateCertificate(rand.Reader, template, authority, key.Public(), authorityKey)
		ts.Check(err)
		private, err := x509.MarshalPKCS8PrivateKey(key)
		ts.Check(err)
		ts.Check(os.WriteFile(ts.MkAbs(name+".pem"), pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate}), 0o600))
		ts.Check(os.WriteFile(ts.MkAbs(name+".key"), pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: private}), 0o600))
	}
}
