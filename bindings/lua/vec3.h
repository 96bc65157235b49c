// The vec3 type: an immutable vector of three finite doubles. In C its value is an nd_point, since
// an nd_vec3 holds floats. `name` is what an error message calls a value.
#ifndef SCRIPT_VEC3_H
#define SCRIPT_VEC3_H

#include "object.h"

#define SCRIPT_PI 3.14159265358979323846

// Pushes a new vec3. Raises if a component is not finite.
void script_push_vec3(lua_State *L, nd_point value);

// Reads a vec3, or a table of three numbers, at stack position `index`.
nd_point script_check_vec3(lua_State *L, int index, const char *name);

// Reads a vector from three numbers on the stack, of which the first is at `index`.
nd_point script_check_xyz(lua_State *L, int index, const char *name);

// Pushes a vector as three numbers, and returns 3.
int script_push_xyz(lua_State *L, nd_point value);

// Returns the vector scaled to length 1. Raises if it is zero.
nd_point script_normalize(lua_State *L, nd_point value, const char *name);

// Converts a vector from floats to doubles.
static inline nd_point script_widen(nd_vec3 v) {
    return (nd_point){v.x, v.y, v.z};
}

// Converts a vector from doubles to floats.
static inline nd_vec3 script_narrow(nd_point p) {
    return (nd_vec3){(float)p.x, (float)p.y, (float)p.z};
}

// Returns a + b * scale. A `scale` of 1 adds, and -1 subtracts.
static inline nd_point script_add_scaled(nd_point a, nd_point b, double scale) {
    return (nd_point){a.x + b.x * scale, a.y + b.y * scale, a.z + b.z * scale};
}

static inline double script_dot(nd_point a, nd_point b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline nd_point script_cross(nd_point a, nd_point b) {
    return (nd_point){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

#endif
