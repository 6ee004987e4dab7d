// Package budget fails a test that spends far too much on its input. It counts allocated
// bytes and processor time, which a busy machine does not change, for the whole process:
// it does not suit parallel tests.
package budget

import (
	"runtime/metrics"
	"time"
)

// What one input may cost. The fixed parts allow for a few lines whose subtree calls
// expand to the largest tree. A fault of growth exceeds them many times over.
const (
	fixedBytes, bytesPerByte = 384 << 20, 256
	fixedTime, timePerByte   = 5 * time.Second, 4 * time.Microsecond
)

// Test is the part of testing.TB that [Start] needs.
type Test interface {
	Helper()
	Errorf(format string, args ...any)
}

// Start begins to count for an input of size bytes. The function that it returns
// fails the test if too much has been spent since:
//
//	defer budget.Start(t, len(data))()
func Start(t Test, size int) (check func()) {
	bytesBefore, timeBefore := allocated(), processorTime()
	return func() {
		t.Helper()
		if spent, most := allocated()-bytesBefore, fixedBytes+bytesPerByte*uint64(size); spent > most {
			t.Errorf("an input of %d bytes allocated %d MiB; it may take %d", size, spent>>20, most>>20)
		}
		if spent, most := processorTime()-timeBefore, slowdown*(fixedTime+timePerByte*time.Duration(size)); spent > most {
			t.Errorf("an input of %d bytes took %v of processor time; it may take %v", size, spent, most)
		}
	}
}

func allocated() uint64 {
	sample := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}
