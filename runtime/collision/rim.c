// Neither problem has a useful closed form, so both take a few steps of Newton's method.
#include "rim.h"

// A line is parallel to an axis if the squared sine of their angle is under this.
#define PARALLEL_SINE_SQUARED 1e-12f
// A rim that is seen edge on is taken for an ellipse of this width, as a fraction of its length.
#define MIN_ASPECT 1e-6f
// A point is on the unit circle if its squared length is under this.
#define ON_CIRCLE_SQUARED 1.00001f
#define MAX_ELLIPSE_STEPS 12

// A point has arrived once its step is under this, in radians. The next would be about its square.
#define ARRIVED_STEP 1e-3f
// The longest step, as the tangent of its angle. Newton's method overshoots beyond that.
#define MAX_STEP 0.7f
// Lower limits on the Hessian's diagonal and determinant, so that each step goes downhill.
#define MIN_CURVATURE 0.05f
#define MIN_DETERMINANT 1e-7f

// Finds the point (aspect * cosine, sine) of an ellipse that is nearest to (x, y), for y >= 0. For
// x <= 0, it is the nearest on the side where x is positive. `focus` is 1 - aspect^2.
//
// With a Lagrange multiplier t, the cosine is aspect * x / t and the sine is y / (t + focus).
// The inverse length of that pair is nearly linear in t (More and Sorensen), and Newton's method
// brings it to 1 from below without overshooting.
static void nearest_on_ellipse(nd_float4 aspect, nd_float4 focus, nd_float4 x, nd_float4 y,
                               nd_float4 *cosine, nd_float4 *sine) {
    const nd_float4 one = nd_float4_of(1);
    nd_mask4 is_beyond = x > 0;
    nd_float4 scaled_x = aspect * nd_float4_max(x, nd_float4_of(FLT_EPSILON)),
              t = nd_float4_max(scaled_x, y - focus), c, s;
    for (int step = 0;; step++) {
        nd_float4 over_t = 1 / t, over_sum = 1 / (t + focus);
        c = scaled_x * over_t;
        s = y * over_sum;
        nd_float4 squared = c * c + s * s;
        if (nd_mask4_bits(is_beyond & (squared > ON_CIRCLE_SQUARED)) == 0 ||
            step == MAX_ELLIPSE_STEPS) {
            break;
        }
        t += (nd_float4_sqrt(squared) - 1) * (squared / (c * c * over_t + s * s * over_sum));
    }
    nd_float4 inner_sine = nd_float4_min(y / nd_float4_max(focus, nd_float4_of(FLT_MIN)), one);
    *cosine = nd_float4_select(is_beyond, c, nd_float4_sqrt(1 - inner_sine * inner_sine));
    *sine = nd_float4_select(is_beyond, s, inner_sine);
}

// A unit vector that is perpendicular to the unit vector `a`.
static nd_vec3x4 perpendicular(nd_vec3x4 a) {
    const nd_float4 zero = {0};
    return nd_vec3x4_normalize(nd_vec3x4_select(
        nd_float4_abs(a.x) > 0.5f, (nd_vec3x4){a.y, -a.x, zero}, (nd_vec3x4){zero, a.z, -a.y}));
}

// Seen along the line, the line is a point, and the cylinder is a rectangle with half an ellipse at
// each end. In that view, x is along the cylinder's axis from the centre of a cap, and y is across.
nd_line_axes nd_find_line_axes(const nd_cylinder4 *cylinder, nd_vec3x4 point, nd_vec3x4 direction) {
    nd_vec3x4 axis = cylinder->axis, offset = nd_vec3x4_sub(point, cylinder->center);
    nd_float4 tilt_cosine = nd_vec3x4_dot(direction, axis);
    // Taking the axis out of the direction first keeps this perpendicular to the axis at any angle.
    nd_vec3x4 across = nd_vec3x4_cross(axis, nd_vec3x4_add_scaled(direction, axis, -tilt_cosine));
    nd_float4 focus = nd_vec3x4_dot(across, across), tilt_sine = nd_float4_sqrt(focus);
    across = nd_vec3x4_normalize(across);
    if (nd_mask4_bits(focus < PARALLEL_SINE_SQUARED) != 0) {
        across = nd_vec3x4_select(focus < PARALLEL_SINE_SQUARED, perpendicular(axis), across);
    }
    nd_vec3x4 depthwise = nd_vec3x4_cross(axis, across),
              lengthwise =
                  nd_vec3x4_add_scaled(nd_vec3x4_scale(axis, tilt_sine), depthwise, tilt_cosine);
    nd_float4 signed_x = nd_vec3x4_dot(offset, lengthwise),
              signed_y = nd_vec3x4_dot(offset, across),
              x = nd_float4_abs(signed_x) - cylinder->half_height * tilt_sine,
              y = nd_float4_abs(signed_y),
              aspect = nd_float4_max(nd_float4_abs(tilt_cosine), nd_float4_of(MIN_ASPECT)), cosine,
              sine;
    nearest_on_ellipse(aspect, focus, x / cylinder->radius, y / cylinder->radius, &cosine, &sine);

    // The ellipse's normal is along (cosine, aspect * sine).
    nd_float4 rise = aspect * sine, scale = 1 / nd_float4_sqrt(cosine * cosine + rise * rise),
              length = nd_float4_sqrt(cosine * cosine + sine * sine),
              rim_gap = (cosine * x + rise * y - cylinder->radius * aspect * length) * scale,
              side_gap = y - cylinder->radius;
    nd_mask4 on_rim = rim_gap > side_gap;
    cosine = nd_float4_times_sign(cosine, signed_x);
    nd_vec3x4 side = nd_vec3x4_scale(across, nd_float4_times_sign(nd_float4_of(1), signed_y)),
              normal = nd_vec3x4_add_scaled(nd_vec3x4_scale(lengthwise, cosine * scale), side,
                                            rise * scale),
              radial = nd_vec3x4_add_scaled(
                  nd_vec3x4_scale(depthwise, nd_float4_times_sign(cosine, tilt_cosine) / length),
                  side, sine / length);
    return (nd_line_axes){nd_vec3x4_select(on_rim, normal, side),
                          nd_float4_select(on_rim, rim_gap, side_gap),
                          nd_vec3x4_select(on_rim, radial, side)};
}

