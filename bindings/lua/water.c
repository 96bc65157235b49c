// Defines the water type, `world:water`, `world:water_at`, and a body's `submerged` and
// `water_forces`.
#include "nadir/water.h"
#include "arguments.h"
#include "color.h"
#include "component_class.h"
#include "decimal.h"
#include "registration.h"
#include "shape.h"
#include "vec3.h"

SCRIPT_COMPONENT_CALLS(water, world);

static bool is_row(const nd_value_row *row, size_t offset) {
    return row->offset == offset;
}

// Stack position 1 holds the world while a water is declared, and the water while one is changed.
static nd_body read_body(lua_State *L, int index) {
    if (lua_isnil(L, index)) {
        return (nd_body){0};
    }
    const script_component *water = script_to_component(L, 1);
    const script_world *world = water ? water->owner : script_check_world(L, 1);
    lua_pushvalue(L, index);
    nd_body body = script_check_body_in_world(L, world, "body");
    lua_pop(L, 1);
    return body;
}

static void read_custom(lua_State *L, int index, const nd_value_row *row, void *values) {
    nd_water_settings *settings = values;
    if (is_row(row, offsetof(nd_water_settings, volume))) {
        settings->volume = script_check_shape(L, index, row->name);
        // A heightfield's nd_shape can be freed while later fields are read, so it is refused here.
        if (nd_shape_describe(settings->volume).kind >= ND_SHAPE_MESH) {
            script_fail(L, "volume must be a solid shape: a mesh or a heightfield has no inside");
        }
    } else if (is_row(row, offsetof(nd_water_settings, body))) {
        settings->body = read_body(L, index);
    } else {
        script_read_color(L, index, row->name, &settings->color, &settings->transparency);
    }
}

static void push_custom(lua_State *L, const nd_value_row *row, const void *values) {
    const nd_water_settings *settings = values;
    if (is_row(row, offsetof(nd_water_settings, volume))) {
        script_push_shape(L, settings->volume);
    } else if (is_row(row, offsetof(nd_water_settings, body))) {
        lua_getiuservalue(L, 1, OBJECT_WORLD);
        script_push_body(L, lua_gettop(L), settings->body);
    } else {
        nd_color color = settings->color;
        script_push_vec3(L, script_vec3_as_decimal((nd_vec3){color.red, color.green, color.blue}));
    }
}

static const nd_value_row state_rows[] = {
    {ND_VALUE(nd_water_state, wave_period), .kind = ND_VALUE_NUMBER},
    {0},
};

static const script_component_class component_class = {
    .kind = {SCRIPT_WATER, "water", is_valid, destroy},
    .calls = &calls,
    .plural = "waters",
    .settings = nd_water_setting_rows,
    .state = state_rows,
    .read_custom = read_custom,
    .push_custom = push_custom,
    .always_apply_custom = true,
};

static void set_vector(lua_State *L, const char *key, nd_point value) {
    script_push_vec3(L, value);
    lua_setfield(L, -2, key);
}

static int world_water_at(lua_State *L) {
    const script_world *world = script_check_world(L, 1);
    script_limit_arguments(L, 2);
    nd_point point = script_check_vec3(L, 2, "point");
    nd_water_sample sample;
    nd_error error;
    script_check_ok(L, nd_world_water_at(world->world, point, &sample, &error), &error);
    if (sample.water.generation == 0) {
        lua_pushnil(L);
        return 1;
    }
    lua_createtable(L, 0, 5);
    script_push_component(L, 1, sample.water.generation);
    lua_setfield(L, -2, "water");
    lua_pushnumber(L, sample.depth);
    lua_setfield(L, -2, "depth");
    lua_pushnumber(L, script_float_as_decimal(sample.density));
    lua_setfield(L, -2, "density");
    set_vector(L, "velocity", script_widen(sample.velocity));
    set_vector(L, "surface", script_add_scaled(point, script_widen(sample.up), sample.depth));
    return 1;
}

static void get_submerged(lua_State *L, int tag) {
    (void)tag;
    const script_body *body = script_check_body(L, 1, "self");
    float fraction;
    nd_error error;
    script_check_ok(L, nd_body_get_submerged(body->owner->world, body->handle, &fraction, &error),
                    &error);
    lua_pushnumber(L, fraction);
}

static int body_water_forces(lua_State *L) {
    const script_body *body = script_check_body(L, 1, "self");
    script_limit_arguments(L, 1);
    nd_water_forces forces;
    nd_error error;
    script_check_ok(L, nd_body_get_water_forces(body->owner->world, body->handle, &forces, &error),
                    &error);
    if (forces.displaced_mass == 0) {
        lua_pushnil(L);
        return 1;
    }
    lua_createtable(L, 0, 4);
    set_vector(L, "center", forces.center);
    set_vector(L, "buoyancy", script_widen(forces.buoyancy));
    set_vector(L, "drag", script_widen(forces.drag));
    set_vector(L, "torque", script_widen(forces.torque));
    return 1;
}

void script_open_water(lua_State *L) {
    script_add_methods(L, SCRIPT_BODY, (luaL_Reg[]){{"water_forces", body_water_forces}, {0}});
    script_define_component_class(L, &component_class);
    script_add_methods(L, SCRIPT_WORLD, (luaL_Reg[]){{"water_at", world_water_at}, {0}});
    script_add_property(L, SCRIPT_BODY, (script_property){"submerged", get_submerged, NULL, 0});
}
