// Measures a joint between ticks, with the solver's own geometry, one lane wide.
#include "joint_state.h"

#define ND_LANES 1
#include "joint_geometry.h"

static nd_vec3 only_lane(nd_lane3 v) {
    return (nd_vec3){v.x[0], v.y[0], v.z[0]};
}

// Returns an angle with its whole turns, and leaves in `*angle` what a joint's position reads.
static double add_turns(const nd_joint_record *joint, int coordinate, nd_lane *angle) {
    nd_joint_axis axis = nd_axis_of(joint->layout.type, &joint->settings, coordinate);
    int i = coordinate - ND_FIRST_ANGLE;
    nd_lane turns = count_turns(*angle, nd_lane_of(joint->angles[i]), nd_lane_of(joint->turns[i]));
    if (axis.limited) {
        turns = turns_in_limits(*angle, turns, nd_lane_of(axis.low), nd_lane_of(axis.high));
    }
    double total = (*angle)[0] + 2 * ND_PI * turns[0];
    *angle = axis.limited ? nd_lane_of((float)total) : *angle;
    return total;
}

static nd_quat rotation_of(const nd_scene *scene, uint32_t body) {
    return body == ND_NONE ? ND_IDENTITY : scene->bodies.items[body].pose.rotation;
}

static nd_velocity velocity_of(const nd_scene *scene, uint32_t body) {
    return body == ND_NONE ? (nd_velocity){0} : scene->bodies.items[body].velocity;
}

ND_INLINE lane_frames measure(const nd_scene *scene, const nd_joint_record *joint, bool with_angles,
                              lane_coordinate coordinates[ND_JOINT_AXES]) {
    nd_lane_quat rotations[2] = {0};
    for (int side = 0; side < 2; side++) {
        nd_set_lane_quat(&rotations[side], 0, rotation_of(scene, joint->bodies[side]));
    }
    lane_anchors anchors = {0};
    load_anchors(&anchors, 0, scene, joint, (bool[]){true, true});
    lane_frames now = place_frames(&anchors, rotations[0], rotations[1], (nd_lane3){0});
    measure_joint(joint->layout, &anchors, &now, with_angles, coordinates);
    return now;
}

nd_vec3 nd_joint_gap(const nd_scene *scene, const nd_joint_record *joint) {
    lane_coordinate coordinates[ND_JOINT_AXES];
    measure(scene, joint, false, coordinates);
    nd_vec3 gap = ND_ZERO;
    for (int i = 0; i < ND_FIRST_ANGLE; i++) {
        if (nd_has_law(joint->layout, i, ND_LAW_LOCK) ||
            nd_has_law(joint->layout, i, ND_LAW_LIMIT)) {
            float value = coordinates[i].value[0],
                  allowed = nd_clamp(value, joint->bounds[i][0].value, joint->bounds[i][1].value);
            gap = nd_add_scaled(gap, only_lane(coordinates[i].direction), value - allowed);
        }
    }
    return gap;
}

nd_joint_state nd_measure_joint(const nd_scene *scene, const nd_joint_record *joint) {
    nd_joint_type type = joint->layout.type;
    nd_velocity velocities[2] = {velocity_of(scene, joint->bodies[0]),
                                 velocity_of(scene, joint->bodies[1])};
    lane_coordinate coordinates[ND_JOINT_AXES];
    lane_frames now = measure(scene, joint, true, coordinates);
    nd_vec3 spin = nd_sub(velocities[1].angular, velocities[0].angular),
            arm_a = only_lane(nd_add3(now.arms[0], now.separation));
    nd_vec3 slide = nd_sub(
        nd_add(velocities[1].linear, nd_cross(velocities[1].angular, only_lane(now.arms[1]))),
        nd_add(velocities[0].linear, nd_cross(velocities[0].angular, arm_a)));
    nd_joint_state state = {.force = joint->force, .torque = joint->torque};
    float positions[ND_JOINT_AXES], speeds[ND_JOINT_AXES];
    for (int i = 0; i < ND_JOINT_AXES; i++) {
        if (i == ND_TWIST || (i > ND_TWIST && type == ND_JOINT_SIX_DOF)) {
            double total = add_turns(joint, i, &coordinates[i].value);
            state.angle = i == ND_TWIST ? total : state.angle;
        }
        positions[i] = coordinates[i].value[0];
        speeds[i] = nd_dot(only_lane(coordinates[i].direction), i < ND_FIRST_ANGLE ? slide : spin);
    }
    if (type == ND_JOINT_SIX_DOF) {
        memcpy(state.positions, positions, sizeof positions);
        memcpy(state.speeds, speeds, sizeof speeds);
    } else if (type != ND_JOINT_FIXED) {
        int main = type == ND_JOINT_BALL    ? ND_SWING
                   : type == ND_JOINT_HINGE ? ND_TWIST
                                            : type == ND_JOINT_WHEEL;
        state.position = positions[main];
        state.speed = speeds[main];
    }
    state.spin = speeds[ND_TWIST];
    nd_quat frame_b =
        nd_quat_multiply(rotation_of(scene, joint->bodies[1]), joint->frames[1].rotation);
    state.rotation = nd_quat_normalize(nd_quat_multiply(
        nd_quat_multiply(nd_quat_inverse(rotation_of(scene, joint->bodies[0])), frame_b),
        nd_quat_inverse(joint->frames[0].rotation)));
    return state;
}
