// Collects the results of a parallel loop, so that they can be read in the loop's order whichever
// thread wrote them. This keeps the simulation deterministic at any thread count.
//
// Call nd_results_begin before the loop, nd_results_write from its blocks and nd_results_end after
// it. Then call nd_results_read until it returns NULL.
#ifndef ND_OUTBOX_H
#define ND_OUTBOX_H

#include "array.h"
#include "nadir/world.h"
#include "pool.h"

// Where one block's results are: the bytes [begin, end) of the buffer of thread `worker`.
typedef struct nd_outbox_span {
    uint32_t worker, begin, end;
} nd_outbox_span;

// One thread's output. The alignment keeps threads from sharing a cache line.
typedef struct nd_outbox_tray {
    _Alignas(ND_CACHE_LINE) ND_ARRAY(unsigned char) bytes;
    bool overflowed; // Set when memory ran out and a record was lost.
} nd_outbox_tray;

// A zero-initialised value is ready for nd_results_begin.
typedef struct nd_outbox {
    nd_outbox_tray trays[ND_MAX_THREADS];
    ND_ARRAY(nd_outbox_span) spans; // One span for each block of the loop.
    uint32_t threads;
    uint32_t size;                   // Total bytes written. Set by nd_results_end.
    uint32_t read_span, read_offset; // The next span to read, and the offset within it.
} nd_outbox;

// Clears the results for a loop of `blocks` blocks. Returns false if memory runs out.
bool nd_outbox_open(nd_outbox *outbox, uint32_t threads, uint32_t blocks);

// Appends a record to the results of `block`. `size` must be a multiple of 4, and records are read
// back with only 4-byte alignment.
void nd_outbox_write(nd_outbox *outbox, nd_block block, const void *record, size_t size);

// Ends the writing. Returns false if memory ran out, in which case records may have been lost.
bool nd_outbox_close(nd_outbox *outbox);

// Returns the next `size` bytes, or NULL after the last record. The sizes must match those that
// were written.
const void *nd_outbox_read(nd_outbox *outbox, size_t size);

void nd_outbox_free(nd_outbox *outbox);

#endif
