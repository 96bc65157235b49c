// Implements `world:joint`, and the declare_joint function through which a reload updates a joint
// or creates it again. See declaration.h.
#include "arguments.h"
#include "body_def.h"
#include "callbacks.h"
#include "declaration.h"
#include "functions.h"
#include "joint.h"
#include "quat.h"
#include "registration.h"
#include "vec3.h"

#include <math.h>
#include <string.h>

// Anchors that are closer than this, in metres, count as the same. A loaded joint stretches a
// little, so an anchor that a script takes from a body's position is not exact.
#define ANCHOR_TOLERANCE 0.01
// A wheel's axle must be further than this cosine, about 8 degrees, from its suspension's axis.
#define MAX_AXLE_COSINE 0.99

// A joint as its table of fields describes it, with everything still in world space. This is also
// the userdata of a joint's declaration.
//
// A "side" in this file is 0 for the C API's body `a` and 1 for its body `b`. For a joint to the
// world, side 0 is the world, and side 1 is the body that the script calls `a`.
typedef struct joint_request {
    nd_joint_def def;    // Its frames are not filled in: see make_def.
    nd_point anchors[2]; // The fields `anchor` and `anchor_b`.
    nd_point axis, up;   // `up` is all zeros unless the type needs a whole frame.
    nd_point cone_axis;  // All zeros unless the script gave one.
    bool has_anchor[2], has_length, has_spring_target; // Which fields the script gave.
    nd_pose declared_poses[2]; // By side: the pose that the body was declared with, or all zeros.
} joint_request;

static void read_settings(lua_State *L, joint_request *request) {
    bool given[JOINT_SETTING_COUNT];
    script_read_joint_settings(L, 2, request->def.type, &request->def.settings, given);
    request->has_length = given[JOINT_LENGTH];
    request->has_spring_target = given[JOINT_SPRING_TARGET];
}

// Pushes a field that only one type of joint has, and returns whether the table has it.
static bool get_own_field(lua_State *L, const joint_request *request, nd_joint_type owner,
                          const char *name) {
    bool given = script_get_field(L, 2, name);
    if (given && request->def.type != owner) {
        script_fail(L, "only a %s joint has a %s", script_joint_types[owner], name);
    }
    return given;
}

static void read_axes(lua_State *L, joint_request *request) {
    const nd_point x = {1, 0, 0}, y = {0, 1, 0};
    nd_joint_type type = request->def.type;
    bool has_axis = script_get_field(L, 2, "axis");
    request->axis = has_axis ? script_normalize(L, script_check_vec3(L, -1, "axis"), "axis")
                    : type == ND_JOINT_SIX_DOF ? x
                                               : y;
    if (!has_axis &&
        (type == ND_JOINT_HINGE || type == ND_JOINT_SLIDER || type == ND_JOINT_WHEEL)) {
        script_fail(L, "a %s needs an axis, such as axis = %s", script_joint_types[type],
                    type == ND_JOINT_WHEEL ? "{ -1, 0, 0 }" : "{ 0, 1, 0 }");
    }
    if (get_own_field(L, request, ND_JOINT_SIX_DOF, "frame")) {
        if (has_axis) {
            script_fail(L, "give either an axis or a frame, not both");
        }
        nd_quat frame = script_check_quat(L, -1, "frame");
        request->axis = script_rotate(frame, x, false);
        request->up = script_rotate(frame, y, false);
    }
    if (get_own_field(L, request, ND_JOINT_BALL, "cone_axis")) {
        request->cone_axis =
            script_normalize(L, script_check_vec3(L, -1, "cone_axis"), "cone_axis");
    }
    request->up = type == ND_JOINT_WHEEL ? y : request->up;
    if (get_own_field(L, request, ND_JOINT_WHEEL, "suspension_axis")) {
        request->up =
            script_normalize(L, script_check_vec3(L, -1, "suspension_axis"), "suspension_axis");
    }
    if (fabs(script_dot(request->axis, request->up)) > MAX_AXLE_COSINE) {
        script_fail(L, "a wheel's axis is its axle, so it must lie across its suspension_axis");
    }
}

// Reads the table of fields at stack position 2, and leaves the name (or nil) on top of the stack.
static void read_request(lua_State *L, const script_world *world, joint_request *request) {
    memset(request, 0, sizeof *request);
    script_check_fields(L, 2, script_joint_fields);
    lua_getfield(L, 2, "type");
    request->def = nd_joint_defaults(
        (nd_joint_type)script_check_option(L, lua_gettop(L), "type", script_joint_types));
    lua_getfield(L, 2, "a");
    request->def.b = script_check_body_in_world(L, world, "a");
    if (script_get_field(L, 2, "b")) {
        request->def.a = request->def.b;
        request->def.b = script_check_body_in_world(L, world, "b");
    }
    for (int i = 0; i < 2; i++) {
        const char *name = i == 0 ? "anchor" : "anchor_b";
        request->has_anchor[i] = script_get_field(L, 2, name);
        if (request->has_anchor[i]) {
            request->anchors[i] = script_check_vec3(L, -1, name);
        }
    }
    if (request->has_anchor[1] && request->def.type != ND_JOINT_DISTANCE) {
        script_fail(L, "only a distance joint has an anchor_b");
    }
    read_axes(L, request);
    read_settings(L, request);
    script_push_name_field(L, 2);
}

