// The public API for planets, which are groups of bodies and gravity fields.
#include "checks.h"

bool nd_planet_create(nd_world *world, nd_planet *planet, nd_error *error) {
    if (!nd_check_limit("planets", world->state.field_store.planets.count, ND_MAX_PLANETS, error)) {
        return false;
    }
    if (!nd_reserve_more(&world->state.field_store.planets, 1)) {
        return nd_out_of_memory(error);
    }
    planet->generation = nd_take_generation(world, error);
    if (planet->generation != 0) {
        nd_push(&world->state.field_store.planets, planet->generation);
    }
    return planet->generation != 0;
}

// Returns a planet's index in the sorted list, by binary search, or the list's length if it is not
// there.
static uint32_t find_planet(const nd_indices *planets, nd_planet planet) {
    uint32_t low = 0, high = planets->count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (planets->items[middle] < planet.generation) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low < planets->count && planets->items[low] == planet.generation ? low : planets->count;
}

bool nd_planet_is_valid(const nd_world *world, nd_planet planet) {
    return find_planet(&world->state.field_store.planets, planet) <
           world->state.field_store.planets.count;
}

bool nd_planet_destroy(nd_world *world, nd_planet planet, nd_error *error) {
    nd_field_store *store = &world->state.field_store;
    uint32_t at = find_planet(&store->planets, planet);
    if (at == store->planets.count) {
        return nd_fail(error, ND_ERROR_STALE_HANDLE, "the planet has been destroyed");
    }
    memmove(&store->planets.items[at], &store->planets.items[at + 1],
            (--store->planets.count - at) * sizeof *store->planets.items);
    for (uint32_t i = 0; i < store->fields.count; i++) {
        nd_planet *member = &store->fields.items[i].def.planet;
        *member = member->generation == planet.generation ? (nd_planet){0} : *member;
    }
    for (uint32_t i = 0; i < world->state.scene.bodies.count; i++) {
        nd_planet *member = &world->state.scene.bodies.items[i].settings.planet;
        *member = member->generation == planet.generation ? (nd_planet){0} : *member;
    }
    return true;
}
