package main

import (
	"context"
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
	go func() { failure <- watch(ctx, in, w.name) }()

	results, err := measure(w, agents, []contender{
		contenders[0], {"arche-bt, inspected", func(workload, int) simulation { return watched }},
	})
	if closePage(); err != nil {
		return 0, err
	}
	return results[1].Nanos / results[0].Nanos, <-failure
}

// watch polls until the context ends, and fails if no poll was answered. One that comes while another contender has its turn may time out.
func watch(ctx context.Context, in http.Handler, tree string) error {
	err := poll(ctx, in, tree)
	for ctx.Err() == nil {
		if next := poll(ctx, in, tree); next == nil {
			err = nil
		}
	}
	return err
}

// poll asks for a tree's counts as the page does.
func poll(ctx context.Context, in http.Handler, tree string) error {
	reply := httptest.NewRecorder()
	request := fmt.Sprintf(`{"page": "bench", "introduction": {}, "tree": %q, "node": "root"}`, tree)
	in.ServeHTTP(reply, httptest.NewRequestWithContext(ctx, http.MethodPost, "http://localhost/api/poll", strings.NewReader(request)))
	if !strings.Contains(reply.Body.String(), `"counts":[{`) {
		return fmt.Errorf("the inspector did not send the population view: %.200s", reply.Body)
	}
	return nil
}
