// Defines the vec3 type, with its methods and operators.
#include "vec3.h"

#include "arguments.h"
#include "functions.h"
#include "registration.h"

#include <math.h>
#include <stdio.h>

void script_push_vec3(lua_State *L, nd_point value) {
    if (!isfinite(value.x) || !isfinite(value.y) || !isfinite(value.z)) {
        script_fail(L, "the result is not finite: (%g, %g, %g)", value.x, value.y, value.z);
    }
    *(nd_point *)script_new_object(L, SCRIPT_VEC3, sizeof value, 0) = value;
}

nd_point script_check_vec3(lua_State *L, int index, const char *name) {
    const nd_point *vector = script_to_object(L, index, SCRIPT_VEC3);
    if (vector) {
        return *vector;
    }
    if (!lua_istable(L, index)) {
        script_fail_type(L, index, name, "a vec3 or {x, y, z}");
    }
    double components[3];
    script_check_tuple(L, index, name, "xyz", 3, components);
    return (nd_point){components[0], components[1], components[2]};
}

nd_point script_check_xyz(lua_State *L, int index, const char *name) {
    nd_point value;
    value.x = script_check_number(L, index, name);
    value.y = script_check_number(L, index + 1, name);
    value.z = script_check_number(L, index + 2, name);
    return value;
}

int script_push_xyz(lua_State *L, nd_point value) {
    lua_pushnumber(L, value.x);
    lua_pushnumber(L, value.y);
    lua_pushnumber(L, value.z);
    return 3;
}

static nd_point divided(nd_point v, double by) {
    return (nd_point){v.x / by, v.y / by, v.z / by};
}
static double max_abs_component(nd_point v) {
    return fmax(fabs(v.x), fmax(fabs(v.y), fabs(v.z)));
}

// Returns the length. If the squared length would overflow or underflow, the vector is scaled
// first.
static double length_of(nd_point v) {
    double squared = script_dot(v, v);
    if ((squared > 1e-300 && squared < 1e300) || max_abs_component(v) == 0) {
        return sqrt(squared);
    }
    nd_point scaled = divided(v, max_abs_component(v));
    return max_abs_component(v) * sqrt(script_dot(scaled, scaled));
}

nd_point script_normalize(lua_State *L, nd_point value, const char *name) {
    double length = length_of(value);
    if (length == 0) {
        script_fail(L, "%s is zero, so it has no direction", name);
    }
    return divided(value, length);
}

static nd_point self(lua_State *L) {
    return *(const nd_point *)script_check_self(L, SCRIPT_VEC3);
}

static int return_vec3(lua_State *L, nd_point value) {
    script_push_vec3(L, value);
    return 1;
}

static int return_number(lua_State *L, double value) {
    if (!isfinite(value)) {
        script_fail(L, "the result is not finite");
    }
    lua_pushnumber(L, value);
    return 1;
}

static int vec3_new(lua_State *L) {
    script_limit_arguments(L, 3);
    if (lua_gettop(L) == 1 && lua_type(L, 1) != LUA_TNUMBER) {
        return return_vec3(L, script_check_vec3(L, 1, "a single argument"));
    }
    nd_point value;
    value.x = script_check_number(L, 1, "x");
    value.y = script_check_number(L, 2, "y");
    value.z = script_check_number(L, 3, "z");
    return return_vec3(L, value);
}

static int vec3_length(lua_State *L) {
    return return_number(L, length_of(self(L)));
}
static int vec3_unpack(lua_State *L) {
    return script_push_xyz(L, self(L));
}

static int vec3_normalized(lua_State *L) {
    nd_point v = self(L);
    if (!lua_isnoneornil(L, 2)) {
        nd_point fallback = script_check_vec3(L, 2, "the fallback");
        if (max_abs_component(v) == 0) {
            return return_vec3(L, fallback);
        }
    }
    return return_vec3(L, script_normalize(L, v, "the vector"));
}

static nd_point read_other(lua_State *L) {
    return script_check_vec3(L, 2, "the other vector");
}

static int vec3_dot(lua_State *L) {
    nd_point v = self(L);
    return return_number(L, script_dot(v, read_other(L)));
}

static int vec3_cross(lua_State *L) {
    nd_point v = self(L);
    return return_vec3(L, script_cross(v, read_other(L)));
}

static int vec3_distance(lua_State *L) {
    nd_point v = self(L);
    return return_number(L, length_of(script_add_scaled(v, read_other(L), -1)));
}

