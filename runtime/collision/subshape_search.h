// Finds the subshapes of a shape that are near a sphere or a capsule.
#ifndef ND_SUBSHAPE_SEARCH_H
#define ND_SUBSHAPE_SEARCH_H

#include "mesh_cache.h"
#include "subshape.h"

typedef void nd_subshape_visitor(void *context, const nd_subshape *subshape);

typedef struct nd_subshape_search {
    nd_capsule capsule; // The volume to search.
    // If `drop_distance` is not NULL, `capsule` is the path of a sphere that is cast opposite to
    // `up`, and only the subshapes that the sphere hits within `*drop_distance` are wanted. The
    // visitor may shorten that distance as it finds hits, so triangles are visited roughly in the
    // order in which the sphere would reach them.
    const float *drop_distance;
    nd_vec3 up;
    nd_mesh_cache *cache; // Speeds up repeated searches of a mesh. May be NULL.
    nd_subshape_visitor *visit;
    void *context;
} nd_subshape_search;

// Visits every subshape that overlaps the search's capsule, and perhaps some that do not. The
// capsule is relative to `origin`.
void nd_visit_subshapes(const nd_shape *shape, const nd_pose *pose, nd_point origin,
                        const nd_subshape_search *search);

#endif
