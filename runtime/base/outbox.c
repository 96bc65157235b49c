// Writing a parallel loop's results to per-thread buffers, and reading them back in block order.
#include "outbox.h"

bool nd_outbox_open(nd_outbox *outbox, uint32_t threads, uint32_t blocks) {
    if (!nd_refill(&outbox->spans, blocks)) {
        return false;
    }
    for (uint32_t i = 0; i < blocks; i++) {
        outbox->spans.items[i] = (nd_outbox_span){0};
    }
    for (uint32_t i = 0; i < threads; i++) {
        outbox->trays[i].bytes.count = 0;
        outbox->trays[i].overflowed = false;
    }
    outbox->threads = threads;
    outbox->read_span = outbox->read_offset = 0;
    return true;
}

void nd_outbox_write(nd_outbox *outbox, nd_block block, const void *record, size_t size) {
    nd_outbox_tray *tray = &outbox->trays[block.worker];
    if (!nd_reserve_more(&tray->bytes, size)) {
        tray->overflowed = true;
        return;
    }
    nd_outbox_span *span = &outbox->spans.items[block.number];
    if (span->begin == span->end) {
        span->worker = block.worker;
        span->begin = tray->bytes.count;
    }
    memcpy(tray->bytes.items + tray->bytes.count, record, size);
    tray->bytes.count += (uint32_t)size;
    span->end = tray->bytes.count;
}

bool nd_outbox_close(nd_outbox *outbox) {
    size_t size = 0;
    for (uint32_t i = 0; i < outbox->threads; i++) {
        size += outbox->trays[i].bytes.count;
    }
    // Any thread may be given every block next time, so each buffer gets room for all the results.
    // Whether a tick allocates then depends only on the scene, not on the scheduler. Pages that are
    // never written cost nothing.
    for (uint32_t i = 0; i < outbox->threads; i++) {
        if (outbox->trays[i].overflowed || !nd_reserve(&outbox->trays[i].bytes, size)) {
            return false;
        }
    }
    outbox->size = (uint32_t)size;
    return true;
}

const void *nd_outbox_read(nd_outbox *outbox, size_t size) {
    for (; outbox->read_span < outbox->spans.count; outbox->read_span++, outbox->read_offset = 0) {
        nd_outbox_span span = outbox->spans.items[outbox->read_span];
        uint32_t offset = span.begin + outbox->read_offset;
        if (offset < span.end) {
            outbox->read_offset += (uint32_t)size;
            return outbox->trays[span.worker].bytes.items + offset;
        }
    }
    return NULL;
}

void nd_outbox_free(nd_outbox *outbox) {
    for (uint32_t i = 0; i < ND_MAX_THREADS; i++) {
        nd_free(&outbox->trays[i].bytes);
    }
    nd_free(&outbox->spans);
}
