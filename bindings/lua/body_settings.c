// Reads and pushes each kind of body property.
#include "body_settings.h"

#include "arguments.h"
#include "color.h"
#include "component.h"
#include "decimal.h"
#include "layers.h"
#include "planet.h"
#include "quat.h"
#include "shape.h"
#include "surface.h"
#include "vec3.h"

#include <math.h>
#include <string.h>

// Alpha reads back to six decimals, which hides the rounding of storing 1 minus it in a float.
#define ALPHA_STEPS 1e6

// Reads true, false or a string such as "xz", and returns a bit for each of X, Y and Z.
static uint8_t check_axes(lua_State *L, int index, const char *name) {
    if (lua_isboolean(L, index)) {
        return lua_toboolean(L, index) ? ND_ALL_AXES : 0;
    }
    const char *text = lua_type(L, index) == LUA_TSTRING ? lua_tostring(L, index) : NULL;
    if (!text || text[strspn(text, "xyz")] != '\0') {
        script_fail(L, "%s must be true, false or some of the world's axes, such as \"xz\", got %s",
                    name, luaL_tolstring(L, index, NULL));
    }
    return (uint8_t)((strchr(text, 'x') ? 1 : 0) | (strchr(text, 'y') ? 2 : 0) |
                     (strchr(text, 'z') ? 4 : 0));
}

// The C API would accept all zeros, and let the shape decide.
static nd_vec3 check_inertia(lua_State *L, int index, const char *name) {
    nd_vec3 moments = script_narrow(script_check_vec3(L, index, name));
    if (moments.x == 0 && moments.y == 0 && moments.z == 0) {
        script_fail(L, "%s must be above 0 on each axis, or nil to let the shape decide", name);
    }
    return moments;
}

// The enum value that `options[0]` names. For an optional property, 0 means "not set".
static unsigned first_option(const nd_body_property *property) {
    return property->optional ? 1 : 0;
}

void script_read_body_setting(lua_State *L, int index, const script_world *world,
                              const nd_body_property *property, nd_body_settings *settings) {
    const char *name = property->name;
    void *field = nd_property_field(settings, property);
    bool is_unset = property->optional && lua_isnil(L, index);
    if (property->kind == ND_PROPERTY_CENTER_OF_MASS) {
        settings->custom_center = !is_unset;
    }
    if (is_unset) {
        memset(field, 0, property->size);
        return;
    }
    switch (property->kind) {
    case ND_PROPERTY_NUMBER:
        *(float *)field = script_check_float(L, index, name);
        break;
    case ND_PROPERTY_MASS:
        *(float *)field = script_check_float(L, index, name);
        if (*(float *)field <= 0) { // The C API would accept 0, and use the density.
            script_fail(L, "%s must be above 0, got %g", name, lua_tonumber(L, index));
        }
        break;
    case ND_PROPERTY_DENSITY:
        *(float *)field = script_check_float(L, index, name);
        settings->mass = 0; // The density counts only while the mass is 0.
        break;
    case ND_PROPERTY_FLAG:
        *(bool *)field = script_check_boolean(L, index, name);
        break;
    case ND_PROPERTY_INVERTED_FLAG:
        *(bool *)field = !script_check_boolean(L, index, name);
        break;
    case ND_PROPERTY_OPTION:
        *(unsigned *)field = first_option(property) +
                             (unsigned)script_check_option(L, index, name, property->options);
        break;
    case ND_PROPERTY_AXES:
        *(uint8_t *)field = check_axes(L, index, name);
        break;
    case ND_PROPERTY_COLOR:
        script_read_color(L, index, name, field, &settings->transparency);
        break;
    case ND_PROPERTY_ALPHA:
        *(float *)field = 1 - script_check_float(L, index, name);
        break;
    case ND_PROPERTY_SHAPE:
        *(nd_shape **)field = script_check_shape(L, index, name);
        break;
    case ND_PROPERTY_LAYER:
        *(int *)field = script_check_layer(L, index, name, world->world);
        break;
    case ND_PROPERTY_PLANET:
        *(nd_planet *)field = script_check_planet(L, index, world);
        break;
    case ND_PROPERTY_CENTER_OF_MASS:
        *(nd_vec3 *)field = script_narrow(script_check_vec3(L, index, name));
        break;
    case ND_PROPERTY_INERTIA:
        *(nd_vec3 *)field = check_inertia(L, index, name);
        break;
    case ND_PROPERTY_ROTATION:
        *(nd_quat *)field = script_check_quat(L, index, name);
        break;
    case ND_PROPERTY_SURFACE:
        *(nd_surface **)field = script_check_surface(L, index, name);
        break;
    }
}

