// Writing a parallel loop's results to per-thread buffers, and reading them back in block order.
#include "ordered_results.h"

bool nd_results_begin(nd_ordered_results *results, uint32_t threads, uint32_t blocks) {
    if (!nd_clear_and_resize(&results->spans, blocks)) {
        return false;
    }
    for (uint32_t i = 0; i < blocks; i++) {
        results->spans.items[i] = (nd_result_span){0};
    }
    for (uint32_t i = 0; i < threads; i++) {
        results->buffers[i].bytes.count = 0;
        results->buffers[i].overflowed = false;
    }
    results->threads = threads;
    results->read_span = results->read_offset = 0;
    return true;
}

void nd_results_write(nd_ordered_results *results, nd_block block, const void *record,
                      size_t size) {
    nd_result_buffer *buffer = &results->buffers[block.worker];
    if (!nd_reserve_more(&buffer->bytes, size)) {
        buffer->overflowed = true;
        return;
    }
    nd_result_span *span = &results->spans.items[block.number];
    if (span->begin == span->end) {
        span->worker = block.worker;
        span->begin = buffer->bytes.count;
    }
    memcpy(buffer->bytes.items + buffer->bytes.count, record, size);
    buffer->bytes.count += (uint32_t)size;
    span->end = buffer->bytes.count;
}

bool nd_results_end(nd_ordered_results *results) {
    size_t size = 0;
    for (uint32_t i = 0; i < results->threads; i++) {
        size += results->buffers[i].bytes.count;
    }
    // Any thread may be given every block next time, so each buffer gets room for all the results.
    // Whether a tick allocates then depends only on the scene, not on the scheduler. Pages that are
    // never written cost nothing.
    for (uint32_t i = 0; i < results->threads; i++) {
        if (results->buffers[i].overflowed || !nd_reserve(&results->buffers[i].bytes, size)) {
            return false;
        }
    }
    results->size = (uint32_t)size;
    return true;
}

const void *nd_results_read(nd_ordered_results *results, size_t size) {
    for (; results->read_span < results->spans.count;
         results->read_span++, results->read_offset = 0) {
        nd_result_span span = results->spans.items[results->read_span];
        uint32_t offset = span.begin + results->read_offset;
        if (offset < span.end) {
            results->read_offset += (uint32_t)size;
            return results->buffers[span.worker].bytes.items + offset;
        }
    }
    return NULL;
}

void nd_results_free(nd_ordered_results *results) {
    for (uint32_t i = 0; i < ND_MAX_THREADS; i++) {
        nd_free(&results->buffers[i].bytes);
    }
    nd_free(&results->spans);
}
