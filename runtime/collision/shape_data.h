// The internal layout of a shape, for the code that collides shapes and gives bodies their mass.
#ifndef ND_SHAPE_DATA_H
#define ND_SHAPE_DATA_H

#include "convex.h"
#include "inertia.h"
#include "surface_map.h"
#include "tree.h"

#include <stdatomic.h>

typedef struct nd_triangle {
    uint32_t corners[3]; // Vertex indices, counter-clockwise as seen from the front.
    nd_vec3 normal;
} nd_triangle;

// Up to four nearby triangles, laid out to be tested together with SIMD. An unused lane repeats the
// first triangle.
typedef struct nd_triangle_pack {
    nd_vec3x4 corners[3], normal;
    nd_mask4 indices; // The triangles' indices. Negative in an unused lane.
} nd_triangle_pack;

static inline nd_bounds nd_pack_bounds(const nd_triangle_pack *pack) {
    nd_vec3x4 low = pack->corners[0], high = low;
    for (const nd_vec3x4 *c = pack->corners + 1; c < pack->corners + 3; c++) {
        low = (nd_vec3x4){nd_float4_min(low.x, c->x), nd_float4_min(low.y, c->y),
                          nd_float4_min(low.z, c->z)};
        high = (nd_vec3x4){nd_float4_max(high.x, c->x), nd_float4_max(high.y, c->y),
                           nd_float4_max(high.z, c->z)};
    }
    nd_bounds bounds = ND_EMPTY_BOUNDS;
    for (int lane = 0; lane < 4; lane++) {
        bounds = nd_bounds_union(
            bounds, (nd_bounds){nd_vec3x4_lane(&low, lane), nd_vec3x4_lane(&high, lane)});
    }
    return bounds;
}

// A triangle's neighbours, for recognising internal edges. Entry k is the vector from corner k to
// the far vertex of the triangle that shares edge k, which runs from corner k to the next. The
// entry is zero unless exactly one such neighbour was found.
typedef struct nd_triangle_adjacency {
    nd_vec3 to_opposite[3];
} nd_triangle_adjacency;

typedef struct nd_mesh {
    ND_ARRAY(nd_vec3) vertices;
    ND_ARRAY(nd_triangle) triangles;
    // The triangles that use vertex v are listed in `vertex_triangles`, from index
    // vertex_triangle_starts[v] up to, but not including, vertex_triangle_starts[v + 1].
    nd_indices vertex_triangle_starts, vertex_triangles;
    ND_ARRAY(nd_triangle_adjacency) adjacency; // One entry for each triangle.
    nd_indices open_triangles; // A bit for each triangle, set if any of its entries is zero.
    ND_ARRAY(nd_triangle_pack) packs;
    nd_tree tree; // Each leaf is the index of a pack.
} nd_mesh;

static inline bool nd_is_open_triangle(const nd_mesh *mesh, uint32_t triangle) {
    return mesh->open_triangles.items[triangle / 32] >> triangle % 32 & 1;
}

// A grid of heights. Each cell is two triangles, split by the diagonal from the cell's +x corner to
// its +z corner.
typedef struct nd_heightfield {
    uint32_t columns, rows;
    float cell; // The distance between samples.
    const float *heights;
    nd_shape *first_form; // The original that this heightfield was morphed from, or NULL.
    // For each cell, whether it is a hole. NULL if none is. The first form owns this array, and the
    // shape's map of surfaces.
    bool *holes;
    uint32_t hole_count;
    uint64_t cell_digest; // A hash of the holes and the surfaces, or 0 if there are none.
} nd_heightfield;

typedef struct nd_compound {
    const nd_part *parts; // Every part is convex: nested compounds are flattened.
    uint32_t count;
    nd_tree tree; // Each leaf is the index of a part.
    // Each part's density, or 0 where the body's applies. NULL if no part has one, and then the
    // next two fields are unused.
    const float *densities;
    nd_mass_distribution given_mass;   // The mass of the parts that have a density.
    nd_mass_distribution other_volume; // The volume of those that have none.
} nd_compound;

