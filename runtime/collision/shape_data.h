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

typedef struct nd_mesh {
    ND_ARRAY(nd_vec3) vertices;
    ND_ARRAY(nd_triangle) triangles;
    // The triangles that meet at vertex v are fans[fan_starts[v]] up to fans[fan_starts[v + 1]].
    nd_indices fan_starts, fans;
    nd_tree tree;
} nd_mesh;

struct nd_shape {
    nd_shape_kind kind;
    float inner_radius; // Of a ball about the centre that fits inside.
    // No point of the surface moves more than this, across itself, per radian turned about the
    // centre. It leaves out the radius: a turning sphere fills the same space.
    float turning_radius;
    nd_bounds bounds;
    union {
        nd_convex convex; // Its arrays follow the shape in the same allocation.
        nd_mesh mesh;
    };

    nd_vec3 center;                   // Of mass.
    nd_sym3 inertia, inverse_inertia; // For 1 kg, about the centre.
    bool isotropic;                   // The inertia is the same about every axis.
    float volume;
    uint64_t digest;
    atomic_uint references;
};

// A zeroed shape with one reference, followed by `extra` bytes.
nd_shape *nd_shape_allocate(nd_shape_kind kind, size_t extra, nd_error *error);

// Works out the rest of a convex shape from `convex`, `center` and `inertia`.
void nd_shape_finish_convex(nd_shape *shape);

// The box around the turned shape, relative to its origin.
nd_bounds nd_shape_bounds(const nd_shape *shape, nd_quat rotation);

// Whether each coordinate of each point is finite and within ND_MAX_SIZE.
bool nd_check_points(const char *name, const nd_vec3 *points, uint32_t count, nd_error *error);

#endif
