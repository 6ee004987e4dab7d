package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"

	"github.com/archebt/arche-bt/inspector"
)

// inspected returns how many times as much a workload costs while a page has the
// inspector's population view open. The browser's own work is not counted.
func inspected(w workload, agents int) (float64, error) {
	watched := newArcheBT(w, agents).(*archeBT)
	in, err := inspector.New(watched.ai)
	if err != nil {
		return 0, err
	}
	defer in.Close()
	ctx, closePage := context.WithCancel(context.Background())
	defer closePage()
	failure := make(chan error, 1)
	go func() { failure <- poll(ctx, in, w.name) }()

	results, err := measure(w, agents, []contender{
		contenders[0], {"arche-bt, inspected", func(workload, int) simulation { return watched }},
	})
	if closePage(); err != nil {
		return 0, err
	}
	return results[1].Nanos / results[0].Nanos, <-failure
}

// poll asks for a tree's counts as the page does, until the context ends.
func poll(ctx context.Context, in http.Handler, tree string) error {
	err := errors.New("the inspector never sent the population view")
	for ctx.Err() == nil {
		reply := httptest.NewRecorder()
		request := fmt.Sprintf(`{"page": "bench", "tree": %q, "node": "root"}`, tree)
		in.ServeHTTP(reply, httptest.NewRequestWithContext(ctx, http.MethodPost, "http://localhost/api/poll", strings.NewReader(request)))
		if strings.Contains(reply.Body.String(), `"counts":[{`) {
			err = nil
		}
	}
	return err
}
