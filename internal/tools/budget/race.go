//go:build race

package budget

// slowdown allows for the race detector.
const slowdown = 20
