// Slow, simple geometry to check the real collision code against. It knows a polyhedron or mesh
// only by its triangles, and a sphere, capsule or cylinder only by its size.
#ifndef TEST_REFERENCE_H
#define TEST_REFERENCE_H

#include "support.h"

#define REFERENCE_TRIANGLES 160

// A shape in world space, as a list of triangles. The axis of a sphere, capsule or cylinder is
// stored as one degenerate triangle, whose first two corners are equal.
typedef struct reference {
    nd_vec3 corners[3 * REFERENCE_TRIANGLES];
    int count;             // Number of corners: three for each triangle.
    float radius;          // Non-zero for a sphere or capsule.
    float cylinder_radius; // Non-zero for a cylinder.
} reference;

reference reference_of(const nd_shape *shape, nd_pose pose);

// The signed distance from the surface of a convex shape to `point`, negative inside.
float reference_distance(const reference *shape, nd_vec3 point);

// The gap between two convex shapes along a unit direction from A to B.
float reference_gap_along(const reference *a, const reference *b, nd_vec3 direction);

// The widest gap between two convex shapes along any face normal, any cross product of edges and,
// if there is a sphere or capsule, any line between nearest points. If there is a cylinder, a
// random search adds more directions, so the result may fall short of the true gap.
float reference_gap(const reference *a, const reference *b);

// The distance along a ray to the front of the nearest triangle, or -1 for a miss.
double reference_ray(const reference *shape, nd_vec3 origin, nd_vec3 direction);

#endif
