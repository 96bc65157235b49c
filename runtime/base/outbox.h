// Collects records from a parallel loop, to be read in the loop's order whichever thread wrote
// them.
#ifndef ND_OUTBOX_H
#define ND_OUTBOX_H

#include "array.h"
#include "nadir/world.h"
#include "pool.h"

// What one block wrote: a stretch of one thread's tray.
typedef struct nd_outbox_span {
    uint32_t worker, begin, end;
} nd_outbox_span;

typedef struct nd_outbox_tray {
    _Alignas(ND_CACHE_LINE) ND_ARRAY(unsigned char) bytes;
    bool overflowed;
} nd_outbox_tray;

// Zeroed, it is ready for nd_outbox_open.
typedef struct nd_outbox {
    nd_outbox_tray trays[ND_MAX_THREADS];
    ND_ARRAY(nd_outbox_span) spans;
    uint32_t threads;
    uint32_t size;               // Bytes written in all, once closed.
    uint32_t read_span, read_at; // Where the reader is.
} nd_outbox;

// Empties the outbox for a loop of `blocks` blocks. Fails only for lack of memory.
bool nd_outbox_open(nd_outbox *outbox, uint32_t threads, uint32_t blocks);

// `size` must be a multiple of 4, which is all the alignment that a reader gets.
void nd_outbox_write(nd_outbox *outbox, nd_block block, const void *record, size_t size);

// Ends the writing. Returns false if memory ran out and a record was lost.
bool nd_outbox_close(nd_outbox *outbox);

// The next `size` bytes, or NULL after the last. Sizes must be those that were written.
const void *nd_outbox_read(nd_outbox *outbox, size_t size);

void nd_outbox_free(nd_outbox *outbox);

#endif
