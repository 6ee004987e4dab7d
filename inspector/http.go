package inspector

import (
	"bytes"
	"context"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"github.com/archebt/arche-bt/internal/base/excerpt"
)

// A request has room for the largest tree file as a JSON string. Its commas and opening
// brackets bound its values, of which two bytes can otherwise become a whole struct.
const (
	maxRequest       = 16 << 20
	maxRequestValues = 1_500_000
	// longestRefusal has room for all the problems that an error lists.
	longestRefusal = 128 << 10
)

//go:embed page
var page embed.FS

// routes returns the page and its API. Every call is a POST, even one that
// only reads, since the protection against other origins lets a GET pass.
func (in *Inspector) routes() http.Handler {
	files, _ := fs.Sub(page, "page") // the name is valid
	mux := http.NewServeMux()
	mux.Handle("GET /", http.FileServerFS(files))
	mux.Handle("POST /api/setup", action(in.setup))
	mux.Handle("POST /api/open", action(in.open))
	mux.Handle("POST /api/read", action(in.read))
	mux.Handle("POST /api/check", action(in.check))
	mux.Handle("POST /api/save", action(in.save))
	if in.source != nil {
		mux.Handle("POST /api/find", action(in.source.find))
		mux.Handle("POST /api/poll", action(in.source.poll))
		mux.Handle("POST /api/command", action(in.source.command))
		mux.Handle("POST /api/recall", action(in.source.recall))
		mux.Handle("POST /api/endings", action(in.source.endings))
	} else {
		mux.Handle("POST /api/drafts", action(in.drafts))
		mux.Handle("POST /api/draft", action(in.keepDraft))
	}
	return http.MaxBytesHandler(http.NewCrossOriginProtection().Handler(mux), maxRequest)
}

// ServeHTTP serves the page at "/". To serve it elsewhere, use [http.StripPrefix].
func (in *Inspector) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if host := (&url.URL{Host: r.Host}).Hostname(); !in.answersTo(host) {
		http.Error(w, fmt.Sprintf("the inspector does not answer to the name %.100q; see inspector.Hosts", host), http.StatusForbidden)
		return
	}
	h := w.Header()
	h.Set("Content-Security-Policy", "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'")
	h.Set("Cross-Origin-Resource-Policy", "same-origin")
	h.Set("X-Content-Type-Options", "nosniff")
	h.Set("Cache-Control", "no-store")
	in.handler.ServeHTTP(w, r)
}

// answersTo refuses names that a stranger could point at this machine, to make
// their page the same origin as ours. No one can do that with an address.
func (in *Inspector) answersTo(host string) bool {
	_, err := netip.ParseAddr(host)
	return err == nil || slices.ContainsFunc(in.hosts, func(name string) bool { return strings.EqualFold(name, host) })
}

// refusal is an error with an HTTP status. Any other error means a bad tree.
type refusal struct {
	status int
	error
}

func refuse(status int, format string, args ...any) error {
	return refusal{status, fmt.Errorf(format, args...)}
}

func decodeRequest(body io.Reader, request any) error {
	data, err := io.ReadAll(body)
	switch count := func(mark byte) int { return bytes.Count(data, []byte{mark}) }; {
	case errors.As(err, new(*http.MaxBytesError)):
		return refuse(http.StatusRequestEntityTooLarge, "the request is larger than %d MiB", maxRequest>>20)
	case count(',')+count('[')+count('{') > maxRequestValues:
		return refuse(http.StatusRequestEntityTooLarge, "the request has more than %d values", maxRequestValues)
	case err == nil:
		err = json.Unmarshal(data, request)
	}
	if err != nil {
		return refuse(http.StatusBadRequest, "the request is not the JSON that was expected: %.300v", err)
	}
	return nil
}

// action serves a function as JSON in and JSON out.
func action[Request, Reply any](do func(context.Context, Request) (Reply, error)) http.HandlerFunc {
	serve := func(r *http.Request) ([]byte, error) {
		var request Request
		if err := decodeRequest(r.Body, &request); err != nil {
			return nil, err
		}
		reply, err := do(r.Context(), request)
		if err != nil {
			return nil, err
		}
		return json.Marshal(reply)
	}
	return func(w http.ResponseWriter, r *http.Request) {
		reply, err := serve(r)
		if err != nil {
			why := refusal{status: http.StatusUnprocessableEntity}
			errors.As(err, &why)
			http.Error(w, excerpt.Of(err.Error(), longestRefusal), why.status)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		_, _ = w.Write(reply) // a page that has gone needs no answer
	}
}
