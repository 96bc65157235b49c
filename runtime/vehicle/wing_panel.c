// Strip theory, with one strip for each half of a wing. The flow across the span gives the lift and
// the pressure drag. The flow along the span only adds to the skin friction.
#include "wing_panel.h"

#include "airfoil.h"

// A panel is this fraction of the span from the wing's middle. That gives the roll damping of an
// elliptic spread of lift.
#define PANEL_OFFSET 0.25f
// Two unit vectors count as parallel if the part of one across the other is shorter than this.
#define MIN_SINE 1e-3f
// Air that crosses a panel more slowly than this, in m/s, has no direction and gives no lift.
#define MIN_AIRSPEED 1e-6f

// Returns the wing's `forward`, made perpendicular to its normal. For a plate that faces forward,
// such as an air brake, any direction in its plane will do.
static nd_vec3 chord_direction(const nd_wing_settings *wing) {
    nd_vec3 across = nd_project_on_plane(wing->forward, wing->normal);
    float sine = nd_length(across);
    return sine > MIN_SINE ? nd_scale(across, 1 / sine) : nd_perpendicular(wing->normal);
}

// Sets the axes and the angle of attack of a panel whose velocity is set.
static void find_airflow(nd_wing_panel *panel, nd_vec3 forward, nd_vec3 normal, float incidence) {
    float ahead = nd_dot(panel->velocity, forward), sink = -nd_dot(panel->velocity, normal),
          speed = sqrtf(ahead * ahead + sink * sink);
    bool moving = speed > MIN_AIRSPEED;
    float cosine = moving ? ahead / speed : 1, sine = moving ? sink / speed : 0;
    panel->axes[ND_LIFT_AXIS] = nd_add_scaled(nd_scale(normal, cosine), forward, sine);
    panel->axes[ND_FLOW_AXIS] = nd_add_scaled(nd_scale(forward, cosine), normal, -sine);
    panel->axes[ND_SPAN_AXIS] = nd_cross(forward, normal);
    panel->angle_of_attack = nd_wrap_angle((float)nd_atan2(sine, cosine) + incidence);
}

// Sets a panel's force and damping, from the rest of it.
static void find_force(nd_wing_panel *panel, const nd_wing_settings *wing, float density) {
    nd_polar_point polar =
        nd_polar_at(wing, panel->angle_of_attack, panel->deflection, panel->separation);
    nd_vec3 lift = panel->axes[ND_LIFT_AXIS], flow = panel->axes[ND_FLOW_AXIS];
    float speed = nd_max(nd_dot(panel->velocity, flow), 0);
    // Half of the density, times half of the wing's area, times a speed: newtons for each m/s.
    float half_flux = density * wing->area / 4, pressure = half_flux * speed,
          friction = half_flux * nd_length(panel->velocity) * wing->zero_lift_drag;
    nd_vec3 per_speed =
        nd_scale(nd_add_scaled(nd_scale(lift, polar.lift), flow, -polar.pressure_drag), pressure);
    panel->force = nd_add_scaled(nd_scale(per_speed, speed), panel->velocity, -friction);

    // Rising lowers the angle of attack, and also tilts the lift and the drag.
    panel->damping[ND_LIFT_AXIS] = nd_add_scaled(
        nd_scale(lift, pressure * (polar.lift_slope + polar.pressure_drag) + friction), flow,
        pressure * (polar.lift - polar.drag_slope));
    panel->damping[ND_FLOW_AXIS] = nd_scale(nd_sub(nd_scale(flow, friction), per_speed), 2);
    panel->damping[ND_SPAN_AXIS] = nd_scale(panel->axes[ND_SPAN_AXIS], 2 * friction);
}

void nd_make_panels(nd_wing_panel panels[2], const nd_wing_settings *wing, nd_vec3 center,
                    nd_velocity motion, float density) {
    double sine = 0, cosine = 1;
    if (wing->dihedral != 0) {
        nd_sin_cos(wing->dihedral, &sine, &cosine);
    }
    nd_vec3 forward = chord_direction(wing), right = nd_cross(forward, wing->normal);
    float offset = PANEL_OFFSET * sqrtf(wing->area * wing->aspect_ratio), separation = 0;
    for (int i = 0; i < 2; i++) {
        float side = i == 0 ? -1 : 1;
        nd_vec3 outward =
                    nd_add_scaled(nd_scale(right, side * (float)cosine), wing->normal, (float)sine),
                normal = nd_add_scaled(nd_scale(wing->normal, (float)cosine), right,
                                       -side * (float)sine);
        nd_wing_panel *panel = &panels[i];
        panel->arm = nd_add_scaled(nd_sub(wing->at, center), outward, offset);
        panel->velocity = nd_add(motion.linear, nd_cross(motion.angular, panel->arm));
        panel->deflection = wing->deflection - side * wing->aileron;
        find_airflow(panel, forward, normal, wing->incidence);
        separation =
            nd_max(separation, nd_separation_at(wing, panel->angle_of_attack, panel->deflection));
    }
    // A stall on either half spreads to both. If the lower half could stall alone, it would keep
    // dropping, and most designs would need tuning to come out of a spin.
    for (int i = 0; i < 2; i++) {
        panels[i].separation = separation;
        find_force(&panels[i], wing, density);
    }
}
