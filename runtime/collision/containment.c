// Tests points against convex shapes and compounds.
#include "containment.h"

#include "tree_search.h"

// A shape is enlarged by this fraction of its outer radius, which is well above rounding error.
#define RELATIVE_TOLERANCE 1e-5f

bool nd_convex_contains(const nd_convex *convex, nd_vec3 point, float tolerance) {
    for (int face = 0; face < convex->face_count; face++) {
        if (nd_plane_distance(convex->planes[face], point) > tolerance) {
            return false;
        }
    }
    if (convex->face_count > 0) {
        return true;
    }
    // A shape without faces is a sphere, capsule or cylinder around a segment of the Y axis.
    float past_end = nd_max(fabsf(point.y) + convex->vertices[0].y, 0),
          radial_squared = point.x * point.x + point.z * point.z,
          radius = convex->radius + convex->cylinder_radius + tolerance;
    return convex->cylinder_radius > 0 ? past_end <= tolerance && radial_squared <= radius * radius
                                       : radial_squared + past_end * past_end <= radius * radius;
}

bool nd_shape_contains(const nd_shape *shape, nd_vec3 point) {
    float tolerance = RELATIVE_TOLERANCE * shape->outer_radius;
    if (nd_is_convex(shape)) {
        return nd_convex_contains(&shape->convex, point, tolerance);
    }
    nd_box_search search;
    nd_box_search_begin(&search, &shape->compound.tree,
                        nd_bounds_grow((nd_bounds){point, point}, tolerance));
    for (uint32_t index; nd_box_search_next(&search, &index);) {
        const nd_part *part = &shape->compound.parts[index];
        if (nd_convex_contains(&part->shape->convex,
                               nd_unrotate(part->rotation, nd_sub(point, part->position)),
                               tolerance)) {
            return true;
        }
    }
    return false;
}
