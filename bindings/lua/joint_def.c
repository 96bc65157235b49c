// world:joint, and the declarations through which a reload keeps a joint or makes it again.
#include "arguments.h"
#include "body_def.h"
#include "callbacks.h"
#include "declaration.h"
#include "functions.h"
#include "joint.h"
#include "registration.h"
#include "vec3.h"

#include <math.h>
#include <string.h>

// Anchors that differ by less than this, in metres, are the same one: a joint stretches a little.
#define SAME_ANCHOR 0.01

// What a table asked for, before any of it is made relative to the bodies.
typedef struct request {
    nd_joint_def def; // With no frames.
    nd_point anchors[2], axis;
    bool has_anchor[2], has_length, has_target;
    nd_pose declared[2]; // Where the script put each body, if it was in this build.
} request;

static void read_settings(lua_State *L, request *r) {
    bool given[JOINT_SETTING_COUNT];
    for (script_joint_setting which = 0; which < JOINT_SETTING_COUNT; which++) {
        given[which] = script_get_field(L, 2, script_joint_fields[which]);
        if (given[which]) {
            script_read_joint_setting(L, lua_gettop(L), r->def.type, which, &r->def.settings);
        }
    }
    if (given[JOINT_MOTOR_SPEED] && !given[JOINT_MOTOR_FORCE]) {
        script_fail(L,
                    "motor_speed needs motor_force, the most force or torque that the motor has");
    }
    r->has_length = given[JOINT_LENGTH];
    r->has_target = given[JOINT_SPRING_TARGET];
}

// Reads the table at index 2, and leaves the name (or nil) on top of the stack.
static void read_request(lua_State *L, const script_world *world, request *r) {
    memset(r, 0, sizeof *r);
    script_check_fields(L, 2, script_joint_fields);
    lua_getfield(L, 2, "type");
    r->def = nd_joint_defaults(
        (nd_joint_type)script_check_option(L, lua_gettop(L), "type", script_joint_types));
    lua_getfield(L, 2, "a");
    r->def.b = script_check_body_in_world(L, world, "a");
    if (script_get_field(L, 2, "b")) {
        r->def.a = r->def.b;
        r->def.b = script_check_body_in_world(L, world, "b");
    }
    for (int i = 0; i < 2; i++) {
        r->has_anchor[i] = script_get_field(L, 2, i ? "anchor_b" : "anchor");
        r->anchors[i] =
            r->has_anchor[i] ? script_check_vec3(L, -1, i ? "anchor_b" : "anchor") : r->anchors[i];
    }
    if (r->has_anchor[1] && r->def.type != ND_JOINT_DISTANCE) {
        script_fail(L, "only a distance joint has an anchor_b");
    }
    r->axis = (nd_point){0, 1, 0};
    if (script_get_field(L, 2, "axis")) {
        r->axis = script_normalize(L, script_check_vec3(L, -1, "axis"), "axis");
    } else if (r->def.type == ND_JOINT_HINGE || r->def.type == ND_JOINT_SLIDER) {
        script_fail(L, "a %s needs an axis, such as axis = { 0, 1, 0 }",
                    script_joint_types[r->def.type]);
    }
    read_settings(L, r);
    if (lua_getfield(L, 2, "name") != LUA_TNIL) {
        script_check_string(L, -1, "name");
    }
}

static double distance(nd_point a, nd_point b) {
    nd_point apart = script_add_scaled(a, b, -1);
    return sqrt(script_dot(apart, apart));
}

// The joint that was asked for, with its bodies at these poses.
static nd_joint_def place(const request *r, const nd_pose poses[2]) {
    nd_joint_def def = r->def;
    bool to_world = def.a.generation == 0;
    nd_point ends[2];
    ends[0] = ends[1] = r->has_anchor[0] ? r->anchors[0] : poses[1].position;
    if (def.type == ND_JOINT_DISTANCE && r->has_anchor[1]) {
        ends[to_world] = r->has_anchor[0] ? r->anchors[0] : poses[to_world].position;
        ends[!to_world] = r->anchors[1];
    } else if (def.type == ND_JOINT_DISTANCE) {
        // A lone anchor belongs to the body that it is nearer to, and the other end is an origin.
        int far = to_world || !r->has_anchor[0] ||
                  distance(ends[0], poses[0].position) <= distance(ends[0], poses[1].position);
        ends[0] = r->has_anchor[0] || to_world ? ends[0] : poses[0].position;
        ends[far] = poses[far].position;
    }
    def.frame_a = nd_joint_frame(poses[0], ends[0], script_narrow(r->axis));
    def.frame_b = nd_joint_frame(poses[1], ends[1], script_narrow(r->axis));
    def.settings.length = r->has_length ? def.settings.length : (float)distance(ends[0], ends[1]);
    def.settings.spring_target = r->has_target ? def.settings.spring_target : def.settings.length;
    return def;
}