// A body that was given a mass has the density that this mass implies.
static float effective_density(const nd_body_settings *settings) {
    float volume = nd_shape_describe(settings->shape).volume;
    return settings->mass > 0 && volume > 0 ? settings->mass / volume : settings->density;
}

// Returns the mass properties of the body at stack position 1.
static nd_mass_properties mass_properties(lua_State *L) {
    const script_body *body = lua_touserdata(L, 1);
    nd_mass_properties properties;
    nd_error error;
    script_check_ok(
        L, nd_body_get_mass_properties(body->owner->world, body->handle, &properties, &error),
        &error);
    return properties;
}

static void push_option(lua_State *L, const nd_body_property *property, unsigned value) {
    if (value < first_option(property)) {
        lua_pushnil(L);
    } else {
        lua_pushstring(L, property->options[value - first_option(property)]);
    }
}

void script_push_body_setting(lua_State *L, const nd_body_property *property,
                              const nd_body_settings *settings) {
    static const char *const axis_names[] = {"", "x", "y", "xy", "z", "xz", "yz", "xyz"};
    const void *field = nd_property_field(settings, property);
    switch (property->kind) {
    case ND_PROPERTY_NUMBER:
    case ND_PROPERTY_MASS:
        lua_pushnumber(L, script_float_as_decimal(*(const float *)field));
        break;
    case ND_PROPERTY_DENSITY:
        lua_pushnumber(L, script_float_as_decimal(effective_density(settings)));
        break;
    case ND_PROPERTY_FLAG:
        lua_pushboolean(L, *(const bool *)field);
        break;
    case ND_PROPERTY_INVERTED_FLAG:
        lua_pushboolean(L, !*(const bool *)field);
        break;
    case ND_PROPERTY_OPTION:
        push_option(L, property, *(const unsigned *)field);
        break;
    case ND_PROPERTY_AXES:
        lua_pushstring(L, axis_names[*(const uint8_t *)field]);
        break;
    case ND_PROPERTY_COLOR: {
        const nd_color *color = field;
        script_push_vec3(L,
                         script_vec3_as_decimal((nd_vec3){color->red, color->green, color->blue}));
        break;
    }
    case ND_PROPERTY_ALPHA:
        lua_pushnumber(L, round((1.0 - *(const float *)field) * ALPHA_STEPS) / ALPHA_STEPS);
        break;
    case ND_PROPERTY_SHAPE: {
        nd_shape *shape = *(nd_shape *const *)field;
        if (shape) {
            script_push_shape(L, shape);
        } else {
            lua_pushnil(L);
        }
        break;
    }
    case ND_PROPERTY_LAYER: {
        const script_body *body = lua_touserdata(L, 1);
        lua_pushstring(L, nd_world_layer_name(body->owner->world, *(const int *)field));
        break;
    }
    case ND_PROPERTY_PLANET:
        lua_getiuservalue(L, 1, OBJECT_WORLD);
        script_push_component(L, lua_gettop(L), ((const nd_planet *)field)->generation);
        break;
    case ND_PROPERTY_CENTER_OF_MASS:
        script_push_vec3(L, script_vec3_as_decimal(mass_properties(L).center));
        break;
    case ND_PROPERTY_INERTIA:
        script_push_vec3(L, script_vec3_as_decimal(mass_properties(L).inertia));
        break;
    case ND_PROPERTY_ROTATION:
        script_push_quat(L, mass_properties(L).inertia_rotation);
        break;
    case ND_PROPERTY_SURFACE: {
        const nd_world *world = ((const script_body *)lua_touserdata(L, 1))->owner->world;
        const nd_surface *surface = *(nd_surface *const *)field;
        script_push_surface(L, surface && !nd_world_get_surface(world, surface).disabled ? surface
                                                                                         : NULL);
        break;
    }
    }
}
