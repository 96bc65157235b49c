// Blends two models by the angle of attack: lifting-line theory while the flow is attached, and a
// flat plate once it has separated.
#include "airfoil.h"

#include "maths.h"

#define PI ((float)ND_PI)

// The flow separates fully over this many radians beyond the stall angle.
#define STALL_WIDTH 0.15f
// Flying backward, the sharp edge leads, and the wing stalls at this fraction of its stall angle.
#define REVERSED_STALL_FRACTION 0.5f
// Viterna and Corrigan's drag coefficient of a plate that faces the flow. It grows with the aspect
// ratio, up to that of an endless strip.
#define PLATE_DRAG 1.11f
#define PLATE_DRAG_PER_ASPECT 0.018f
#define STRIP_DRAG 2.0f
// At an angle whose sine is s, a plate's normal force is s / (k + (1 - k) s) of the most that it
// can be. This is k, from a fit to measurements.
#define PLATE_SHAPE 0.56f

float nd_wrap_angle(float angle) {
    return fabsf(angle) <= PI ? angle : (float)remainder(angle, 2 * ND_PI);
}

// `angle` is measured from that of zero lift.
static nd_polar_point attached_flow(const nd_wing_settings *wing, float angle) {
    // Helmbold's lift slope holds for short wings as well as for long ones.
    float aspect = wing->aspect_ratio, slope = 2 * PI * aspect / (2 + sqrtf(aspect * aspect + 4)),
          lift = slope * angle, induced = lift / (PI * wing->efficiency * aspect);
    return (nd_polar_point){lift, induced * lift, slope, 2 * induced * slope};
}

static nd_polar_point separated_flow(const nd_wing_settings *wing, float angle) {
    double sine, cosine;
    nd_sin_cos(angle, &sine, &cosine);
    float most = nd_min(PLATE_DRAG + PLATE_DRAG_PER_ASPECT * wing->aspect_ratio, STRIP_DRAG),
          slope = most / (PLATE_SHAPE + (1 - PLATE_SHAPE) * fabsf((float)sine)),
          normal = slope * (float)sine;
    return (nd_polar_point){normal * (float)cosine, normal * (float)sine, slope, 0};
}

static float lerp(float a, float b, float t) {
    return a + (b - a) * t;
}

// How the air meets the line from a wing's leading edge to its trailing edge.
typedef struct chord_flow {
    float angle;   // From -pi / 2 to pi / 2, measured at whichever edge leads.
    bool reversed; // Whether the trailing edge leads.
} chord_flow;

// A control surface tilts that line by `flap` of its own angle.
static chord_flow chord_flow_at(const nd_wing_settings *wing, float angle, float deflection) {
    angle = nd_wrap_angle(angle + wing->flap * deflection);
    bool reversed = fabsf(angle) > PI / 2;
    return (chord_flow){reversed ? angle - copysignf(PI, angle) : angle, reversed};
}

float nd_separation_at(const nd_wing_settings *wing, float angle, float deflection) {
    chord_flow flow = chord_flow_at(wing, angle, deflection);
    float stall_angle = wing->stall_angle * (flow.reversed ? REVERSED_STALL_FRACTION : 1),
          past_stall = nd_clamp((fabsf(flow.angle) - stall_angle) / STALL_WIDTH, 0, 1);
    return past_stall * past_stall * (3 - 2 * past_stall);
}

nd_polar_point nd_polar_at(const nd_wing_settings *wing, float angle, float deflection,
                           float separation) {
    chord_flow flow = chord_flow_at(wing, angle, deflection);
    // A control surface also cambers the wing, which adds lift but brings the stall no nearer. With
    // the tilt, it acts as sqrt(flap) of its angle.
    float camber = flow.reversed ? 0 : (sqrtf(wing->flap) - wing->flap) * deflection;
    nd_polar_point attached = attached_flow(wing, flow.angle + camber);
    if (separation == 0) {
        return attached;
    }
    nd_polar_point plate = separated_flow(wing, flow.angle);
    return (nd_polar_point){lerp(attached.lift, plate.lift, separation),
                            lerp(attached.pressure_drag, plate.pressure_drag, separation),
                            lerp(attached.lift_slope, plate.lift_slope, separation),
                            lerp(attached.drag_slope, plate.drag_slope, separation)};
}