static int vec3_lerp(lua_State *L) {
    nd_point v = self(L), step = script_add_scaled(read_other(L), v, -1);
    return return_vec3(L, script_add_scaled(v, step, script_check_number(L, 3, "the fraction")));
}

// Returns the left operand plus `sign` times the right one.
static int add_operands(lua_State *L, double sign) {
    nd_point left = script_check_vec3(L, 1, "the left side");
    return return_vec3(L, script_add_scaled(left, script_check_vec3(L, 2, "the right side"), sign));
}

static int vec3_add(lua_State *L) {
    return add_operands(L, 1);
}
static int vec3_subtract(lua_State *L) {
    return add_operands(L, -1);
}
static int vec3_negate(lua_State *L) {
    return return_vec3(L, script_add_scaled((nd_point){0, 0, 0}, self(L), -1));
}

// Reads an operand of * or /: a vector, or a number that stands for all three components.
static nd_point read_factor(lua_State *L, int index, const char *name) {
    const vm_value *value = vm_value_at(L, index);
    if (!value || (value->tag & VM_TYPE_BITS) != LUA_TNUMBER) {
        return script_check_vec3(L, index, name);
    }
    double number = script_check_number(L, index, name);
    return (nd_point){number, number, number};
}

static int vec3_multiply(lua_State *L) {
    nd_point a = read_factor(L, 1, "the left side"), b = read_factor(L, 2, "the right side");
    return return_vec3(L, (nd_point){a.x * b.x, a.y * b.y, a.z * b.z});
}

static int vec3_divide(lua_State *L) {
    nd_point a = read_factor(L, 1, "the left side"), b = read_factor(L, 2, "the right side");
    if (b.x == 0 || b.y == 0 || b.z == 0) {
        script_fail(L, "division by zero");
    }
    return return_vec3(L, (nd_point){a.x / b.x, a.y / b.y, a.z / b.z});
}

static int vec3_equal(lua_State *L) {
    const nd_point *a = script_to_object(L, 1, SCRIPT_VEC3),
                   *b = script_to_object(L, 2, SCRIPT_VEC3);
    lua_pushboolean(L, a && b && a->x == b->x && a->y == b->y && a->z == b->z);
    return 1;
}

static int vec3_tostring(lua_State *L) {
    nd_point v = self(L);
    char text[96];
    // Adding 0.0 turns -0 into 0.
    snprintf(text, sizeof text, "vec3(%.9g, %.9g, %.9g)", v.x + 0.0, v.y + 0.0, v.z + 0.0);
    lua_pushstring(L, text);
    return 1;
}

static void get_component(lua_State *L, int axis) {
    nd_point v = self(L);
    lua_pushnumber(L, axis == 0 ? v.x : axis == 1 ? v.y : v.z);
}

static void fail_immutable(lua_State *L, int axis) {
    script_fail(L,
                "a vec3 is immutable, so '%c' cannot be set: make a new one and assign that "
                "instead, as in body.position = nadir.vec3(%s, %s, %s)",
                "xyz"[axis], axis == 0 ? "new_x" : "p.x", axis == 1 ? "new_y" : "p.y",
                axis == 2 ? "new_z" : "p.z");
}

void script_open_vec3(lua_State *L) {
    static const luaL_Reg methods[] = {
        {"length", vec3_length},     {"normalized", vec3_normalized},
        {"dot", vec3_dot},           {"cross", vec3_cross},
        {"distance", vec3_distance}, {"lerp", vec3_lerp},
        {"unpack", vec3_unpack},     {0},
    };
    static const luaL_Reg metamethods[] = {
        {"__add", vec3_add},           {"__sub", vec3_subtract},
        {"__mul", vec3_multiply},      {"__div", vec3_divide},
        {"__unm", vec3_negate},        {"__eq", vec3_equal},
        {"__tostring", vec3_tostring}, {0},
    };
    static const script_property properties[] = {
        {"x", get_component, fail_immutable, 0},
        {"y", get_component, fail_immutable, 1},
        {"z", get_component, fail_immutable, 2},
        {0},
    };
    script_define_class(L, SCRIPT_VEC3,
                        &(script_class){"vec3", methods, metamethods, .properties = properties});
    script_set_functions(L, (luaL_Reg[]){{"vec3", vec3_new}, {0}});
}
