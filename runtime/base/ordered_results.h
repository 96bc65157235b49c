// Collects the results of a parallel loop, so that they can be read in the loop's order whichever
// thread wrote them. This keeps the simulation deterministic at any thread count.
//
// Call nd_results_begin before the loop, nd_results_write from its blocks and nd_results_end after
// it. Then call nd_results_read until it returns NULL.
#ifndef ND_ORDERED_RESULTS_H
#define ND_ORDERED_RESULTS_H

#include "array.h"
#include "nadir/world.h"
#include "pool.h"

// Where one block's results are: the bytes [begin, end) of the buffer of thread `worker`.
typedef struct nd_result_span {
    uint32_t worker, begin, end;
} nd_result_span;

// One thread's output. The alignment keeps threads from sharing a cache line.
typedef struct nd_result_buffer {
    _Alignas(ND_CACHE_LINE) ND_ARRAY(unsigned char) bytes;
    bool overflowed; // Set when memory ran out and a record was lost.
} nd_result_buffer;

// A zero-initialised value is ready for nd_results_begin.
typedef struct nd_ordered_results {
    nd_result_buffer buffers[ND_MAX_THREADS];
    ND_ARRAY(nd_result_span) spans; // One span for each block of the loop.
    uint32_t threads;
    uint32_t size;                   // Total bytes written. Set by nd_results_end.
    uint32_t read_span, read_offset; // The next span to read, and the offset within it.
} nd_ordered_results;

// Clears the results for a loop of `blocks` blocks. Returns false if memory runs out.
bool nd_results_begin(nd_ordered_results *results, uint32_t threads, uint32_t blocks);

// Appends a record to the results of `block`. `size` must be a multiple of 4, and records are read
// back with only 4-byte alignment.
void nd_results_write(nd_ordered_results *results, nd_block block, const void *record, size_t size);

// Ends the writing. Returns false if memory ran out, in which case records may have been lost.
bool nd_results_end(nd_ordered_results *results);

// Returns the next `size` bytes, or NULL after the last record. The sizes must match those that
// were written.
const void *nd_results_read(nd_ordered_results *results, size_t size);

void nd_results_free(nd_ordered_results *results);

#endif
