// What a shape holds, for the layers that collide it and give it mass.
#ifndef ND_SHAPE_DATA_H
#define ND_SHAPE_DATA_H

#include "convex.h"
#include "tree.h"

#include <stdatomic.h>

typedef struct nd_triangle {
    uint32_t corners[3];
    nd_vec3 normal;
} nd_triangle;

// Up to four triangles that are near each other, side by side. An unused lane repeats the first.
typedef struct nd_triangle_pack {
    nd_quad3 corners[3], normal;
    nd_quad_mask numbers; // Negative in an unused lane.
} nd_triangle_pack;

static inline nd_bounds nd_pack_bounds(const nd_triangle_pack *pack) {
    nd_quad3 low = pack->corners[0], high = low;
    for (const nd_quad3 *c = pack->corners + 1; c < pack->corners + 3; c++) {
        low = (nd_quad3){nd_quad_min(low.x, c->x), nd_quad_min(low.y, c->y),
                         nd_quad_min(low.z, c->z)};
        high = (nd_quad3){nd_quad_max(high.x, c->x), nd_quad_max(high.y, c->y),
                          nd_quad_max(high.z, c->z)};
    }
    nd_bounds bounds = ND_EMPTY_BOUNDS;
    for (int lane = 0; lane < 4; lane++) {
        bounds = nd_bounds_union(
            bounds, (nd_bounds){nd_quad3_lane(&low, lane), nd_quad3_lane(&high, lane)});
    }
    return bounds;
}

// For each edge of a triangle: from its start to the far corner of the triangle across it. Zero
// unless there is just one such.
typedef struct nd_wings {
    nd_vec3 across[3];
} nd_wings;

typedef struct nd_mesh {
    ND_ARRAY(nd_vec3) vertices;
    ND_ARRAY(nd_triangle) triangles;
    // The triangles that meet at vertex v are fans[fan_starts[v]] up to fans[fan_starts[v + 1]].
    nd_indices fan_starts, fans;
    ND_ARRAY(nd_wings) wings;
    ND_ARRAY(nd_triangle_pack) packs;
    nd_tree tree; // Over the packs.
} nd_mesh;

// Each cell is two triangles, which meet on the diagonal from +x to +z.
typedef struct nd_heightfield {
    uint32_t columns, rows;
    float cell;
    const float *heights;
    nd_shape *first_form; // NULL in the first form itself.
} nd_heightfield;

typedef struct nd_compound {
    const nd_part *parts; // Each is convex.
    uint32_t count;
    nd_tree tree;
} nd_compound;

struct nd_shape {
    nd_shape_kind kind;
    float inner_radius; // Of a ball about the centre that fits inside it, or inside its thinnest
                        // part.
    // No point of the surface moves more than this, across itself, per radian turned about the
    // centre. It leaves out the radius: a turning sphere fills the same space.
    float turning_radius;
    float outer_radius; // Of a ball about the centre that holds it.
    nd_bounds bounds;
    union {
        nd_convex
            convex; // Its arrays follow the shape in the same allocation, as do the next two's.
        nd_compound compound;
        nd_heightfield heightfield;
        nd_mesh mesh;
    };

    nd_vec3 center;                   // Of mass.
    nd_sym3 inertia, inverse_inertia; // For 1 kg, about the centre.
    bool isotropic;                   // The inertia is the same about every axis.
    float volume;
    uint64_t digest;
    atomic_uint references;
};

static inline bool nd_is_surface(const nd_shape *shape) {
    return shape->kind >= ND_SHAPE_MESH;
}
static inline bool nd_is_convex(const nd_shape *shape) {
    return shape->kind < ND_SHAPE_COMPOUND;
}

// A zeroed shape with one reference, followed by `extra` bytes.
nd_shape *nd_shape_allocate(nd_shape_kind kind, size_t extra, nd_error *error);

// Works out the rest of a convex shape from `convex`, `center` and `inertia`.
void nd_shape_finish_convex(nd_shape *shape);

// Works out `inverse_inertia` and `isotropic` from `inertia`.
void nd_shape_finish_inertia(nd_shape *shape);
// Works out the radii of a surface from its bounds.
void nd_shape_finish_surface(nd_shape *shape);

// The box around the turned shape, relative to its origin.
nd_bounds nd_shape_bounds(const nd_shape *shape, nd_quat rotation);

// Whether each coordinate of each point is finite and within ND_MAX_SIZE.
bool nd_check_points(const char *name, const nd_vec3 *points, uint32_t count, nd_error *error);

#endif
