// A platform's tick, for nadir.platform: in Lua it is most of what a small level's tick takes.
#include "functions.h"
#include "pose.h"
#include "quat.h"
#include "registration.h"

// One that is this many metres or radians from its place has been edited, and is teleported.
#define ADRIFT 1e-3

static nd_pose check_pose(lua_State *L, int index) {
    nd_point position = script_check_vec3(L, index, "position");
    return (nd_pose){position, script_check_quat(L, index + 1, "rotation")};
}

static bool is_adrift(nd_pose pose, nd_pose due) {
    nd_quat a = pose.rotation, b = due.rotation;
    // Both signs are the same rotation.
    double sign = a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w < 0 ? -1 : 1, w = a.w - sign * b.w;
    nd_point turn = script_add_scaled((nd_point){a.x, a.y, a.z}, (nd_point){b.x, b.y, b.z}, -sign),
             away = script_add_scaled(pose.position, due.position, -1);
    return 4 * (script_dot(turn, turn) + w * w) > ADRIFT * ADRIFT ||
           script_dot(away, away) > ADRIFT * ADRIFT;
}

static int guide(lua_State *L) {
    const script_body *body = script_check_body(L, 1, "self");
    script_require_writable(L);
    nd_pose due = check_pose(L, 2), next = check_pose(L, 4);
    nd_error error;
    if (is_adrift(script_body_pose(L, body), due)) {
        script_check_ok(L, nd_body_set_pose(body->owner->world, body->handle, due, &error), &error);
    }
    script_check_ok(L, nd_body_move_to(body->owner->world, body->handle, next, &error), &error);
    return 0;
}

void script_open_platform(lua_State *L) {
    script_set_native_function(L, "guide", "platform", guide);
}
