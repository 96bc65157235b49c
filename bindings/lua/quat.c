// The quat type. Its trigonometry is the simulation's, so it gives the same bits everywhere.
#include "quat.h"

#include "arguments.h"
#include "functions.h"
#include "registration.h"

#include <math.h>
#include <stdio.h>

typedef struct quat {
    nd_point v;
    double w;
} quat;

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

static nd_point rotate(quat q, nd_point v) {
    nd_point across = script_cross(q.v, v);
    return script_add_scaled(v, script_add_scaled(script_cross(q.v, across), across, q.w),
                             2 / quat_dot(q, q));
}

static quat about(nd_point axis, double angle) {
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
    quat turn = widen(frame.rotation);
    return (nd_pose){script_add_scaled(frame.position, rotate(turn, local.position), 1),
                     narrow(product(turn, widen(local.rotation)))};
}

nd_pose script_pose_to_local(nd_pose frame, nd_pose pose) {
    quat back = inverse_of(widen(frame.rotation));
    return (nd_pose){rotate(back, script_add_scaled(pose.position, frame.position, -1)),
                     narrow(product(back, widen(pose.rotation)))};
}

static int give(lua_State *L, quat q) {
    double squared = quat_dot(q, q);
    if (!(squared > 1e-300 && squared < 1e300)) {
        script_fail(L, "(%g, %g, %g, %g) is not a rotation", q.v.x, q.v.y, q.v.z, q.w);
    }
    *(quat *)script_new_object(L, SCRIPT_QUAT, sizeof q, 0) = scaled(q, 1 / sqrt(squared));
    return 1;
}

// Left as it is, so that a rotation read from one body and set on another is the very same.
void script_push_quat(lua_State *L, nd_quat value) {
    *(quat *)script_new_object(L, SCRIPT_QUAT, sizeof(quat), 0) = widen(value);
}

static quat check(lua_State *L, int index, const char *name) {
    const quat *q = script_to_object(L, index, SCRIPT_QUAT);
    if (!q) {
        script_fail_type(L, index, name, "a quat, such as nadir.quat.axis_angle(axis, angle)");
    }
    return *q;
}

nd_quat script_check_quat(lua_State *L, int index, const char *name) {
    return narrow(check(L, index, name));
}

static quat self(lua_State *L) {
    return *(quat *)script_check_self(L, SCRIPT_QUAT);
}

static int quat_new(lua_State *L) {
    script_limit_arguments(L, 4);
    nd_point v = script_check_xyz(L, 1, "each component");
    return give(L, (quat){v, script_check_number(L, 4, "each component")});
}

static int quat_axis_angle(lua_State *L) {
    script_limit_arguments(L, 2);
    nd_point axis = script_normalize(L, script_check_vec3(L, 1, "axis"), "axis");
    return give(L, about(axis, script_check_number(L, 2, "angle")));
}

// The quaternion of the matrix with these columns, from its largest component (Shepperd's method).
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
    if (script_dot(right, right) < 1e-18) {
        // Looking straight up or down, any roll is as good as another.
        right = script_cross(forward,
                             fabs(forward.z) < 0.9 ? (nd_point){0, 0, -1} : (nd_point){0, 1, 0});
    }
    right = script_normalize(L, right, "right");
    return give(
        L, from_axes(right, script_cross(right, forward), script_add_scaled(zero, forward, -1)));
}

static int quat_between(lua_State *L) {
    script_limit_arguments(L, 2);
    nd_point from = script_normalize(L, script_check_vec3(L, 1, "from"), "from"),
             to = script_normalize(L, script_check_vec3(L, 2, "to"), "to");
    double w = 1 + script_dot(from, to);
    // Between opposite directions, any axis across them is as good as another.
    nd_point other = w > 1e-12            ? to
                     : fabs(from.x) < 0.9 ? (nd_point){1, 0, 0}
                                          : (nd_point){0, 1, 0};
    return give(L, (quat){script_cross(from, other), w > 1e-12 ? w : 0});
}

static int quat_inverse(lua_State *L) {
    return give(L, inverse_of(self(L)));
}

static int quat_slerp(lua_State *L) {
    quat from = self(L), turn = product(check(L, 2, "the other rotation"), inverse_of(from));
    double fraction = script_check_number(L, 3, "the fraction"),
           sine = sqrt(script_dot(turn.v, turn.v));
    if (sine < 1e-12) {
        return give(L, from);
    }
    nd_point axis = script_add_scaled(zero, turn.v, (turn.w < 0 ? -1 : 1) / sine);
    return give(L, product(about(axis, 2 * nd_atan2(sine, fabs(turn.w)) * fraction), from));
}

static int quat_unpack(lua_State *L) {
    quat q = self(L);
    script_push_xyz(L, q.v);
    lua_pushnumber(L, q.w);
    return 4;
}

static int quat_multiply(lua_State *L) {
    quat left = check(L, 1, "the left side");
    const quat *right = script_to_object(L, 2, SCRIPT_QUAT);
    if (right) {
        return give(L, product(left, *right));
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
    snprintf(text, sizeof text, "quat(%.9g, %.9g, %.9g, %.9g)", q.v.x + 0.0, q.v.y + 0.0,
             q.v.z + 0.0, q.w + 0.0);
    lua_pushstring(L, text);
    return 1;
}

static void get_component(lua_State *L, int which) {
    quat q = self(L);
    lua_pushnumber(L, (double[]){q.v.x, q.v.y, q.v.z, q.w}[which]);
}

static void refuse_component(lua_State *L, int which) {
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
        {"x", get_component, refuse_component, 0},
        {"y", get_component, refuse_component, 1},
        {"z", get_component, refuse_component, 2},
        {"w", get_component, refuse_component, 3},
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
