// Defines the quat type and its constructors. Sines, cosines and arctangents are the simulation's
// own, which give the same bits on every system.
#include "quat.h"

#include "arguments.h"
#include "functions.h"
#include "registration.h"

#include <math.h>
#include <stdio.h>

// A quat's userdata. `v` is the vector part: x, y and z.
typedef struct quat {
    nd_point v;
    double w;
} quat;

// In quat.look, two unit vectors count as parallel if their cross product's squared length is below
// this. That is an angle of 1e-9 radians, below which the product's direction is mostly rounding.
#define PARALLEL_SINE_SQUARED 1e-18
// In quat.between, two unit vectors count as opposite if 1 plus their dot product is at most this.
// That is within about 1e-6 radians, where the sum has lost most of its digits.
#define OPPOSITE_TOLERANCE 1e-12
// In slerp, two rotations count as equal if the sine of half the angle between them is below this.
// The axis between them is then mostly rounding.
#define SAME_ROTATION_SINE 1e-12
// A unit quaternion in floats has a squared length within this of 1: some tens of roundings.
#define FLOAT_UNIT_TOLERANCE 1e-5

static const nd_point zero = {0, 0, 0};

static double quat_dot(quat a, quat b) {
    return script_dot(a.v, b.v) + a.w * b.w;
}
static quat scaled(quat q, double by) {
    return (quat){script_add_scaled(zero, q.v, by), q.w * by};
}
static quat inverse_of(quat q) {
    return (quat){script_add_scaled(zero, q.v, -1), q.w};
}

static quat product(quat a, quat b) {
    return (quat){script_add_scaled(script_add_scaled(script_cross(a.v, b.v), b.v, a.w), a.v, b.w),
                  a.w * b.w - script_dot(a.v, b.v)};
}

// Computes v + 2 (q.v x (q.v x v) + q.w (q.v x v)) / |q|^2. The division makes the result right for
// a quaternion that came from floats, whose length is not exactly 1.
static nd_point rotate(quat q, nd_point v) {
    nd_point crossed = script_cross(q.v, v);
    return script_add_scaled(v, script_add_scaled(script_cross(q.v, crossed), crossed, q.w),
                             2 / quat_dot(q, q));
}

// `axis` must have length 1.
static quat from_axis_angle(nd_point axis, double angle) {
    double sine, cosine;
    nd_sin_cos(angle / 2, &sine, &cosine);
    return (quat){script_add_scaled(zero, axis, sine), cosine};
}

static quat widen(nd_quat q) {
    return (quat){{q.x, q.y, q.z}, q.w};
}

nd_point script_rotate(nd_quat rotation, nd_point v, bool inverse) {
    return rotate(inverse ? inverse_of(widen(rotation)) : widen(rotation), v);
}

static nd_quat narrow(quat q) {
    return (nd_quat){(float)q.v.x, (float)q.v.y, (float)q.v.z, (float)q.w};
}

nd_pose script_pose_to_world(nd_pose frame, nd_pose local) {
    quat rotation = widen(frame.rotation);
    return (nd_pose){script_add_scaled(frame.position, rotate(rotation, local.position), 1),
                     narrow(product(rotation, widen(local.rotation)))};
}

nd_pose script_pose_to_local(nd_pose frame, nd_pose pose) {
    quat inverse = inverse_of(widen(frame.rotation));
    return (nd_pose){rotate(inverse, script_add_scaled(pose.position, frame.position, -1)),
                     narrow(product(inverse, widen(pose.rotation)))};
}

// Pushes `q` scaled to length 1, and returns 1. Raises if its length is too small or too large to
// scale.
static int return_normalized(lua_State *L, quat q) {
    double squared = quat_dot(q, q);
    if (!(squared > 1e-300 && squared < 1e300)) {
        script_fail(L, "(%g, %g, %g, %g) is not a rotation", q.v.x, q.v.y, q.v.z, q.w);
    }
    *(quat *)script_new_object(L, SCRIPT_QUAT, sizeof q, 0) = scaled(q, 1 / sqrt(squared));
    return 1;
}

