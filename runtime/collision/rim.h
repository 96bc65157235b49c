// The best axes between a cylinder's rim and a line, or another rim, four at a time.
#ifndef ND_RIM_H
#define ND_RIM_H

#include "float4.h"

// A cylinder in each lane.
typedef struct nd_cylinder4 {
    nd_vec3x4 center, axis; // The axis is a unit vector.
    nd_float4 half_height, radius;
} nd_cylinder4;

typedef struct nd_line_axes {
    nd_vec3x4 normal; // Perpendicular to the line, and from the cylinder toward it.
    nd_float4 gap;
    nd_vec3x4 radial; // The unit vector from the cylinder's axis toward its nearest point.
} nd_line_axes;

// Finds the axis between a cylinder and the endless line through `point` along the unit vector
// `direction`. The cylinder's nearest point is on its side or on a rim.
nd_line_axes nd_find_line_axes(const nd_cylinder4 *cylinder, nd_vec3x4 point, nd_vec3x4 direction);

// A point that moves round one of a cylinder's rims.
typedef struct nd_rim_point {
    nd_vec3x4 center, outward; // The rim's centre, and the normal of its cap.
    nd_vec3x4 radial;          // The unit vector from the centre to the point.
    nd_float4 radius;
} nd_rim_point;

// The point of either rim that is nearest to `point`.
nd_rim_point nd_nearest_rim_point(const nd_cylinder4 *cylinder, nd_vec3x4 point);

ND_INLINE nd_vec3x4 nd_rim_position(const nd_rim_point *point) {
    return nd_vec3x4_add_scaled(point->center, point->radial, point->radius);
}

// Moves two points one step toward where their rims are nearest. Returns a bit for each lane in
// which they have arrived.
unsigned nd_approach_on_rims(nd_rim_point *a, nd_rim_point *b);

// The unit normal, out of A, that the two rims share at points that have arrived.
nd_vec3x4 nd_rims_normal(const nd_rim_point *a, const nd_rim_point *b);

#endif
