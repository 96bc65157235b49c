// Defines the drivetrain type and `body:drivetrain`.
#include "arguments.h"
#include "component_class.h"
#include "decimal.h"
#include "registration.h"
#include "wheel.h"

SCRIPT_COMPONENT_CALLS(drivetrain, world, body);

static const nd_value_row state_rows[] = {
    {ND_VALUE(nd_drivetrain_state, body), .kind = ND_VALUE_BODY},
    {ND_VALUE(nd_drivetrain_state, rpm), .kind = ND_VALUE_NUMBER},
    {ND_VALUE(nd_drivetrain_state, torque), .kind = ND_VALUE_NUMBER},
    {0},
};

// Reads the gears or the engine's curve. The C API checks their number and their range.
static void read_numbers(lua_State *L, int index, const nd_value_row *row, void *settings) {
    script_limit_list(L, index, row->name, ND_MAX_DRIVETRAIN_VALUES);
    nd_drivetrain_list list = {.count = (uint32_t)script_check_list(L, index, row->name)};
    const char *each = lua_pushfstring(L, "each of %s", row->name);
    for (uint32_t i = 0; i < list.count && i < ND_MAX_DRIVETRAIN_VALUES; i++, lua_pop(L, 1)) {
        lua_rawgeti(L, index, i + 1);
        list.values[i] = script_check_float(L, lua_gettop(L), each);
    }
    lua_pop(L, 1);
    *(nd_drivetrain_list *)nd_value_field(settings, row) = list;
}

static void push_numbers(lua_State *L, const nd_value_row *row, const void *settings) {
    const nd_drivetrain_list *list = nd_value_field(settings, row);
    lua_createtable(L, (int)list->count, 0);
    for (uint32_t i = 0; i < list->count; i++) {
        lua_pushnumber(L, script_float_as_decimal(list->values[i]));
        lua_rawseti(L, -2, i + 1);
    }
}

typedef struct wheel_list {
    uint32_t count;
    nd_wheel items[ND_MAX_BODY_WHEELS];
} wheel_list;

// Reads the list of wheels at stack position `index`. The result is left on the stack.
static wheel_list *read_wheels(lua_State *L, int index, const script_world *world) {
    script_limit_list(L, index, "wheels", ND_MAX_BODY_WHEELS);
    lua_Integer count = script_check_list(L, index, "wheels");
    if (count == 0) {
        script_fail(L, "wheels must list at least one");
    }
    wheel_list *list = lua_newuserdatauv(L, sizeof *list, 0);
    for (list->count = 0; list->count < count && list->count < ND_MAX_BODY_WHEELS; lua_pop(L, 1)) {
        lua_rawgeti(L, index, list->count + 1);
        script_handle handle =
            script_check_component(L, lua_gettop(L), script_wheel_kind, world, "each of wheels")
                ->handle;
        list->items[list->count++] = (nd_wheel){handle.index, handle.generation};
    }
    return list;
}

static void *read_wheels_field(lua_State *L) {
    if (!script_get_field(L, 2, "wheels")) {
        script_fail(L, "needs the wheels that it turns, such as wheels = { left, right }");
    }
    return read_wheels(L, lua_gettop(L), lua_touserdata(L, 1));
}

static bool apply_wheels(nd_world *world, script_handle handle, void *extra, nd_error *error) {
    const wheel_list *list = extra;
    return nd_drivetrain_set_wheels(world, handle_of(handle), list->items, list->count, error);
}

static const script_component *self(lua_State *L) {
    return script_check_component(L, 1, &component_class.kind, NULL, "self");
}

static void get_wheels(lua_State *L, int tag) {
    (void)tag;
    const script_component *drivetrain = self(L);
    lua_getiuservalue(L, 1, OBJECT_WORLD);
    int world = lua_gettop(L);
    lua_newtable(L);
    nd_wheel wheel = {0};
    for (lua_Integer i = 1;
         nd_drivetrain_next_wheel(drivetrain->owner->world, handle_of(drivetrain->handle), &wheel);
         i++) {
        script_push_component(L, world, wheel.generation);
        lua_rawseti(L, -2, i);
    }
}

static void set_wheels(lua_State *L, int tag) {
    (void)tag;
    script_require_writable(L);
    const script_component *drivetrain = self(L);
    wheel_list *list = read_wheels(L, 3, drivetrain->owner);
    nd_error error;
    script_check_ok(L, apply_wheels(drivetrain->owner->world, drivetrain->handle, list, &error),
                    &error);
}

static const script_property properties[] = {{"wheels", get_wheels, set_wheels, 0}, {0}};

static const script_component_class component_class = {
    {SCRIPT_DRIVETRAIN, "drivetrain", is_valid, destroy},
    &calls,
    "drivetrains",
    .on_body = true,
    .settings = nd_drivetrain_setting_rows,
    .state = state_rows,
    .read_custom = read_numbers,
    .push_custom = push_numbers,
    .extra_field = "wheels",
    .read_extra = read_wheels_field,
    .apply_extra = apply_wheels,
    .properties = properties,
};

void script_open_drivetrain(lua_State *L) {
    script_define_component_class(L, &component_class);
}
