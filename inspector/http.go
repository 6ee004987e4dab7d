package inspector

import (
	"context"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
)

// maxRequest holds a tree of grammar.MaxNodes nodes in its wire form.
const maxRequest = 16 << 20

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
	mux.Handle("POST /api/check", action(in.check))
	mux.Handle("POST /api/export", action(in.export))
	mux.Handle("POST /api/save", action(in.save))
	if in.game != nil {
		mux.Handle("POST /api/poll", action(in.game.poll))
		mux.Handle("POST /api/command", action(in.game.command))
	}
	return http.MaxBytesHandler(http.NewCrossOriginProtection().Handler(mux), maxRequest)
}

// ServeHTTP serves the page at "/". To serve it elsewhere, use [http.StripPrefix].
func (in *Inspector) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if host := (&url.URL{Host: r.Host}).Hostname(); !in.answersTo(host) {
		http.Error(w, fmt.Sprintf("the inspector does not answer to the name %q; see inspector.Hosts", host), http.StatusForbidden)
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

// action serves a function as JSON in and JSON out.
func action[Request, Reply any](do func(context.Context, Request) (Reply, error)) http.HandlerFunc {
	serve := func(r *http.Request) ([]byte, error) {
		var request Request
		if err := json.NewDecoder(r.Body).Decode(&request); errors.As(err, new(*http.MaxBytesError)) {
			return nil, refuse(http.StatusRequestEntityTooLarge, "the request is larger than %d MiB", maxRequest>>20)
		} else if err != nil {
			return nil, refuse(http.StatusBadRequest, "the request is not the JSON that was expected: %w", err)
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
			http.Error(w, err.Error(), why.status)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		_, _ = w.Write(reply) // a page that has gone needs no answer
	}
}
