// What the public functions of wheels, wings and the other pooled components share.
#ifndef ND_COMPONENT_CHECKS_H
#define ND_COMPONENT_CHECKS_H

#include "checks.h"
#include "component_pool.h"
#include "value_rows.h"

// The names and the limits of one kind of component.
typedef struct nd_component_kind {
    const char *name, *plural;
    uint32_t max_in_world;
    uint32_t max_on_body; // 0 for a kind that does not go on a body.
} nd_component_kind;

// Returns the record that a handle refers to, or NULL if the handle is stale.
void *nd_find_component(const nd_component_pool *pool, const nd_component_kind *kind,
                        uint32_t index, uint32_t generation, nd_error *error);

// Checks the limits, adds a zeroed record, and returns its index, or ND_NONE on failure. If the
// kind goes on a body, `body` must be dynamic. Otherwise `body` is ignored.
uint32_t nd_create_component(nd_world *world, nd_component_pool *pool,
                             const nd_component_kind *kind, nd_body body, nd_error *error);

// Moves a handle's two fields on to the next record in use, as nd_body_next does for bodies.
bool nd_next_component(const nd_component_pool *pool, uint32_t *index, uint32_t *generation);

#endif
