// Builds a shape's map of surfaces, in which each different surface is listed once.
#include "surface_map.h"

#include "errors.h"
#include "hash.h"

// A hash table from a surface to its entry in the map, with open addressing. 0 marks an empty slot.
typedef struct entry_table {
    uint16_t *slots;
    size_t size;
} entry_table;

// Returns a surface's entry, and adds it to the palette if it is new. Returns 0 on failure.
static uint16_t find_entry(nd_surface_map *map, entry_table table, nd_surface *surface,
                           nd_error *error) {
    size_t slot = nd_hash_word(ND_HASH_SEED, (uintptr_t)surface) % table.size;
    while (table.slots[slot] != 0 && nd_surface_of_entry(map, table.slots[slot]) != surface) {
        slot = (slot + 1) % table.size;
    }
    if (table.slots[slot] != 0) {
        return table.slots[slot];
    }
    if (map->palette.count == ND_MAX_SHAPE_SURFACES) {
        return nd_fail(error, ND_ERROR_LIMIT, "a shape can have at most %d different surfaces",
                       ND_MAX_SHAPE_SURFACES);
    }
    if (!nd_reserve_more(&map->palette, 1)) { // NOLINT(bugprone-sizeof-expression): pointers.
        return nd_out_of_memory(error);
    }
    nd_push(&map->palette, nd_surface_retain(surface));
    return table.slots[slot] = (uint16_t)map->palette.count;
}

bool nd_surface_map_build(nd_surface_map *map, nd_surface *const *surfaces, const uint32_t *order,
                          uint32_t count, nd_error *error) {
    if (!surfaces || count == 0) {
        return true;
    }
    entry_table table = {.size = 2 * (size_t)(count < UINT16_MAX ? count : UINT16_MAX)};
    table.slots = nd_allocate(table.size * sizeof *table.slots);
    map->entries = nd_allocate(count * sizeof *map->entries);
    bool ok = (table.slots && map->entries) || nd_out_of_memory(error);
    for (uint32_t i = 0; ok && i < count; i++) {
        nd_surface *surface = surfaces[order ? order[i] : i];
        map->entries[i] = surface ? find_entry(map, table, surface, error) : 0;
        map->digest = nd_hash_word(map->digest, map->entries[i]);
        ok = !surface || map->entries[i] != 0;
    }
    nd_deallocate(table.slots);
    if (map->palette.count == 0) {
        nd_surface_map_free(map);
    }
    return ok;
}

void nd_surface_map_free(nd_surface_map *map) {
    for (uint32_t i = 0; i < map->palette.count; i++) {
        nd_surface_release(map->palette.items[i]);
    }
    nd_deallocate((void *)map->palette.items);
    nd_deallocate(map->entries);
    *map = (nd_surface_map){0};
}

uint64_t nd_surface_map_hash(const nd_surface_map *map, uint64_t digest) {
    bool is_felt = false;
    for (uint32_t i = 0; i < map->palette.count; i++) {
        is_felt |= !map->palette.items[i]->settings.label_only;
    }
    return is_felt ? nd_hash_word(digest, map->digest) : digest;
}
