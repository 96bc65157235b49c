// The internal layout of a surface, and the map that gives a shape's pieces their surfaces.
#ifndef ND_SURFACE_MAP_H
#define ND_SURFACE_MAP_H

#include "array.h"
#include "nadir/surface.h"

#include <stdatomic.h>

struct nd_surface {
    nd_surface_settings settings;
    atomic_uint references;
};

// The surfaces of a shape's triangles, cells or parts. A zeroed map gives none of them a surface.
typedef struct nd_surface_map {
    // For each piece, its place in the palette plus one, or 0 if it has no surface. NULL if no
    // piece has one.
    uint16_t *entries;
    ND_ARRAY(nd_surface *) palette; // Each different surface, in the order of first use.
    uint64_t digest;                // A hash of `entries`.
} nd_surface_map;

// Fills in a zeroed map for `count` pieces, and retains their surfaces. `surfaces` may be NULL.
// Piece i has surfaces[order[i]], or surfaces[i] if `order` is NULL. Free the map even on failure.
bool nd_surface_map_build(nd_surface_map *map, nd_surface *const *surfaces, const uint32_t *order,
                          uint32_t count, nd_error *error);
void nd_surface_map_free(nd_surface_map *map);

// Mixes a map into a shape's digest. A map that is empty, or has only labels, leaves it as it is.
uint64_t nd_surface_map_hash(const nd_surface_map *map, uint64_t digest);

// Returns the surface for one of a map's entries, or NULL.
static inline nd_surface *nd_surface_of_entry(const nd_surface_map *map, uint32_t entry) {
    return entry > 0 && entry <= map->palette.count ? map->palette.items[entry - 1] : NULL;
}

#endif
