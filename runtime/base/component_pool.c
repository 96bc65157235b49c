// Adds, removes and copies the records of a component pool.
#include "component_pool.h"

static nd_component_header *header(const nd_component_pool *pool, uint32_t index) {
    return nd_component_at(pool, index);
}

static bool reserve_records(nd_component_pool *pool, size_t wanted) {
    return wanted <= pool->capacity || nd_array_grow((void *)&pool->items, &pool->capacity,
                                                     pool->count, wanted, pool->record_size);
}

void nd_components_init(nd_component_pool *pool, size_t record_size) {
    *pool = (nd_component_pool){.record_size = (uint32_t)record_size, .first_free = ND_NONE};
}

void nd_components_free(nd_component_pool *pool) {
    nd_free(pool);
    nd_free(&pool->first_on_body);
}

bool nd_components_reserve_copy(nd_component_pool *to, const nd_component_pool *from) {
    return reserve_records(to, from->count) &&
           nd_reserve(&to->first_on_body, from->first_on_body.count);
}

void nd_components_copy(nd_component_pool *to, const nd_component_pool *from) {
    nd_copy_bytes(to->items, from->items, (size_t)from->count * from->record_size);
    nd_copy(&to->first_on_body, &from->first_on_body);
    to->count = from->count;
    to->used = from->used;
    to->first_free = from->first_free;
}

uint64_t nd_components_size(const nd_component_pool *pool) {
    return (uint64_t)pool->count * pool->record_size + nd_bytes(&pool->first_on_body);
}

bool nd_components_reserve(nd_component_pool *pool, uint32_t body) {
    return reserve_records(pool, (size_t)pool->count + 1) &&
           (body == ND_NONE || nd_reserve(&pool->first_on_body, (size_t)body + 1));
}

// Returns the link that leads to record `index` in a body's list. ND_NONE gives the last link.
static uint32_t *link_to(nd_component_pool *pool, uint32_t body, uint32_t index) {
    uint32_t *link = &pool->first_on_body.items[body];
    while (*link != index) {
        link = &header(pool, *link)->next;
    }
    return link;
}

uint32_t nd_components_add(nd_component_pool *pool, uint32_t body, uint32_t generation) {
    uint32_t index = pool->first_free;
    if (index == ND_NONE) {
        index = pool->count++;
    } else {
        pool->first_free = header(pool, index)->next;
    }
    memset(header(pool, index), 0, pool->record_size);
    *header(pool, index) = (nd_component_header){generation, body, ND_NONE};
    if (body != ND_NONE) {
        while (pool->first_on_body.count <= body) {
            nd_push(&pool->first_on_body, ND_NONE);
        }
        *link_to(pool, body, ND_NONE) = index;
    }
    pool->used++;
    return index;
}

void nd_components_remove(nd_component_pool *pool, uint32_t index) {
    nd_component_header *removed = header(pool, index);
    if (removed->body != ND_NONE) {
        *link_to(pool, removed->body, index) = removed->next;
    }
    *removed = (nd_component_header){0, ND_NONE, pool->first_free};
    pool->first_free = index;
    pool->used--;
}