static double distance(nd_point a, nd_point b) {
    nd_point offset = script_add_scaled(a, b, -1);
    return sqrt(script_dot(offset, offset));
}

static nd_pose make_frame(const joint_request *request, nd_pose pose, nd_point anchor) {
    nd_vec3 axis = script_narrow(request->axis);
    return script_dot(request->up, request->up) > 0
               ? nd_joint_frame_with_up(pose, anchor, axis, script_narrow(request->up))
               : nd_joint_frame(pose, anchor, axis);
}

// Returns the definition of the requested joint, given the pose of the body on each side. An anchor
// that the script left out is at a body's origin.
static nd_joint_def make_def(const joint_request *request, const nd_pose poses[2]) {
    nd_joint_def def = request->def;
    bool to_world = def.a.generation == 0;
    nd_point anchors[2];
    anchors[0] = anchors[1] = request->has_anchor[0] ? request->anchors[0] : poses[1].position;
    if (def.type == ND_JOINT_DISTANCE && request->has_anchor[1]) {
        anchors[to_world] = request->has_anchor[0] ? request->anchors[0] : poses[to_world].position;
        anchors[!to_world] = request->anchors[1];
    } else if (def.type == ND_JOINT_DISTANCE) {
        // A distance joint with one anchor has that anchor on the nearer body, and its other end at
        // the other body's origin. With no anchor, it runs between the two origins.
        int origin_side =
            to_world || !request->has_anchor[0] ||
            distance(anchors[0], poses[0].position) <= distance(anchors[0], poses[1].position);
        anchors[0] = request->has_anchor[0] || to_world ? anchors[0] : poses[0].position;
        anchors[origin_side] = poses[origin_side].position;
    }
    def.frame_a = make_frame(request, poses[0], anchors[0]);
    def.frame_b = make_frame(request, poses[1], anchors[1]);
    nd_point cone_on_a = script_rotate(poses[0].rotation, request->cone_axis, true);
    def.settings.cone_axis = script_narrow(script_rotate(def.frame_a.rotation, cone_on_a, true));
    def.settings.length =
        request->has_length ? def.settings.length : (float)distance(anchors[0], anchors[1]);
    def.settings.spring_target =
        request->has_spring_target ? def.settings.spring_target : def.settings.length;
    return def;
}

// Gets the pose of the body on each side. The world's pose is the identity.
static void get_current_poses(const nd_world *world, const joint_request *request,
                              nd_pose poses[2]) {
    for (int side = 0; side < 2; side++) {
        poses[side] = (nd_pose){.rotation.w = 1};
        nd_body_get_blended_pose(world, side ? request->def.b : request->def.a, 1, &poses[side],
                                 NULL);
    }
}

// Creates a joint and pushes its Lua value. The world is at stack position 1, and the name on top.
static void create(lua_State *L, script_world *world, const nd_joint_def *def) {
    script_joint *joint = script_new_object(L, SCRIPT_JOINT, sizeof *joint, OBJECT_USER_VALUES);
    *joint = (script_joint){.owner = world};
    nd_error error;
    script_check_ok(L, nd_joint_create(world->world, def, &joint->handle, &error), &error);
    script_register_joint(L);
}

static int world_joint(lua_State *L) {
    script_world *world = script_check_world(L, 1);
    script_require_writable(L);
    script_limit_arguments(L, 2);
    if (script_delegate_creation(L, world, "joint")) {
        return 1;
    }
    joint_request request;
    nd_pose poses[2];
    read_request(L, world, &request);
    get_current_poses(world->world, &request, poses);
    nd_joint_def def = make_def(&request, poses);
    create(L, world, &def);
    return 1;
}

