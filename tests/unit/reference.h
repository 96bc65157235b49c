// Slow, plain geometry to check the real routines against. It knows a shape only by its triangles,
// or for a round one by its size.
#ifndef TEST_REFERENCE_H
#define TEST_REFERENCE_H

#include "support.h"

#define REFERENCE_TRIANGLES 160

// A shape in the world. A round shape's core is one triangle with two corners alike.
typedef struct reference {
    nd_vec3 corners[3 * REFERENCE_TRIANGLES];
    int count; // Of corners.
    float radius;
    float girth; // A cylinder is a capsule's core with this, and no radius.
} reference;

reference reference_of(const nd_shape *shape, nd_pose pose);

// From the surface of a convex shape: negative inside.
float reference_distance(const reference *shape, nd_vec3 point);

// How far apart two convex shapes are along a direction from A to B.
float reference_gap_along(const reference *a, const reference *b, nd_vec3 direction);

// The widest gap along any face normal, any cross product of edges and, where a shape is round, any
// line between nearest points. For a cylinder, the best that a random search finds.
float reference_gap(const reference *a, const reference *b);

// The distance along a ray to the front of the nearest triangle, or -1.
double reference_ray(const reference *shape, nd_vec3 origin, nd_vec3 direction);

#endif
