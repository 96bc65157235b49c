// Collision shapes.
//
// A shape is immutable, reference-counted, and belongs to no world, so any number of bodies in any
// worlds may share it. Even a heightfield changes only by being replaced: see nd_heightfield_morph.
//
// Each function that creates a shape returns it with one reference, which the caller must give up
// with nd_shape_release. On failure the function returns NULL and fills in `error`. Lengths are in
// metres, and a radius, height or side must be from ND_MIN_SIZE to ND_MAX_SIZE.
#ifndef NADIR_SHAPE_H
#define NADIR_SHAPE_H

#include "nadir/error.h"
#include "nadir/surface.h"
#include "nadir/values.h"

#ifdef __cplusplus
extern "C" {
#endif

#define ND_MAX_HULL_VERTICES 256       // Vertices that a finished hull can have.
#define ND_MAX_HULL_POINTS 4000000     // Points that nd_hull_create accepts.
#define ND_MAX_MESH_TRIANGLES 16000000 // Triangles that nd_mesh_create accepts.
#define ND_MAX_COMPOUND_PARTS 65536    // Convex parts in a compound, counting nested ones.
#define ND_MAX_HEIGHTFIELD_SIDE 4097   // Samples along each side of a heightfield.

// The highest density of a part or a body, in kg/m^3.
#define ND_MAX_DENSITY 1e18

typedef struct nd_shape nd_shape;

typedef enum nd_shape_kind {
    ND_SHAPE_SPHERE,
    ND_SHAPE_CAPSULE,
    ND_SHAPE_BOX,
    ND_SHAPE_HULL,
    ND_SHAPE_CYLINDER,
    ND_SHAPE_COMPOUND,
    // Meshes and heightfields are made of triangles. They have no volume, and collide only on the
    // front of each triangle.
    ND_SHAPE_MESH,
    ND_SHAPE_HEIGHTFIELD,
} nd_shape_kind;

// One child of a compound: a convex shape or another compound, with its pose in the compound's
// local space.
typedef struct nd_part {
    nd_shape *shape;
    nd_vec3 position;
    nd_quat rotation;
} nd_part;

// What nd_shape_describe returns. Positions are in the shape's local space.
typedef struct nd_shape_info {
    nd_shape_kind kind;
    nd_vec3 low, high; // Minimum and maximum corners of the bounding box.
    float volume;      // In m^3. Zero for a mesh or heightfield.
    uint64_t digest;   // A hash that is equal for shapes made from the same numbers.
    nd_vec3 center;    // The centre of mass, at uniform density.
    // For a morphed heightfield, the original heightfield. Otherwise the shape itself.
    const nd_shape *first_form;
} nd_shape_info;

// Creates a sphere centred on the origin.
nd_shape *nd_sphere_create(float radius, nd_error *error);

// Creates a capsule along Y, centred on the origin. `height` includes both caps, so it must be at
// least twice `radius`.
nd_shape *nd_capsule_create(float radius, float height, nd_error *error);

// Creates a cylinder along Y, centred on the origin.
nd_shape *nd_cylinder_create(float radius, float height, nd_error *error);

// Creates a box centred on the origin. `size` is the full length of each side, not the half.
nd_shape *nd_box_create(nd_vec3 size, nd_error *error);

// Creates the convex hull of four or more points. A hull with more than ND_MAX_HULL_VERTICES
// vertices is simplified to that many. Fails if the points lie in one plane, or nearly so.
nd_shape *nd_hull_create(const nd_vec3 *points, uint32_t count, nd_error *error);

// Creates a triangle mesh from copies of the arrays. `indices` holds three zero-based vertex
// indices for each triangle, counter-clockwise as seen from the side that collides. Vertices at the
// same position are welded, and triangles with no area are dropped.
nd_shape *nd_mesh_create(const nd_vec3 *vertices, uint32_t vertex_count, const uint32_t *indices,
                         uint32_t triangle_count, nd_error *error);

// Creates a mesh whose triangles differ in surface. `surfaces` has one for each triangle, or is
// NULL. Where an entry is NULL, the surface or the settings of the body apply.
nd_shape *nd_mesh_create_with_surfaces(const nd_vec3 *vertices, uint32_t vertex_count,
                                       const uint32_t *indices, nd_surface *const *surfaces,
                                       uint32_t triangle_count, nd_error *error);

// Creates one rigid shape out of several. A part may not be a mesh or a heightfield, and the
// compound takes its own references to the parts' shapes. All parts have the same density, and
// where they overlap, the overlap's mass is counted twice.
nd_shape *nd_compound_create(const nd_part *parts, uint32_t count, nd_error *error);

// Creates a compound whose parts differ in density. `densities` has one for each part, in kg/m^3,
// or is NULL. A part whose entry is 0 has the density of the body that the shape is used for.
nd_shape *nd_compound_create_with_densities(const nd_part *parts, const float *densities,
                                            uint32_t count, nd_error *error);

// The same, with `surfaces` for the parts as for a mesh's triangles. A part of a nested compound
// keeps any surface that it has.
nd_shape *nd_compound_create_with_surfaces(const nd_part *parts, const float *densities,
                                           nd_surface *const *surfaces, uint32_t count,
                                           nd_error *error);

// Creates a heightfield of `columns` samples along X by `rows` along Z, spaced `cell` apart and
// centred on the origin in X and Z. The heights are copied, and the one for a sample is heights[row
// * columns + column].
nd_shape *nd_heightfield_create(uint32_t columns, uint32_t rows, float cell, const float *heights,
                                nd_error *error);

// Creates a heightfield whose cells differ in surface, or are holes. Each of `surfaces` and `holes`
// is NULL, or has the entry for a cell at [row * (columns - 1) + column]. A hole has no triangles.
nd_shape *nd_heightfield_create_with_surfaces(uint32_t columns, uint32_t rows, float cell,
                                              const float *heights, nd_surface *const *surfaces,
                                              const bool *holes, nd_error *error);

// Creates a new version of `heightfield` that differs only in its heights. Pass the result to
// nd_world_morph to move the ground to those heights.
nd_shape *nd_heightfield_morph(const nd_shape *heightfield, const float *heights, nd_error *error);

// nd_shape_retain adds a reference and returns `shape`. nd_shape_release removes one, and frees the
// shape with the last. Both are thread-safe and accept NULL. Bodies hold their own references, so a
// shape may be released as soon as its bodies have been created.
nd_shape *nd_shape_retain(nd_shape *shape);
void nd_shape_release(nd_shape *shape);

// Returns the shape's kind, bounds, volume and centre of mass.
nd_shape_info nd_shape_describe(const nd_shape *shape);

// A heightfield's samples, as they were given to nd_heightfield_create.
typedef struct nd_grid {
    uint32_t columns, rows;
    float cell;
    const float *heights; // Owned by the shape, and valid for as long as the shape is.
} nd_grid;

// Returns a heightfield's samples. For any other kind of shape, every field is zero.
nd_grid nd_heightfield_grid(const nd_shape *heightfield);

// Points `*parts` at a compound's parts and returns their number. Nested compounds are flattened,
// so every part is convex. For any other kind of shape, sets NULL and returns 0.
uint32_t nd_shape_parts(const nd_shape *shape, const nd_part **parts);

// Points `*surfaces` at the different surfaces of a shape's triangles, cells or parts, and returns
// their number.
uint32_t nd_shape_surfaces(const nd_shape *shape, nd_surface *const **surfaces);

// Returns the number of triangles in a box, hull, mesh or heightfield, and writes up to `capacity`
// of them to `corners`, as three positions each. Pass a `capacity` of 0 to get only the number.
// Other kinds of shape have no triangles.
uint32_t nd_shape_triangles(const nd_shape *shape, nd_vec3 *corners, uint32_t capacity);

#ifdef __cplusplus
}
#endif

#endif
