// Finds, creates and lists the records of a component pool on behalf of the public API.
#include "component_checks.h"

static const nd_component_header *header(const nd_component_pool *pool, uint32_t index) {
    return nd_component_at(pool, index);
}

void *nd_find_component(const nd_component_pool *pool, const nd_component_kind *kind,
                        uint32_t index, uint32_t generation, nd_error *error) {
    if (generation != 0 && index < pool->count && header(pool, index)->generation == generation) {
        return nd_component_at(pool, index);
    }
    nd_set_error(error, ND_ERROR_STALE_HANDLE, "the %s has been destroyed", kind->name);
    return NULL;
}

static bool check_mount(const nd_world *world, const nd_component_pool *pool,
                        const nd_component_kind *kind, nd_body body, nd_error *error) {
    const nd_rigid_body *record = nd_find_body(world, body, error);
    if (!record) {
        return false;
    }
    if (!nd_is_dynamic(record) || record->character != ND_NONE) {
        return nd_fail(error, ND_ERROR_ARGUMENT, "a %s needs a dynamic body, and not a character's",
                       kind->name);
    }
    uint32_t count = 0;
    for (uint32_t i = nd_first_component(pool, body.index); i != ND_NONE;
         i = header(pool, i)->next) {
        count++;
    }
    return count < kind->max_on_body ||
           nd_fail(error, ND_ERROR_LIMIT, "a body can have at most %u %s", kind->max_on_body,
                   kind->plural);
}

uint32_t nd_create_component(nd_world *world, nd_component_pool *pool,
                             const nd_component_kind *kind, nd_body body, nd_error *error) {
    uint32_t mount = kind->max_on_body > 0 ? body.index : ND_NONE;
    bool allowed = nd_check_limit(kind->plural, pool->used, kind->max_in_world, error) &&
                   (kind->max_on_body == 0 || check_mount(world, pool, kind, body, error)) &&
                   (nd_components_reserve(pool, mount) || nd_out_of_memory(error));
    uint32_t generation = allowed ? nd_take_generation(world, error) : 0;
    return generation != 0 ? nd_components_add(pool, mount, generation) : ND_NONE;
}

bool nd_next_component(const nd_component_pool *pool, uint32_t *index, uint32_t *generation) {
    for (uint32_t i = *generation == 0 ? 0 : *index + 1; i < pool->count; i++) {
        if (header(pool, i)->generation != 0) {
            *index = i;
            *generation = header(pool, i)->generation;
            return true;
        }
    }
    return false;
}