// The value is not normalised, so a rotation that is read from one body and set on another keeps
// its bits.
void script_push_quat(lua_State *L, nd_quat value) {
    *(quat *)script_new_object(L, SCRIPT_QUAT, sizeof(quat), 0) = widen(value);
}

static quat check_quat(lua_State *L, int index, const char *name) {
    const quat *q = script_to_object(L, index, SCRIPT_QUAT);
    if (!q) {
        script_fail_type(L, index, name, "a quat, such as nadir.quat.axis_angle(axis, angle)");
    }
    return *q;
}

nd_quat script_check_quat(lua_State *L, int index, const char *name) {
    return narrow(check_quat(L, index, name));
}

static quat self(lua_State *L) {
    return *(quat *)script_check_self(L, SCRIPT_QUAT);
}

static int quat_new(lua_State *L) {
    script_limit_arguments(L, 4);
    nd_point v = script_check_xyz(L, 1, "each component");
    return return_normalized(L, (quat){v, script_check_number(L, 4, "each component")});
}

static int quat_axis_angle(lua_State *L) {
    script_limit_arguments(L, 2);
    nd_point axis = script_normalize(L, script_check_vec3(L, 1, "axis"), "axis");
    return return_normalized(L, from_axis_angle(axis, script_check_number(L, 2, "angle")));
}

// Converts the rotation matrix with these columns to a quaternion, which is not normalised. This is
// Shepperd's method, which works from a large component to avoid cancellation.
static quat from_axes(nd_point x, nd_point y, nd_point z) {
    double trace = x.x + y.y + z.z;
    if (trace > 0) {
        return (quat){{y.z - z.y, z.x - x.z, x.y - y.x}, 1 + trace};
    }
    if (x.x >= y.y && x.x >= z.z) {
        return (quat){{1 + 2 * x.x - trace, x.y + y.x, z.x + x.z}, y.z - z.y};
    }
    if (y.y >= z.z) {
        return (quat){{x.y + y.x, 1 + 2 * y.y - trace, y.z + z.y}, z.x - x.z};
    }
    return (quat){{z.x + x.z, y.z + z.y, 1 + 2 * z.z - trace}, x.y - y.x};
}

static int quat_look(lua_State *L) {
    script_limit_arguments(L, 2);
    nd_point forward = script_normalize(L, script_check_vec3(L, 1, "forward"), "forward");
    nd_point up = lua_isnoneornil(L, 2) ? (nd_point){0, 1, 0}
                                        : script_normalize(L, script_check_vec3(L, 2, "up"), "up");
    nd_point right = script_cross(forward, up);
    if (script_dot(right, right) < PARALLEL_SINE_SQUARED) {
        // `forward` is parallel to `up`, so the roll is arbitrary. Use an axis that is not
        // parallel.
        right = script_cross(forward,
                             fabs(forward.z) < 0.9 ? (nd_point){0, 0, -1} : (nd_point){0, 1, 0});
    }
    right = script_normalize(L, right, "right");
    return return_normalized(
        L, from_axes(right, script_cross(right, forward), script_add_scaled(zero, forward, -1)));
}

static int quat_between(lua_State *L) {
    script_limit_arguments(L, 2);
    nd_point from = script_normalize(L, script_check_vec3(L, 1, "from"), "from"),
             to = script_normalize(L, script_check_vec3(L, 2, "to"), "to");
    double w = 1 + script_dot(from, to);
    if (w > OPPOSITE_TOLERANCE) {
        // Normalised, (from x to, 1 + from . to) has half the angle, as a quaternion must.
        return return_normalized(L, (quat){script_cross(from, to), w});
    }
    // Opposite directions take a half turn, about any axis that is perpendicular to them.
    nd_point other = fabs(from.x) < 0.9 ? (nd_point){1, 0, 0} : (nd_point){0, 1, 0};
    return return_normalized(L, (quat){script_cross(from, other), 0});
}

static int quat_inverse(lua_State *L) {
    return return_normalized(L, inverse_of(self(L)));
}

