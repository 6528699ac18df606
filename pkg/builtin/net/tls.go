package net

import (
	"crypto/tls"
	"errors"
	"io"
	"net"
	"os"
	"slices"
	"strings"
	"time"

	"avril/pkg/op"
)

// session is TLS as a codec: the guest carries its records over whatever stream it likes.
// Only the handshake needs a goroutine, and it and the isolate take turns.
type session struct {
	net.Conn // nil: crypto/tls calls only the methods below
	tls      *tls.Conn
	trust    trust

	in, out     []byte
	established bool
	// fed wakes the handshake, and closes with the session. The handshake answers on paused.
	fed     chan struct{}
	paused  chan error
	scratch []byte
}

var errStarved = os.ErrDeadlineExceeded // crypto/tls can resume a read after a timeout, and after nothing else

func (s *session) Read(p []byte) (int, error) {
	for len(s.in) == 0 {
		if s.established {
			return 0, errStarved
		}
		s.paused <- errStarved
		if _, open := <-s.fed; !open {
			return 0, net.ErrClosed
		}
	}
	n := copy(p, s.in)
	s.in = s.in[n:]
	return n, nil
}

func (s *session) Write(p []byte) (int, error) {
	s.out = append(s.out, p...)
	return len(p), nil
}

func (s *session) Close() error {
	close(s.fed)
	return nil
}

func (*session) SetWriteDeadline(time.Time) error { return nil }

func (s *session) takeRecords() []byte {
	records := s.out
	s.out = nil
	return records
}

func openTLS(h *op.Host, settings TLSSettings) (op.Handle, error) {
	config, err := settings.config()
	if err != nil {
		return 0, err
	}
	s := &session{fed: make(chan struct{}), paused: make(chan error, 1), scratch: make([]byte, 16<<10)}
	if s.trust, err = newTrust(h, settings); err != nil {
		return 0, err
	}
	if s.tls = tls.Client(s, config); settings.Server {
		s.tls = tls.Server(s, config)
	}
	go func() {
		if _, open := <-s.fed; open {
			s.paused <- s.tls.Handshake()
		}
	}()
	return h.Add(s), nil
}

// Fed is what came of some records.
type Fed struct {
	// Records are to be sent, even if there is a Failure: they hold the alert.
	Records     []byte `js:",omitempty"`
	Plain       []byte `js:",omitempty"`
	Established bool   `js:",omitempty"`
	Ended       bool   `js:",omitempty"`
	Failure     *op.Error
}

// feedTLS takes the peer's records. Feeding a client nothing starts its handshake. A Failure is final.
func feedTLS(h *op.Host, handle op.Handle, records []byte) (Fed, error) {
	s, err := op.Get[*session](h, handle)
	if err != nil {
		return Fed{}, err
	}
	s.in = records
	if !s.established {
		select {
		case s.fed <- struct{}{}:
			err = <-s.paused
		case <-h.Ctx.Done():
			return Fed{}, h.Ctx.Err()
		}
		s.established = err == nil
	}
	var plain []byte
	for err == nil {
		var n int
		n, err = s.tls.Read(s.scratch)
		plain = append(plain, s.scratch[:n]...)
	}
	s.in = nil
	fed := Fed{Records: s.takeRecords(), Plain: plain, Established: s.established, Ended: errors.Is(err, io.EOF)}
	if !fed.Ended && !errors.Is(err, errStarved) {
		fed.Failure = tlsFailure(err)
	}
	return fed, nil
}

// sealTLS gives the records for some plain text, followed if last by the notice of closing.
func sealTLS(h *op.Host, handle op.Handle, chunks [][]byte, last bool) ([]byte, error) {
	s, err := op.Get[*session](h, handle)
	if err != nil {
		return nil, err
	}
	if !s.established {
		return nil, errors.New("the TLS handshake is not finished")
	}
	if _, err = s.tls.Write(slices.Concat(chunks...)); err == nil && last {
		err = s.tls.CloseWrite()
	}
	return s.takeRecords(), err
}

// tlsFailure makes a code as OpenSSL would from the reason.
func tlsFailure(err error) *op.Error {
	code := "EPROTO"
	if _, ok := errors.AsType[tls.RecordHeaderError](err); ok {
		code = "ERR_SSL_WRONG_VERSION_NUMBER"
	} else if alert, ok := strings.CutPrefix(err.Error(), "remote error: tls: "); ok {
		code = "ERR_SSL_TLSV1_ALERT_" + strings.ToUpper(strings.ReplaceAll(strings.TrimSuffix(alert, " not supported"), " ", "_"))
	}
	return &op.Error{Code: code, Message: err.Error()}
}

// Negotiated describes a finished handshake.
type Negotiated struct {
	Version, Cipher, Protocol, ServerName string
	// Distrust says why the peer's chain is not to be trusted. Its names are the guest's to check.
	Distrust *op.Error
	Chain    []Certificate
}

func describeTLS(h *op.Host, handle op.Handle) (Negotiated, error) {
	s, err := op.Get[*session](h, handle)
	if err != nil {
		return Negotiated{}, err
	}
	if !s.established {
		return Negotiated{}, errors.New("the TLS handshake is not finished")
	}
	state := s.tls.ConnectionState()
	chain, distrust := s.trust.verify(state.PeerCertificates)
	n := Negotiated{
		Version:    strings.Replace(tls.VersionName(state.Version), " ", "v", 1),
		Cipher:     tls.CipherSuiteName(state.CipherSuite),
		Protocol:   state.NegotiatedProtocol,
		ServerName: state.ServerName,
		Distrust:   distrust,
	}
	for _, certificate := range chain {
		n.Chain = append(n.Chain, describeCertificate(certificate))
	}
	return n, nil
}
