// Collision shapes. A shape never changes and belongs to no world, so any bodies may share it. Even
// a heightfield morphs by being replaced with a new form of itself.
#ifndef NADIR_SHAPE_H
#define NADIR_SHAPE_H

#include "nadir/error.h"
#include "nadir/values.h"

#ifdef __cplusplus
extern "C" {
#endif

#define ND_MAX_HULL_VERTICES 256
#define ND_MAX_HULL_POINTS 4000000 // That it is made from.
#define ND_MAX_MESH_TRIANGLES 16000000
#define ND_MAX_COMPOUND_PARTS 65536
#define ND_MAX_HEIGHTFIELD_SIDE 4097 // Samples.

typedef struct nd_shape nd_shape;

typedef enum nd_shape_kind {
    ND_SHAPE_SPHERE,
    ND_SHAPE_CAPSULE,
    ND_SHAPE_BOX,
    ND_SHAPE_HULL,
    ND_SHAPE_CYLINDER,
    ND_SHAPE_COMPOUND,
    // These two are surfaces. They have no volume, and collide only on their front.
    ND_SHAPE_MESH,
    ND_SHAPE_HEIGHTFIELD,
} nd_shape_kind;

// A convex shape, or another compound, placed within a compound.
typedef struct nd_part {
    nd_shape *shape;
    nd_vec3 position;
    nd_quat rotation;
} nd_part;

typedef struct nd_shape_info {
    nd_shape_kind kind;
    nd_vec3 low, high;          // The box around it, in its own frame.
    float volume;               // Zero for a surface.
    uint64_t digest;            // Shapes made from the same numbers have the same digest.
    nd_vec3 center;             // Of its volume.
    const nd_shape *first_form; // What a heightfield was morphed from. Any other shape itself.
} nd_shape_info;

// Each of these returns a shape with one reference, which the caller releases.
nd_shape *nd_sphere_create(float radius, nd_error *error);
// Along Y. `height` includes both caps.
nd_shape *nd_capsule_create(float radius, float height, nd_error *error);
// Along Y.
nd_shape *nd_cylinder_create(float radius, float height, nd_error *error);
// `size` is the full length of each side.
nd_shape *nd_box_create(nd_vec3 size, nd_error *error);
// The convex hull of `points`, simplified to ND_MAX_HULL_VERTICES corners if it has more.
nd_shape *nd_hull_create(const nd_vec3 *points, uint32_t count, nd_error *error);
// `indices` holds three per triangle, from 0, counter-clockwise seen from the side that collides.
// Vertices at the same place are welded, and triangles with no area are dropped.
nd_shape *nd_mesh_create(const nd_vec3 *vertices, uint32_t vertex_count, const uint32_t *indices,
                         uint32_t triangle_count, nd_error *error);

// All parts have the same density. Where they overlap, the overlap is weighed twice.
nd_shape *nd_compound_create(const nd_part *parts, uint32_t count, nd_error *error);
// A grid of `columns` samples along x by `rows` along z, `cell` apart and centred on the origin. x
// runs fastest in `heights`.
nd_shape *nd_heightfield_create(uint32_t columns, uint32_t rows, float cell, const float *heights,
                                nd_error *error);
// A new form of a heightfield, with other heights, for nd_world_morph.
nd_shape *nd_heightfield_morph(const nd_shape *heightfield, const float *heights, nd_error *error);

// Bodies hold their own references. Both calls are safe from any thread, and take NULL.
nd_shape *nd_shape_retain(nd_shape *shape);
void nd_shape_release(nd_shape *shape);

nd_shape_info nd_shape_describe(const nd_shape *shape);

typedef struct nd_grid {
    uint32_t columns, rows;
    float cell;
    const float *heights;
} nd_grid;

// What a heightfield was made from. All zeros for any other shape.
nd_grid nd_heightfield_grid(const nd_shape *heightfield);

// The parts of a compound, with those of nested compounds in their place. Other shapes have none.
uint32_t nd_shape_parts(const nd_shape *shape, const nd_part **parts);

// Writes up to `capacity` triangles of a box, hull or surface, three corners each, and returns how
// many it has. Other shapes have none.
uint32_t nd_shape_triangles(const nd_shape *shape, nd_vec3 *corners, uint32_t capacity);

#ifdef __cplusplus
}
#endif

#endif