static bool same_point(nd_point a, nd_point b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

// Returns whether a reload can keep the live joint. Its type, its bodies and their declared
// positions must be unchanged, and so must its anchor. A script may write the anchor as numbers, or
// compute it from a body's current position. So the anchor is unchanged if its numbers are the
// same, or if they differ but still give the same point on the body.
static bool is_same_joint(const joint_request *before, const joint_request *now,
                          const nd_joint_def *live, const nd_joint_def *at_current_poses) {
    bool same = before->def.type == now->def.type && live->a.generation == now->def.a.generation &&
                live->b.generation == now->def.b.generation;
    bool same_numbers = same_point(before->axis, now->axis) && same_point(before->up, now->up) &&
                        same_point(before->cone_axis, now->cone_axis);
    for (int i = 0; i < 2; i++) {
        same = same && before->has_anchor[i] == now->has_anchor[i] &&
               same_point(before->declared_poses[i].position, now->declared_poses[i].position);
        same_numbers = same_numbers && same_point(before->anchors[i], now->anchors[i]);
    }
    bool follows_body =
        distance(live->frame_b.position, at_current_poses->frame_b.position) < ANCHOR_TOLERANCE &&
        !same_point(before->anchors[0], now->anchors[0]);
    return same && (same_numbers || follows_body);
}

#define APPLY_EDIT(field)                                                                          \
    script_apply_edit(&settings.field, &old.field, &new.field, sizeof settings.field)

// Returns `settings`, with the edits between `before` and `now` applied. The length and the
// spring's target have defaults that depend on the anchors, so their new values come from
// `resolved`.
static nd_joint_settings apply_setting_edits(nd_joint_settings settings,
                                             const joint_request *before, const joint_request *now,
                                             const nd_joint_settings *resolved) {
    nd_joint_settings old = before->def.settings, new = now->def.settings;
    APPLY_EDIT(limited);
    APPLY_EDIT(twist_limited);
    APPLY_EDIT(collide);
    APPLY_EDIT(target_rotation);
    for (int axis = WHOLE_JOINT; axis < ND_JOINT_AXES; axis++) {
        int count = axis == WHOLE_JOINT ? JOINT_NUMBER_COUNT : JOINT_AXIS_SETTING_COUNT;
        for (script_joint_setting which = 0; (int)which < count; which++) {
            script_apply_edit(script_joint_number(&settings, axis, which),
                              script_joint_number(&old, axis, which),
                              script_joint_number(&new, axis, which), sizeof(float));
        }
        if (axis != WHOLE_JOINT) {
            APPLY_EDIT(axes[axis].locked);
            APPLY_EDIT(axes[axis].limited);
        }
    }
    bool new_length = APPLY_EDIT(length), new_target = APPLY_EDIT(spring_target);
    settings.length = new_length ? resolved->length : settings.length;
    settings.spring_target = new_target || (new_length && !now->has_spring_target)
                                 ? resolved->spring_target
                                 : settings.spring_target;
    return settings;
}

// Returns the distance from the origin of the body on side 1 to the joint's anchor on that body.
static double anchor_offset(const nd_joint_def *def) {
    return distance(def->frame_b.position, (nd_point){0, 0, 0});
}

// Takes (world, fields, declaration_a, declaration_b, reloading [, joint, declaration]), and
// returns a joint and a declaration. `declaration_a` and `declaration_b` are those of the bodies,
// or nil.
static int declare_joint(lua_State *L) {
    script_world *world = script_check_world(L, 1);
    lua_settop(L, 7);
    joint_request now;
    nd_pose poses[2];
    read_request(L, world, &now);
    get_current_poses(world->world, &now, poses);
    nd_joint_def def = make_def(&now, poses), live;
    bool to_world = now.def.a.generation == 0;
    for (int side = to_world ? 1 : 0; side < 2; side++) {
        if (script_get_declaration_pose(L, to_world ? 3 : 3 + side, &now.declared_poses[side])) {
            poses[side] = now.declared_poses[side];
        }
    }
    // On a reload, play may have moved the bodies. An anchor that the script wrote as numbers fits
    // their declared poses, and one that it computed may fit their current poses. Use the declared
    // poses, unless the current ones put the anchor clearly nearer to the body.
    nd_joint_def as_declared = make_def(&now, poses);
    bool use_declared = lua_toboolean(L, 5) &&
                        anchor_offset(&as_declared) <= anchor_offset(&def) + ANCHOR_TOLERANCE;
    const nd_joint_def *new_def = use_declared ? &as_declared : &def;

    const script_joint *old = script_to_object(L, 6, SCRIPT_JOINT);
    const joint_request *before = script_to_object(L, 7, SCRIPT_JOINT_DECLARATION);
    bool exists = old && before && nd_joint_get_def(world->world, old->handle, &live, NULL);
    if (exists && is_same_joint(before, &now, &live, &def)) {
        nd_joint_settings settings =
            apply_setting_edits(live.settings, before, &now, &new_def->settings);
        nd_error error;
        script_check_ok(L, nd_joint_set_settings(world->world, old->handle, &settings, &error),
                        &error);
        lua_pushvalue(L, 6);
    } else {
        if (exists) {
            nd_joint_destroy(world->world, old->handle, NULL);
        }
        create(L, world, new_def);
    }
    *(joint_request *)script_new_object(L, SCRIPT_JOINT_DECLARATION, sizeof now, 0) = now;
    return 2;
}

void script_open_joint_def(lua_State *L) {
    script_define_class(L, SCRIPT_JOINT_DECLARATION, &(script_class){.name = "declaration"});
    script_add_methods(L, SCRIPT_WORLD, (luaL_Reg[]){{"joint", world_joint}, {0}});
    script_set_native_function(L, "declare_joint", "joint", declare_joint);
}
