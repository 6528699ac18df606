package test

import (
	"compress/flate"
	"compress/gzip"
	"compress/zlib"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/andybalholm/brotli"
	"github.com/coder/websocket"
	"github.com/rogpeppe/go-internal/testscript"
)

func init() { commands["webservers"] = webServers }

// webServers starts loopback servers and sets a variable to the host:port of each: SITE and OTHER
// (HTTP), SECURE (HTTPS, with its certificate in ca.pem), PROXY, and REFUSING, where nothing listens.
func webServers(ts *testscript.TestScript, _ bool, _ []string) {
	var connections atomic.Int32
	start := func(name string, handler http.Handler) *httptest.Server {
		server := httptest.NewUnstartedServer(handler)
		server.Config.ErrorLog = log.New(io.Discard, "", 0)
		server.Config.ConnState = func(_ net.Conn, state http.ConnState) {
			if name == "SITE" && state == http.StateNew {
				connections.Add(1)
			} else if name == "SITE" && (state == http.StateClosed || state == http.StateHijacked) {
				connections.Add(-1)
			}
		}
		if name == "SECURE" {
			server.StartTLS()
		} else {
			server.Start()
		}
		ts.Defer(func() {
			server.CloseClientConnections()
			server.Close()
		})
		ts.Setenv(name, server.Listener.Addr().String())
		return server
	}
	site := siteHandler(&connections)
	start("SITE", site)
	start("OTHER", site)
	secure := start("SECURE", site)
	start("PROXY", proxyTo(secure.Listener.Addr().String()))
	certificate := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: secure.Certificate().Raw})
	ts.Check(os.WriteFile(ts.MkAbs("ca.pem"), certificate, 0o600))
	ts.Setenv("REFUSING", refusingAddress(ts))
}

// refusingAddress binds a port without listening, so that no other program can take it.
func refusingAddress(ts *testscript.TestScript) string {
	fd, err := syscall.Socket(syscall.AF_INET, syscall.SOCK_STREAM, 0)
	ts.Check(err)
	syscall.CloseOnExec(fd)
	ts.Defer(func() { _ = syscall.Close(fd) })
	ts.Check(syscall.Bind(fd, &syscall.SockaddrInet4{Addr: [4]byte{127, 0, 0, 1}}))
	bound, err := syscall.Getsockname(fd)
	ts.Check(err)
	return fmt.Sprint("127.0.0.1:", bound.(*syscall.SockaddrInet4).Port)
}

func siteHandler(connections *atomic.Int32) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		query, control := r.URL.Query(), http.NewResponseController(w)
		switch r.URL.Path {
		case "/reply":
			status, _ := strconv.Atoi(query.Get("status"))
			for _, header := range query["header"] {
				name, value, _ := strings.Cut(header, ":")
				w.Header().Add(name, value)
			}
			w.WriteHeader(max(status, http.StatusOK))
			_, _ = io.WriteString(w, query.Get("body"))
		case "/loop":
			http.Redirect(w, r, "/loop", http.StatusFound)
		case "/coded":
			sendCoded(w, query.Get("as"))
		case "/duplex":
			_ = control.EnableFullDuplex()
			_, _ = io.Copy(flushingWriter{w}, r.Body)
		case "/form":
			sendForm(w, r)
		case "/cut":
			_, _ = io.WriteString(flushingWriter{w}, "first")
			panic(http.ErrAbortHandler)
		case "/drip":
			_, _ = io.WriteString(flushingWriter{w}, "first")
			<-r.Context().Done()
		case "/hang":
			<-r.Context().Done()
		case "/alone":
			for end := time.Now().Add(2 * time.Second); connections.Load() > 1 && time.Now().Before(end); {
				time.Sleep(time.Millisecond)
			}
			_, _ = fmt.Fprint(w, connections.Load() == 1)
		case "/socket":
			serveSocket(w, r)
		default:
			sendEcho(w, r)
		}
	}
}

type flushingWriter struct{ http.ResponseWriter }

func (w flushingWriter) Write(data []byte) (int, error) {
	defer w.ResponseWriter.(http.Flusher).Flush()
	return w.ResponseWriter.Write(data)
}

func sendEcho(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	headers := map[string]string{"host": r.Host}
	for name, values := range r.Header {
		headers[strings.ToLower(name)] = strings.Join(values, "|")
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(map[string]any{
		"method": r.Method, "target": r.RequestURI, "headers": headers, "body": string(body), "peer": r.RemoteAddr,
	})
}

func sendCoded(w http.ResponseWriter, coding string) {
	var coder io.WriteCloser
	switch coding {
	case "gzip":
		coder = gzip.NewWriter(w)
	case "deflate":
		coder = zlib.NewWriter(w)
	case "br":
		coder = brotli.NewWriter(w)
	default:
		coder, _ = flate.NewWriter(w, flate.BestSpeed)
		coding = "deflate"
	}
	w.Header().Set("Content-Encoding", coding)
	_, _ = io.WriteString(coder, strings.Repeat("squeeze ", 100_000))
	_ = coder.Close()
}

// sendForm says what Go's multipart reader finds in the request.
func sendForm(w http.ResponseWriter, r *http.Request) {
	parts, err := r.MultipartReader()
	for err == nil {
		part, end := parts.NextPart()
		if err = end; err == nil {
			content, _ := io.ReadAll(part)
			_, _ = fmt.Fprintf(w, "%s|%s|%s|%x\n", part.FormName(), part.FileName(), part.Header.Get("Content-Type"), content)
		}
	}
}

// serveSocket echoes messages, except for three commands.
func serveSocket(w http.ResponseWriter, r *http.Request) {
	conn, err := websocket.Accept(w, r, &websocket.AcceptOptions{Subprotocols: []string{"chat"}})
	if err != nil {
		return
	}
	conn.SetReadLimit(-1)
	for err == nil {
		var kind websocket.MessageType
		var data []byte
		switch kind, data, err = conn.Read(r.Context()); {
		case err != nil || string(data) == "drop":
			err = io.EOF
		case string(data) == "close":
			err = conn.Close(4001, "bye")
		case string(data) == "token":
			err = conn.Write(r.Context(), kind, []byte(r.Header.Get("X-Token")))
		default:
			err = conn.Write(r.Context(), kind, data)
		}
	}
	_ = conn.CloseNow()
}

// proxyTo answers plain requests itself, and joins every tunnel to one address.
func proxyTo(address string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodConnect {
			sendEcho(w, r)
			return
		}
		far, err := net.Dial("tcp", address)
		if err != nil {
			panic(err)
		}
		near, _, err := http.NewResponseController(w).Hijack()
		if err != nil {
			panic(err)
		}
		_, _ = io.WriteString(near, "HTTP/1.1 200 OK\r\n\r\n")
		go func() {
			_, _ = io.Copy(far, near)
			_ = far.Close()
		}()
		_, _ = io.Copy(near, far)
		_ = near.Close()
	}
}