nd_rim_point nd_nearest_rim_point(const nd_cylinder4 *cylinder, nd_vec3x4 point) {
    nd_vec3x4 axis = cylinder->axis, offset = nd_vec3x4_sub(point, cylinder->center),
              outward = nd_vec3x4_scale(
                  axis, nd_float4_times_sign(nd_float4_of(1), nd_vec3x4_dot(offset, axis))),
              radial = nd_vec3x4_cross(nd_vec3x4_cross(axis, offset), axis);
    nd_mask4 on_axis = nd_vec3x4_dot(radial, radial) < 1e-20f;
    if (nd_mask4_bits(on_axis) != 0) {
        radial = nd_vec3x4_select(on_axis, perpendicular(axis), radial);
    }
    return (nd_rim_point){nd_vec3x4_add_scaled(cylinder->center, outward, cylinder->half_height),
                          outward, nd_vec3x4_normalize(radial), cylinder->radius};
}

// Newton's method on half the squared distance, as a function of the arc lengths round the rims.
unsigned nd_approach_on_rims(nd_rim_point *a, nd_rim_point *b) {
    nd_vec3x4 offset = nd_vec3x4_sub(nd_rim_position(b), nd_rim_position(a)),
              tangent_a = nd_vec3x4_cross(a->outward, a->radial),
              tangent_b = nd_vec3x4_cross(b->outward, b->radial);
    nd_float4 least = nd_float4_of(MIN_CURVATURE), bend_a = 1 / a->radius, bend_b = 1 / b->radius,
              pull_a = nd_vec3x4_dot(offset, tangent_a), pull_b = -nd_vec3x4_dot(offset, tangent_b),
              aa = nd_float4_max(1 + nd_vec3x4_dot(offset, a->radial) * bend_a, least),
              bb = nd_float4_max(1 - nd_vec3x4_dot(offset, b->radial) * bend_b, least),
              coupling = nd_vec3x4_dot(tangent_a, tangent_b),
              turn_a = (bb * pull_a + coupling * pull_b) * bend_a,
              turn_b = (aa * pull_b + coupling * pull_a) * bend_b,
              longest = nd_float4_max(nd_float4_abs(turn_a), nd_float4_abs(turn_b)),
              determinant = nd_float4_max(nd_float4_abs(aa * bb - coupling * coupling),
                                          nd_float4_of(MIN_DETERMINANT)),
              scale = 1 / nd_float4_max(determinant, longest * (1 / MAX_STEP));
    a->radial = nd_vec3x4_normalize(nd_vec3x4_add_scaled(a->radial, tangent_a, turn_a * scale));
    b->radial = nd_vec3x4_normalize(nd_vec3x4_add_scaled(b->radial, tangent_b, turn_b * scale));
    return nd_mask4_bits(longest * scale < ARRIVED_STEP);
}

// The normal is both along the offset and across the tangents. The first is lost in rounding as the
// rims touch, and the second as they become parallel, so the larger is used.
nd_vec3x4 nd_rims_normal(const nd_rim_point *a, const nd_rim_point *b) {
    nd_vec3x4 offset = nd_vec3x4_sub(nd_rim_position(b), nd_rim_position(a)),
              across = nd_vec3x4_scale(nd_vec3x4_cross(nd_vec3x4_cross(a->outward, a->radial),
                                                       nd_vec3x4_cross(b->outward, b->radial)),
                                       nd_float4_min(a->radius, b->radius)),
              normal = nd_vec3x4_select(
                  nd_vec3x4_dot(offset, offset) > nd_vec3x4_dot(across, across), offset, across);
    nd_float4 facing = nd_vec3x4_dot(normal, nd_vec3x4_add(a->outward, a->radial));
    return nd_vec3x4_select(
        nd_vec3x4_dot(normal, normal) > 1e-30f,
        nd_vec3x4_scale(nd_vec3x4_normalize(normal), nd_float4_times_sign(nd_float4_of(1), facing)),
        a->outward);
}