static int quat_slerp(lua_State *L) {
    quat from = self(L),
         difference = product(check_quat(L, 2, "the other rotation"), inverse_of(from));
    double fraction = script_check_number(L, 3, "the fraction"),
           sine = sqrt(script_dot(difference.v, difference.v));
    if (sine < SAME_ROTATION_SINE) {
        return return_normalized(L, from);
    }
    // q and -q are the same rotation. The sign picks the one that takes the shorter way round.
    nd_point axis = script_add_scaled(zero, difference.v, (difference.w < 0 ? -1 : 1) / sine);
    return return_normalized(
        L, product(from_axis_angle(axis, 2 * nd_atan2(sine, fabs(difference.w)) * fraction), from));
}

static int quat_unpack(lua_State *L) {
    quat q = self(L);
    script_push_xyz(L, q.v);
    lua_pushnumber(L, q.w);
    return 4;
}

static int quat_multiply(lua_State *L) {
    quat left = check_quat(L, 1, "the left side");
    const quat *right = script_to_object(L, 2, SCRIPT_QUAT);
    if (right) {
        return return_normalized(L, product(left, *right));
    }
    script_push_vec3(L, rotate(left, script_check_vec3(L, 2, "the right side")));
    return 1;
}

static int quat_equal(lua_State *L) {
    const quat *a = script_to_object(L, 1, SCRIPT_QUAT), *b = script_to_object(L, 2, SCRIPT_QUAT);
    lua_pushboolean(L, a && b && a->v.x == b->v.x && a->v.y == b->v.y && a->v.z == b->v.z &&
                           a->w == b->w);
    return 1;
}

static int quat_tostring(lua_State *L) {
    quat q = self(L);
    char text[128];
    // Adding 0.0 turns -0 into 0.
    snprintf(text, sizeof text, "quat(%.9g, %.9g, %.9g, %.9g)", q.v.x + 0.0, q.v.y + 0.0,
             q.v.z + 0.0, q.w + 0.0);
    lua_pushstring(L, text);
    return 1;
}

static void get_component(lua_State *L, int which) {
    quat q = self(L);
    lua_pushnumber(L, (double[]){q.v.x, q.v.y, q.v.z, q.w}[which]);
}

static void fail_immutable(lua_State *L, int which) {
    script_fail(L,
                "a quat is immutable, so '%c' cannot be set: make a new one and assign that "
                "instead, as in body.rotation = nadir.quat.axis_angle(axis, angle)",
                "xyzw"[which]);
}

void script_open_quat(lua_State *L) {
    static const luaL_Reg methods[] = {
        {"inverse", quat_inverse}, {"slerp", quat_slerp}, {"unpack", quat_unpack}, {0}};
    static const luaL_Reg metamethods[] = {
        {"__mul", quat_multiply}, {"__eq", quat_equal}, {"__tostring", quat_tostring}, {0}};
    static const script_property properties[] = {
        {"x", get_component, fail_immutable, 0},
        {"y", get_component, fail_immutable, 1},
        {"z", get_component, fail_immutable, 2},
        {"w", get_component, fail_immutable, 3},
        {0},
    };
    script_define_class(L, SCRIPT_QUAT,
                        &(script_class){"quat", methods, metamethods, .properties = properties});
    lua_newtable(L);
    script_set_functions(L, (luaL_Reg[]){{"new", quat_new},
                                         {"axis_angle", quat_axis_angle},
                                         {"look", quat_look},
                                         {"between", quat_between},
                                         {0}});
    script_push_quat(L, (nd_quat){0, 0, 0, 1});
    lua_setfield(L, -2, "identity");
    lua_setfield(L, -2, "quat");
}

// Takes x, y, z and w. Unlike quat.new it does not normalise, so it gives back the very quat that
// script_push_quat made of those floats.
static int native_float_quat(lua_State *L) {
    nd_vec3 v = script_narrow(script_check_xyz(L, 1, "each component"));
    nd_quat q = {v.x, v.y, v.z, script_check_float(L, 4, "each component")};
    if (fabs(quat_dot(widen(q), widen(q)) - 1) > FLOAT_UNIT_TOLERANCE) {
        script_fail(L, "the length must be 1");
    }
    script_push_quat(L, q);
    return 1;
}

void script_open_native_quat(lua_State *L) {
    script_set_native_function(L, "float_quat", "quat", native_float_quat);
}