struct nd_shape {
    nd_shape_kind kind;
    // The radius of a sphere about the centre that fits inside the shape. For a compound, the
    // smallest inner radius of any part.
    float inner_radius;
    // An upper bound on how far the surface moves along its own normal for each radian that the
    // shape rotates about its centre. The bound leaves out the core's inflation, because a rotating
    // sphere fills the same space.
    float rotation_radius;
    float outer_radius; // The radius of a sphere about the centre that encloses the shape.
    nd_bounds bounds;   // The bounding box, in local space.
    // A convex shape's arrays, a compound's parts and a heightfield's heights follow this struct in
    // the same allocation. A mesh allocates its arrays separately.
    union {
        nd_convex convex;
        nd_compound compound;
        nd_heightfield heightfield;
        nd_mesh mesh;
    };

    nd_vec3 center;     // The centre of mass, at uniform density.
    nd_inertia inertia; // Likewise at uniform density.
    float volume;
    uint64_t digest; // A hash of the numbers that the shape was made from.
    atomic_uint references;
    nd_surface_map surfaces; // Indexed by triangle, by part, or by a heightfield's cell.
    // For each subshape, its index among the triangles or parts that the shape was made from. NULL
    // if no triangle was dropped and no compound flattened, so that the two are the same.
    uint32_t *given_indices;
};

// Whether the shape is a mesh or a heightfield.
static inline bool nd_is_triangle_shape(const nd_shape *shape) {
    return shape->kind >= ND_SHAPE_MESH;
}
static inline bool nd_is_convex(const nd_shape *shape) {
    return shape->kind < ND_SHAPE_COMPOUND;
}

// A subshape's index is that of its triangle or its part, or 0 in a convex shape. Returns how many
// indices there are, counting those in a heightfield's holes.
static inline uint32_t nd_subshape_count(const nd_shape *shape) {
    return shape->kind == ND_SHAPE_MESH ? shape->mesh.triangles.count
           : shape->kind == ND_SHAPE_HEIGHTFIELD
               ? 2 * (shape->heightfield.columns - 1) * (shape->heightfield.rows - 1)
           : shape->kind == ND_SHAPE_COMPOUND ? shape->compound.count
                                              : 1;
}

// Returns a subshape's entry in the map of surfaces. It is 0 for no surface, or no such subshape.
static inline uint16_t nd_surface_entry(const nd_shape *shape, uint32_t subshape) {
    if (!shape->surfaces.entries || subshape >= nd_subshape_count(shape)) {
        return 0;
    }
    return shape->surfaces.entries[shape->kind == ND_SHAPE_HEIGHTFIELD ? subshape / 2 : subshape];
}

// Allocates a zeroed shape with one reference, followed by `extra` bytes for its arrays.
nd_shape *nd_shape_allocate(nd_shape_kind kind, size_t extra, nd_error *error);

// Computes a convex shape's bounds, radii, digest and inverse inertia, once `convex`, `center` and
// `inertia.tensor` are set.
void nd_shape_finish_convex(nd_shape *shape);

// Computes the radii of a mesh or heightfield from its bounds.
void nd_shape_finish_triangles(nd_shape *shape);

// A bounding box of the rotated shape, relative to the shape's origin.
nd_bounds nd_shape_bounds(const nd_shape *shape, nd_quat rotation);

// An upper bound on how far a small rotation about `pivot` moves a shape's surface, in metres. The
// rotation vector `turn` is in the shape's space, and `radius` is its rotation radius about the
// pivot. The shape's box gives a far lower bound for a long shape that rolls about its length.
static inline float nd_turn_distance(const nd_shape *shape, nd_vec3 pivot, float radius,
                                     nd_vec3 turn) {
    nd_vec3 arm = nd_vec3_max(nd_sub(shape->bounds.high, pivot), nd_sub(pivot, shape->bounds.low)),
            size = nd_abs(turn),
            most = {size.y * arm.z + size.z * arm.y, size.z * arm.x + size.x * arm.z,
                    size.x * arm.y + size.y * arm.x};
    return sqrtf(nd_min(nd_length_squared(most), nd_length_squared(turn) * radius * radius));
}

// Checks that every coordinate of every point is finite and within ND_MAX_SIZE. The error message
// calls a point `name`.
bool nd_check_points(const char *name, const nd_vec3 *points, uint32_t count, nd_error *error);

#endif
