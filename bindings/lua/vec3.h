// The vec3 type: three finite doubles that never change.
#ifndef SCRIPT_VEC3_H
#define SCRIPT_VEC3_H

#include "object.h"

// Sets `vec3` in the table on top of the stack.
void script_open_vec3(lua_State *L);

// Raises if a component is not finite.
void script_push_vec3(lua_State *L, nd_point value);

// Takes a vec3 or a table of three numbers.
nd_point script_check_vec3(lua_State *L, int index, const char *name);

// Three numbers in a row, from `index`.
nd_point script_check_xyz(lua_State *L, int index, const char *name);
int script_push_xyz(lua_State *L, nd_point value);

// At length 1. Raises if the vector is zero.
nd_point script_normalize(lua_State *L, nd_point value, const char *name);

// script_float_as_decimal for each component.
nd_point script_vec3_as_decimal(nd_vec3 value);

static inline nd_point script_widen(nd_vec3 v) {
    return (nd_point){v.x, v.y, v.z};
}
static inline nd_vec3 script_narrow(nd_point p) {
    return (nd_vec3){(float)p.x, (float)p.y, (float)p.z};
}

static inline nd_point script_add_scaled(nd_point a, nd_point b, double times) {
    return (nd_point){a.x + b.x * times, a.y + b.y * times, a.z + b.z * times};
}

static inline double script_dot(nd_point a, nd_point b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline nd_point script_cross(nd_point a, nd_point b) {
    return (nd_point){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

#endif
