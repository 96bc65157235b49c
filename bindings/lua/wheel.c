// Defines the wheel type and `body:wheel`.
#include "wheel.h"

#include "component_class.h"
#include "quat.h"
#include "registration.h"
#include "surface.h"

SCRIPT_COMPONENT_CALLS(wheel, world, body);

const script_component_kind *const script_wheel_kind = &component_class.kind;

#define STATE(field) ND_VALUE(nd_wheel_state, field)

static const nd_value_row state_rows[] = {
    {STATE(body), .kind = ND_VALUE_BODY},
    {STATE(drivetrain), .kind = ND_VALUE_CUSTOM},
    {STATE(grounded), .kind = ND_VALUE_FLAG},
    {STATE(ground), .kind = ND_VALUE_BODY},
    {"ground_surface", offsetof(nd_wheel_state, ground_subshape), .kind = ND_VALUE_CUSTOM},
    {STATE(contact_point), .kind = ND_VALUE_POINT},
    {STATE(contact_normal), .kind = ND_VALUE_VECTOR},
    {STATE(force), .kind = ND_VALUE_VECTOR},
    {STATE(load), .kind = ND_VALUE_NUMBER},
    {STATE(compression), .kind = ND_VALUE_NUMBER},
    {STATE(spin), .kind = ND_VALUE_NUMBER},
    {STATE(speed), .kind = ND_VALUE_NUMBER},
    {STATE(slip_ratio), .kind = ND_VALUE_NUMBER},
    {STATE(slip_angle), .kind = ND_VALUE_NUMBER},
    {0},
};

static void push_custom(lua_State *L, const nd_value_row *row, const void *values) {
    const nd_wheel_state *state = values;
    lua_getiuservalue(L, 1, OBJECT_WORLD);
    if (row->offset == offsetof(nd_wheel_state, drivetrain)) {
        script_push_component(L, lua_gettop(L), state->drivetrain.generation);
    } else {
        script_push_surface_at(L, lua_gettop(L), state->ground, state->ground_subshape);
    }
}

// Pushes the wheel's rotation if `is_rotation` is set, and otherwise its position.
static void get_pose(lua_State *L, int is_rotation) {
    const script_component *wheel = script_check_component(L, 1, script_wheel_kind, NULL, "self");
    const script_context *context = script_context_of(L);
    nd_pose pose;
    nd_error error;
    script_check_ok(L,
                    nd_wheel_get_pose(wheel->owner->world, handle_of(wheel->handle),
                                      context->read_only ? context->blend : 1, &pose, &error),
                    &error);
    if (is_rotation) {
        script_push_quat(L, pose.rotation);
    } else {
        script_push_vec3(L, pose.position);
    }
}

static const script_property properties[] = {
    {"position", get_pose, NULL, false},
    {"rotation", get_pose, NULL, true},
    {0},
};

static const script_component_class component_class = {
    {SCRIPT_WHEEL, "wheel", is_valid, destroy},
    &calls,
    "wheels",
    .on_body = true,
    .settings = nd_wheel_setting_rows,
    .state = state_rows,
    .push_custom = push_custom,
    .properties = properties,
};

void script_open_wheel(lua_State *L) {
    script_define_component_class(L, &component_class);
}