static void find_live_poses(const nd_world *world, const request *r, nd_pose poses[2]) {
    for (int side = 0; side < 2; side++) {
        poses[side] = (nd_pose){.rotation.w = 1};
        nd_body_get_blended_pose(world, side ? r->def.b : r->def.a, 1, &poses[side], NULL);
    }
}

// With the world at index 1 and the name on top, pushes the new joint.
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
    request r;
    nd_pose poses[2];
    read_request(L, world, &r);
    find_live_poses(world->world, &r, poses);
    nd_joint_def def = place(&r, poses);
    create(L, world, &def);
    return 1;
}

static bool same_point(nd_point a, nd_point b) {
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

// A script may give an anchor as numbers, or take it from where a body is now. Either way, it has
// not changed if it comes to the same place on the bodies.
static bool is_same_joint(const request *before, const request *now, const nd_joint_def *live,
                          const nd_joint_def *from_live_poses) {
    bool same = before->def.type == now->def.type && live->a.generation == now->def.a.generation &&
                live->b.generation == now->def.b.generation;
    bool as_written = same_point(before->axis, now->axis);
    for (int i = 0; i < 2; i++) {
        same = same && before->has_anchor[i] == now->has_anchor[i] &&
               same_point(before->declared[i].position, now->declared[i].position);
        as_written = as_written && same_point(before->anchors[i], now->anchors[i]);
    }
    bool moved_along =
        distance(live->frame_b.position, from_live_poses->frame_b.position) < SAME_ANCHOR &&
        !same_point(before->anchors[0], now->anchors[0]);
    return same && (as_written || moved_along);
}

#define APPLY_EDIT(field)                                                                          \
    script_apply_edit(&settings.field, &before->def.settings.field, &now->def.settings.field,      \
                      sizeof settings.field)

static nd_joint_settings carry_settings(nd_joint_settings settings, const request *before,
                                        const request *now, const nd_joint_settings *fresh) {
    APPLY_EDIT(limited);
    APPLY_EDIT(low);
    APPLY_EDIT(high);
    APPLY_EDIT(motor_speed);
    APPLY_EDIT(motor_force);
    APPLY_EDIT(spring_frequency);
    APPLY_EDIT(spring_damping);
    APPLY_EDIT(break_force);
    APPLY_EDIT(break_torque);
    APPLY_EDIT(collide);
    bool lengthened = APPLY_EDIT(length), retargeted = APPLY_EDIT(spring_target);
    settings.length = lengthened ? fresh->length : settings.length;
    settings.spring_target = retargeted || (lengthened && !now->has_target)
                                 ? fresh->spring_target
                                 : settings.spring_target;
    return settings;
}

static double reach_of(const nd_joint_def *def) {
    return distance(def->frame_b.position, (nd_point){0, 0, 0});
}

// declare_joint(world, fields, declaration_a, declaration_b, reloading [, joint, declaration])
// gives a joint and a declaration.
static int declare_joint(lua_State *L) {
    script_world *world = script_check_world(L, 1);
    lua_settop(L, 7);
    request now;
    nd_pose poses[2];
    read_request(L, world, &now);
    find_live_poses(world->world, &now, poses);
    nd_joint_def def = place(&now, poses), live;
    for (int side = now.def.a.generation == 0; side < 2; side++) {
        poses[side] = script_get_declaration_pose(L, now.def.a.generation == 0 ? 3 : 3 + side,
                                                  &now.declared[side])
                          ? now.declared[side]
                          : poses[side];
    }
    // The bodies may have moved since the places that the script's numbers speak of.
    nd_joint_def as_declared = place(&now, poses);
    const nd_joint_def *fresh =
        lua_toboolean(L, 5) && reach_of(&as_declared) <= reach_of(&def) + SAME_ANCHOR ? &as_declared
                                                                                      : &def;

    const script_joint *old = script_to_object(L, 6, SCRIPT_JOINT);
    const request *before = script_to_object(L, 7, SCRIPT_JOINT_DECLARATION);
    bool exists = old && before && nd_joint_get_def(world->world, old->handle, &live, NULL);
    if (exists && is_same_joint(before, &now, &live, &def)) {
        nd_joint_settings settings = carry_settings(live.settings, before, &now, &fresh->settings);
        nd_error error;
        script_check_ok(L, nd_joint_set_settings(world->world, old->handle, &settings, &error),
                        &error);
        lua_pushvalue(L, 6);
    } else {
        if (exists) {
            nd_joint_destroy(world->world, old->handle, NULL);
        }
        create(L, world, fresh);
    }
    *(request *)script_new_object(L, SCRIPT_JOINT_DECLARATION, sizeof now, 0) = now;
    return 2;
}

void script_open_joint_def(lua_State *L) {
    script_define_class(L, SCRIPT_JOINT_DECLARATION, &(script_class){.name = "declaration"});
    script_add_methods(L, SCRIPT_WORLD, (luaL_Reg[]){{"joint", world_joint}, {0}});
    script_set_native_function(L, "declare_joint", "joint", declare_joint);
}
