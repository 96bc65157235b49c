// Collision shapes. A shape never changes and belongs to no world, so any bodies may share it.
#ifndef NADIR_SHAPE_H
#define NADIR_SHAPE_H

#include "nadir/error.h"
#include "nadir/values.h"

#define ND_MAX_HULL_VERTICES 256
#define ND_MAX_MESH_TRIANGLES 16000000

typedef struct nd_shape nd_shape;

typedef enum nd_shape_kind {
    ND_SHAPE_SPHERE,
    ND_SHAPE_CAPSULE,
    ND_SHAPE_BOX,
    ND_SHAPE_HULL,
    ND_SHAPE_MESH,
} nd_shape_kind;

typedef struct nd_shape_info {
    nd_shape_kind kind;
    nd_vec3 low, high; // The box around it, in its own frame.
    float volume;      // Zero for a mesh.
    uint64_t digest;   // Shapes made from the same numbers have the same digest.
} nd_shape_info;

// Each of these returns a shape with one reference, which the caller releases.
nd_shape *nd_sphere_create(float radius, nd_error *error);
// Along Y. `height` includes both caps.
nd_shape *nd_capsule_create(float radius, float height, nd_error *error);
// `size` is the full length of each side.
nd_shape *nd_box_create(nd_vec3 size, nd_error *error);
// The convex hull of `points`, simplified to ND_MAX_HULL_VERTICES corners if it has more.
nd_shape *nd_hull_create(const nd_vec3 *points, uint32_t count, nd_error *error);
// `indices` holds three per triangle, from 0, counter-clockwise seen from the side that collides.
// Vertices at the same place are welded, and triangles with no area are dropped.
nd_shape *nd_mesh_create(const nd_vec3 *vertices, uint32_t vertex_count, const uint32_t *indices,
                         uint32_t triangle_count, nd_error *error);

// Bodies hold their own references. Both calls are safe from any thread.
nd_shape *nd_shape_retain(nd_shape *shape);
void nd_shape_release(nd_shape *shape);

nd_shape_info nd_shape_describe(const nd_shape *shape);

// Writes up to `capacity` triangles of a box, hull or mesh, three corners each, and returns how
// many it has. Spheres and capsules have none.
uint32_t nd_shape_triangles(const nd_shape *shape, nd_vec3 *corners, uint32_t capacity);

#endif
