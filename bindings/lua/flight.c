// Defines the type of a flight controller, and `body:flight`.
#include "arguments.h"
#include "component_class.h"
#include "registration.h"
#include "thruster.h"
#include "vec3.h"

SCRIPT_COMPONENT_CALLS(flight, world, body);

static const script_component *self(lua_State *L) {
    script_check_self(L, SCRIPT_FLIGHT);
    return script_check_component(L, 1, &component_class.kind, NULL, "self");
}

static nd_vec3 vector_or_zero(lua_State *L, int index, const char *name) {
    return lua_isnoneornil(L, index) ? (nd_vec3){0}
                                     : script_narrow(script_check_vec3(L, index, name));
}

static int flight_demand(lua_State *L) {
    const script_component *flight = self(L);
    script_require_writable(L);
    script_limit_arguments(L, 3);
    nd_vec3 force = vector_or_zero(L, 2, "force"), torque = vector_or_zero(L, 3, "torque");
    nd_error error;
    script_check_ok(
        L, nd_flight_demand(flight->owner->world, handle_of(flight->handle), force, torque, &error),
        &error);
    return 0;
}

static void *read_thrusters(lua_State *L) {
    return script_read_thrusters_field(L);
}

static bool apply_thrusters(nd_world *world, script_handle handle, void *extra, nd_error *error) {
    script_thruster_list *list = extra;
    if (!nd_flight_set_thrusters(world, handle_of(handle), list->items, list->count, error)) {
        return false;
    }
    list->created_count = 0;
    return true;
}

static bool next_thruster(const nd_world *world, script_handle handle, nd_thruster *thruster) {
    return nd_flight_next_thruster(world, handle_of(handle), thruster);
}

static void get_thrusters(lua_State *L, int tag) {
    (void)tag;
    script_push_thrusters(L, self(L), next_thruster);
}

static void set_thrusters(lua_State *L, int tag) {
    (void)tag;
    script_require_writable(L);
    const script_component *flight = self(L);
    lua_getfield(L, 1, "body");
    script_thruster_list *list = script_read_thrusters(L, 3, lua_gettop(L), flight->owner);
    nd_error error;
    script_check_ok(L, apply_thrusters(flight->owner->world, flight->handle, list, &error), &error);
}

static const nd_value_row state_rows[] = {
    {ND_VALUE(nd_flight_state, body), .kind = ND_VALUE_BODY},
    {ND_VALUE(nd_flight_state, demanded_force), .kind = ND_VALUE_VECTOR},
    {ND_VALUE(nd_flight_state, demanded_torque), .kind = ND_VALUE_VECTOR},
    {ND_VALUE(nd_flight_state, force), .kind = ND_VALUE_VECTOR},
    {ND_VALUE(nd_flight_state, torque), .kind = ND_VALUE_VECTOR},
    {0},
};

static const luaL_Reg methods[] = {{"demand", flight_demand}, {0}};
static const script_property properties[] = {{"thrusters", get_thrusters, set_thrusters, 0}, {0}};

static const script_component_class component_class = {
    .kind = {SCRIPT_FLIGHT, "flight", is_valid, destroy},
    .calls = &calls,
    .plural = "flights",
    .on_body = true,
    .settings = nd_flight_setting_rows,
    .state = state_rows,
    .extra_field = "thrusters",
    .read_extra = read_thrusters,
    .apply_extra = apply_thrusters,
    .methods = methods,
    .properties = properties,
};

void script_open_flight(lua_State *L) {
    script_define_component_class(L, &component_class);
}
