//go:build !unix

package budget

import "time"

// processorTime is not measured here, so only memory is bounded.
func processorTime() time.Duration { return 0 }
