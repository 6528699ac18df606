package net

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"net"
	"syscall"

	"avril/pkg/op"
)

// Dial connects for a Go client whose caller has passed CheckNet. Its errors are worded as Node's.
func Dial(ctx context.Context, h *op.Host, address string) (net.Conn, error) {
	dialer := net.Dialer{Control: func(_, resolved string, _ syscall.RawConn) error { return checkAddress(h, resolved) }}
	conn, err := dialer.DialContext(ctx, "tcp", address)
	return conn, failure("connect", err)
}

// ClientFailure words what a Go client met on an open connection as Node does. roots are the ones that it trusted.
func ClientFailure(err error, roots *x509.CertPool) error {
	refused, ok := errors.AsType[*tls.CertificateVerificationError](err)
	if !ok {
		return failure("read", err)
	}
	if _, reason := (trust{roots, x509.ExtKeyUsageServerAuth}).verify(refused.UnverifiedCertificates); reason != nil {
		return reason
	}
	return &op.Error{Code: "ERR_TLS_CERT_ALTNAME_INVALID", Message: refused.Err.Error()}
}
