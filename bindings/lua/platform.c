// Moves a platform's body in each tick, for scripts/nadir/scenery/platform.lua. This is in C
// because the same code in Lua takes most of a small level's tick.
#include "functions.h"
#include "pose.h"
#include "quat.h"
#include "registration.h"

// A platform that is further than this from its expected pose, in metres or in radians, is
// teleported there. That happens when its path is edited, and catching up by velocity would then
// throw whatever stands on it.
#define MAX_PATH_ERROR 1e-3

// Reads a position at stack position `index`, and a rotation just after it.
static nd_pose check_pose(lua_State *L, int index) {
    nd_point position = script_check_vec3(L, index, "position");
    return (nd_pose){position, script_check_quat(L, index + 1, "rotation")};
}

static bool is_off_path(nd_pose pose, nd_pose expected) {
    nd_quat a = pose.rotation, b = expected.rotation;
    // q and -q are the same rotation, so compare with the nearer of the two. For a small angle, the
    // difference between two unit quaternions has a length of half that angle.
    double sign = a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w < 0 ? -1 : 1,
           w_difference = a.w - sign * b.w;
    nd_point vector_difference =
                 script_add_scaled((nd_point){a.x, a.y, a.z}, (nd_point){b.x, b.y, b.z}, -sign),
             offset = script_add_scaled(pose.position, expected.position, -1);
    double angle_squared =
        4 * (script_dot(vector_difference, vector_difference) + w_difference * w_difference);
    double limit_squared = MAX_PATH_ERROR * MAX_PATH_ERROR;
    return angle_squared > limit_squared || script_dot(offset, offset) > limit_squared;
}

// Takes a body, the position and rotation that it should have now, and those for the end of the
// tick.
static int move_platform(lua_State *L) {
    const script_body *body = script_check_body(L, 1, "self");
    script_require_writable(L);
    nd_pose expected = check_pose(L, 2), target = check_pose(L, 4);
    nd_error error;
    if (is_off_path(script_body_pose(L, body), expected)) {
        script_check_ok(L, nd_body_set_pose(body->owner->world, body->handle, expected, &error),
                        &error);
    }
    script_check_ok(L, nd_body_move_to(body->owner->world, body->handle, target, &error), &error);
    return 0;
}

void script_open_platform(lua_State *L) {
    script_set_native_function(L, "move_platform", "platform", move_platform);
}
