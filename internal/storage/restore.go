package storage

import (
	"slices"
	"unsafe"
)

// Restore puts back a whole image of this store: the same handles, in the same rows, and the same to be given out next.
// As after a reset, the world's listener is not told.
func (s *Store) Restore(image *Image) {
	p, listener := s.private, *s.private.listener
	s.world.SetListener(nil)
	defer s.world.SetListener(listener)
	if !p.relations.IsZero() {
		s.dissolveRelations(image)
	}
	for len(*p.index) < len(image.index) { // the world was reset
		s.world.NewEntity()
	}
	for _, archetype := range s.archetypes() {
		s.truncate(archetype, image.known[archetype])
	}

	p.pool.copy(&image.pool)
	copy(*p.index, image.index)
	for _, t := range image.tables {
		archetype := t.archetype
		if t.shape.hasRelation {
			archetype = s.relate(t)
		}
		*p.lengthOf(archetype) = uint32(len(t.entities))
		copy(p.rowsOf(archetype), t.entities)
		for k, id := range t.shape.columns {
			t.columns[k].Put(s.world.GetUnchecked(t.entities[0], id))
		}
	}
	clear((*p.index)[len(image.index):])

	s.claimed = image.claimed
	for task := range s.tasks {
		s.tasks[task].claimed = image.checksums[task]
	}
}

// truncate takes off an archetype the rows that its table, if it has one, will not overwrite. arche counts on those being zero.
func (s *Store) truncate(archetype unsafe.Pointer, saved *table) {
	rows, blank, kept := s.private.rowsOf(archetype), s.tableOf(&s.blank, archetype), 0
	if saved != nil {
		kept = min(len(saved.entities), len(rows))
	}
	for k, id := range blank.shape.columns {
		blank.columns[k].Zero(s.world.GetUnchecked(rows[0], id), kept, len(rows))
	}
	*s.private.lengthOf(archetype) = uint32(kept)
}

// An archetype with a relation is for one target, and arche gives it to another once that is gone. Its own calls keep those books.

// dissolveRelations removes the entities with a relation, and those that the image lacks, which may be targets.
func (s *Store) dissolveRelations(image *Image) {
	for _, archetype := range s.archetypes() {
		rows := s.private.rowsOf(archetype)
		if s.tableOf(&s.blank, archetype).shape.hasRelation {
			s.leaving = append(s.leaving, rows...)
			continue
		}
		for _, entity := range rows {
			if !image.Exists(entity) {
				s.leaving = append(s.leaving, entity)
			}
		}
	}
	for _, entity := range slices.Backward(s.leaving) {
		s.RemoveEntity(entity)
	}
	s.leaving = s.leaving[:0]
}

// relate has arche find or make the archetype for a table's target, with room for its rows, and points the entities at that.
func (s *Store) relate(t *table) (archetype unsafe.Pointer) {
	p := s.private
	issued, available, target := len(p.pool.entities), p.pool.available, p.pool.entities[t.target.ID()]
	// The target may be gone, and the entities that make the room must leave no trace in the pool.
	p.pool.available, p.pool.entities[t.target.ID()].gen = 0, t.target.Generation()
	for row, entity := range t.entities {
		archetype = p.locationOf(t.builder.New(t.target)).arch
		p.pool.entities, (*p.index)[entity.ID()] = p.pool.entities[:issued], location{archetype, uint32(row)}
	}
	p.pool.available, p.pool.entities[t.target.ID()] = available, target
	return archetype
}
