// Finds the pose that a script sees for a body, and reads a pose from a table's fields.
#include "pose.h"

#include "arguments.h"
#include "quat.h"
#include "rebuilding.h"

nd_pose script_body_pose(lua_State *L, const script_body *body) {
    const script_context *context = script_context_of(L);
    nd_pose pose;
    nd_error error;
    script_check_ok(L,
                    nd_body_get_blended_pose(body->owner->world, body->handle,
                                             context->read_only ? context->blend : 1, &pose,
                                             &error),
                    &error);
    script_use_declared_pose(L, body, false, &pose);
    return pose;
}

void script_read_pose(lua_State *L, int table, nd_pose *pose) {
    if (script_get_field(L, table, "position")) {
        pose->position = script_check_vec3(L, -1, "position");
    }
    if (script_get_field(L, table, "rotation")) {
        pose->rotation = script_check_quat(L, -1, "rotation");
    }
}
