package engine

import "math/rand/v2"

// stream is SplitMix64 over the state of one agent at a time.
type stream struct {
	state *uint64
	// spare serves an entity that has been removed.
	spare uint64
}

func (s *stream) Uint64() uint64 {
	*s.state += 0x9e3779b97f4a7c15
	return mix(*s.state)
}

func mix(z uint64) uint64 {
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return z ^ z>>31
}

// Rand returns the world's one generator, switched to an agent's stream.
// For a nil agent, it draws from a stream that belongs to nobody.
func (b *Behaviours) Rand(a *Agent) *rand.Rand {
	if a == nil {
		b.stream.spare = mix(b.Seed) + uint64(b.Clock.Frame)
		b.stream.state = &b.stream.spare
	} else {
		b.stream.state = &a.Random
	}
	return b.random
}
