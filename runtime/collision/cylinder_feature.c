// Chooses between a cylinder's cap and its side, and builds the approximation.
#include "cylinder_feature.h"

#define COS_45_DEGREES 0.70710678f
// A cap that is tilted by less than this, in radians, counts as flat. Its corners then keep their
// positions from tick to tick, instead of wandering around the rim with rounding error.
#define FLAT_CAP_ANGLE 1e-4f

const nd_convex *nd_cylinder_support_feature(const nd_convex *cylinder, nd_vec3 direction,
                                             nd_cylinder_feature *feature) {
    static const uint8_t corners[ND_CAP_CORNERS] = {0, 1, 2, 3, 4, 5, 6, 7};
    static const nd_face face = {0, ND_CAP_CORNERS};
    static const float cosines[ND_CAP_CORNERS] = {1,  COS_45_DEGREES,  0, -COS_45_DEGREES,
                                                  -1, -COS_45_DEGREES, 0, COS_45_DEGREES};

    int end = nd_support_index(cylinder, direction);
    nd_vec3 cap_center = cylinder->vertices[end], radial = nd_radial_part(cylinder, direction);
    nd_vec3 axis = nd_normalize_or(nd_sub(cap_center, cylinder->vertices[1 - end]), direction);
    radial = nd_length(radial) > FLAT_CAP_ANGLE
                 ? nd_radial_part(cylinder, nd_normalize_or(radial, ND_ZERO))
                 : nd_perpendicular(axis);
    nd_vec3 outward = nd_scale(radial, cylinder->cylinder_radius),
            tangent = nd_cross(axis, outward);

    // The side faces `direction`.
    if (nd_dot(axis, direction) < COS_45_DEGREES) {
        outward = nd_add_scaled(outward, direction, -cylinder->cylinder_radius);
        feature->vertices[0] = nd_add(cylinder->vertices[0], outward);
        feature->vertices[1] = nd_add(cylinder->vertices[1], outward);
        feature->convex = (nd_convex){
            .vertices = feature->vertices, .vertex_count = 2, .radius = cylinder->cylinder_radius};
        return &feature->convex;
    }
    // The cap faces `direction`. An angle's sine is the cosine two corners earlier.
    for (int i = 0; i < ND_CAP_CORNERS; i++) {
        feature->vertices[i] = nd_add_scaled(nd_add_scaled(cap_center, outward, cosines[i]),
                                             tangent, cosines[(i + 6) % ND_CAP_CORNERS]);
    }
    feature->plane = (nd_plane){axis, nd_dot(axis, cap_center)};
    feature->convex = (nd_convex){
        feature->vertices, &feature->plane, &face, corners, .vertex_count = ND_CAP_CORNERS,
        .face_count = 1};
    return &feature->convex;
}
