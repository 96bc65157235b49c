// Choosing between a cylinder's cap and its side.
#include "cylinder_feature.h"

#define DIAGONAL 0.70710678f
// A cap that is tilted by less than this, in radians, lies flat: its corners then keep their places
// from tick to tick, instead of following rounding round the rim.
#define FLAT_CAP 1e-4f

const nd_convex *nd_leading_feature(const nd_convex *cylinder, nd_vec3 direction,
                                    nd_cylinder_feature *feature) {
    static const uint8_t corners[ND_CAP_CORNERS] = {0, 1, 2, 3, 4, 5, 6, 7};
    static const nd_face face = {0, ND_CAP_CORNERS};
    static const float cosines[ND_CAP_CORNERS] = {1,  DIAGONAL,  0, -DIAGONAL,
                                                  -1, -DIAGONAL, 0, DIAGONAL};

    int end = nd_convex_support(cylinder, direction);
    nd_vec3 middle = cylinder->vertices[end], across = nd_across_cylinder(cylinder, direction);
    nd_vec3 axis = nd_normalize_or(nd_sub(middle, cylinder->vertices[1 - end]), direction);
    across = nd_length(across) > FLAT_CAP
                 ? nd_across_cylinder(cylinder, nd_normalize_or(across, ND_ZERO))
                 : nd_perpendicular(axis);
    nd_vec3 outward = nd_scale(across, cylinder->girth), onward = nd_cross(axis, outward);

    if (nd_dot(axis, direction) < DIAGONAL) {
        outward = nd_add_scaled(outward, direction, -cylinder->girth);
        feature->vertices[0] = nd_add(cylinder->vertices[0], outward);
        feature->vertices[1] = nd_add(cylinder->vertices[1], outward);
        feature->convex = (nd_convex){
            .vertices = feature->vertices, .vertex_count = 2, .radius = cylinder->girth};
        return &feature->convex;
    }
    for (int i = 0; i < ND_CAP_CORNERS; i++) {
        feature->vertices[i] = nd_add_scaled(nd_add_scaled(middle, outward, cosines[i]), onward,
                                             cosines[(i + 6) % ND_CAP_CORNERS]);
    }
    feature->plane = (nd_plane){axis, nd_dot(axis, middle)};
    feature->convex = (nd_convex){
        feature->vertices, &feature->plane, &face, corners, .vertex_count = ND_CAP_CORNERS,
        .face_count = 1};
    return &feature->convex;
}
