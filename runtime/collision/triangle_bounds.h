// Bounds how near a convex shape comes to triangles, and when, four triangles at a time.
//
// The gap along any direction is a lower bound on the distance. These functions take the best of
// enough directions that few triangles need the exact test. Everything is in the convex shape's
// space, and the triangles are what moves.
#ifndef ND_TRIANGLE_BOUNDS_H
#define ND_TRIANGLE_BOUNDS_H

#include "triangle_batch.h"

// Each function clears the bits in `batch->lanes` of the triangles that it rules out, and its
// result means nothing in those lanes.

// Bounds the smallest gap during `travel`, and rules out the triangles for which that exceeds
// `max_gap`. With no travel, the bound on a polyhedron's overlap is exact, and so is that of a
// sphere or a capsule whose core does not pass through the triangle.
nd_float4 nd_bound_gaps(const nd_shape *shape, nd_triangle_batch *batch, nd_vec3 travel,
                        float max_gap);

// Rules out most of the triangles that stay more than `margin` away during `travel`. One that the
// shape's centre is behind is kept, since the shape may have sunk through it.
void nd_cull_contacts(const nd_shape *shape, nd_triangle_batch *batch, nd_vec3 travel,
                      float margin);

// Bounds the first fraction of `travel` at which the shapes overlap by `depth`, and rules out the
// triangles for which that exceeds `max_time`.
nd_float4 nd_bound_impact_times(const nd_shape *shape, nd_triangle_batch *batch, nd_vec3 travel,
                                float depth, float max_time);

// Returns how far the shape must move along each triangle's normal to be clear of it, and rules out
// the triangles that it does not overlap. For a sphere or a capsule whose core is in front of the
// triangle, returns the depth of the overlap. The shape must not be a cylinder.
nd_float4 nd_measure_lifts(const nd_shape *shape, nd_triangle_batch *batch);

#endif
