// Prefetches the memory of the next batches while one is solved. Only contact_kernel.c uses it.
#ifndef ND_CONTACT_PREFETCH_H
#define ND_CONTACT_PREFETCH_H

#include "contact_constraint.h"

// How many batches ahead their constraints are prefetched.
#define RECORDS_AHEAD 3

ND_INLINE void prefetch_manifolds(const nd_contact_job *job, const nd_batch *batch) {
    for (int i = 0; i < batch->used; i++) {
        const nd_manifold *manifold = &job->manifolds[job->sorted[batch->first + i]];
        __builtin_prefetch(manifold);
        __builtin_prefetch(manifold->impulses);
        __builtin_prefetch(&manifold->points[batch->points - 1].gap);
    }
}

// Prefetches into the L2 cache only, to leave L1 to the batch that is being solved.
ND_INLINE void prefetch_floats(const void *start, int count) {
    for (size_t at = 0; at < (size_t)count * sizeof(float); at += ND_CACHE_LINE) {
        __builtin_prefetch((const char *)start + at, 0, 2);
    }
}

// A batch's constraints are not read in address order, so the hardware prefetcher misses the next.
ND_INLINE void prefetch_records(const nd_contact_job *job, const nd_batch *batch) {
    prefetch_floats(constraint_of(job, batch), CONSTRAINT_FLOATS(batch->points));
    if (job->stage != ND_STAGE_SOLVE) {
        prefetch_floats(friction_of(job, batch), FRICTION_FLOATS(batch->points));
    }
}

// This reads the batch's manifolds, so those must have been prefetched one batch earlier.
ND_INLINE void prefetch_bodies(const nd_contact_job *job, const nd_batch *batch) {
    for (int i = 0; i < batch->used; i++) {
        const nd_manifold *manifold = &job->manifolds[job->sorted[batch->first + i]];
        uint32_t a = job->slots[manifold->a], b = job->slots[manifold->b];
        __builtin_prefetch(&job->masses[a]);
        __builtin_prefetch(&job->masses[b]);
        __builtin_prefetch(&job->velocities[a]);
        __builtin_prefetch(&job->velocities[b]);
    }
}

// Prefetches what the current stage will need for the batches that follow `batch`.
ND_INLINE void prefetch_after(const nd_contact_job *job, const nd_batch *batch) {
    ptrdiff_t following = job->batches + job->color_end - batch - 1;
    ptrdiff_t manifolds_ahead = job->exceeds_cache ? 2 : 1;
    if ((job->stage == ND_STAGE_PREPARE || job->stage == ND_STAGE_FINISH) &&
        following >= manifolds_ahead) {
        prefetch_manifolds(job, batch + manifolds_ahead);
    }
    if (job->exceeds_cache && following >= RECORDS_AHEAD) {
        if (job->stage == ND_STAGE_PREPARE) {
            prefetch_bodies(job, batch + 1);
        }
        prefetch_records(job, batch + RECORDS_AHEAD);
    }
}

#endif
