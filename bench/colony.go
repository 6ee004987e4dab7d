package main

// This file has the rules of the colony, which both its contenders follow.

const (
	jobs = 5
	// sitesPerJob is the number of places at which each job can be done.
	sitesPerJob = 200

	// The intervals of the tree, in frames.
	guardInterval = 6
	jobTimeout    = 90
	slowPace      = 4
)

// The colony's tasks. The work of job j is task firstWork+j.
const (
	walk = iota
	chat
	hide
	eat
	firstWork
)

type (
	vitals struct{ Threat, Nerve, Hunger, Patience int32 }
	// skills holds one for each job.
	skills struct{ S0, S1, S2, S3, S4 int32 }
	// site is the other entity that a job's guard reads.
	site struct{ Offset, Claims int32 }
)

func vitalsOf(agent int) vitals { return vitals{Nerve: 5, Hunger: int32(agent % 40), Patience: 40} }

func skillsOf(agent int) skills {
	draw := new(streamOf(-agent)).next()
	return skills{int32(draw % 16), int32(draw >> 4 % 16), int32(draw >> 8 % 16), int32(draw >> 12 % 16), int32(draw >> 16 % 16)}
}

func siteOf(number int) site { return site{Offset: int32(number * 13)} }

// isOpen holds for 570 frames in 600.
func (s *site) isOpen(frame int) bool { return (uint32(frame)+uint32(s.Offset))%600 >= 30 }

// hasPace holds for one agent in eight, in runs that spread over all the turns of the pace.
func hasPace(agent int) bool { return agent/slowPace%8 == 0 }

// threatOf is what the sensor of the workload guarded sets here.
func threatOf(alarmed bool) int32 {
	if alarmed {
		return 9
	}
	return 0
}

// appeal rates a job.
func appeal(job, skill int32, v *vitals) float64 { return float64(skill + (v.Hunger+7*job)%16) }

// findSite picks a site for a job, and says how many rounds of work there are.
func findSite(job int32, draw uint64) (number int, rounds int32) {
	return int(job)*sitesPerJob + int(draw%sitesPerJob), 1 + int32(draw>>32%3)
}

// store hands in the yield of a round of work, which has made the agent hungry.
func (l *ledger) store(v *vitals, yield int32) {
	v.Hunger++
	l.starts += uint64(yield)
}
