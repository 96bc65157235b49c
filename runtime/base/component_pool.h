// The records of one kind of component, such as wheels: an array with a free list, and a list of
// the records that are on each body.
#ifndef ND_COMPONENT_POOL_H
#define ND_COMPONENT_POOL_H

#include "array.h"

// The first member of each record.
typedef struct nd_component_header {
    uint32_t generation; // 0 in a free record.
    uint32_t body;       // The body that the component is on, or ND_NONE.
    // The body's next component of this kind, oldest first. In a free record, the next free one.
    uint32_t next;
} nd_component_header;

typedef struct nd_component_pool {
    void *items; // `count` records of `record_size` bytes, some of which are free.
    uint32_t count, capacity, record_size;
    uint32_t used;            // The number of records that are not free.
    uint32_t first_free;      // Starts the free list, or is ND_NONE.
    nd_indices first_on_body; // Indexed by body, as far as the last body that has had a record.
} nd_component_pool;

// These are what a subsystem's `init`, `free`, `reserve_copy`, `copy` and `size` do for a pool.
void nd_components_init(nd_component_pool *pool, size_t record_size);
void nd_components_free(nd_component_pool *pool);
bool nd_components_reserve_copy(nd_component_pool *to, const nd_component_pool *from);
void nd_components_copy(nd_component_pool *to, const nd_component_pool *from);
uint64_t nd_components_size(const nd_component_pool *pool);

// Makes room for one more record, on `body` unless that is ND_NONE.
bool nd_components_reserve(nd_component_pool *pool, uint32_t body);
// Adds a record whose other members are zero, and returns its index. Room must be reserved.
uint32_t nd_components_add(nd_component_pool *pool, uint32_t body, uint32_t generation);
void nd_components_remove(nd_component_pool *pool, uint32_t index);

// Returns a record, which starts with its nd_component_header.
static inline void *nd_component_at(const nd_component_pool *pool, uint32_t index) {
    return (char *)pool->items + (size_t)index * pool->record_size;
}

// Returns the index of a body's oldest record, or ND_NONE.
static inline uint32_t nd_first_component(const nd_component_pool *pool, uint32_t body) {
    return body < pool->first_on_body.count ? pool->first_on_body.items[body] : ND_NONE;
}

#endif
