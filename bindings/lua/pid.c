// Defines the type of a PID controller, and `nadir.pid`. Its userdata is an nd_pid.
#include "arguments.h"
#include "functions.h"
#include "object.h"
#include "registration.h"

#include <math.h>

// The tags of the properties. Those up to MAX are also the fields that `nadir.pid` takes.
enum {
    GAIN_P,
    GAIN_I,
    GAIN_D,
    MIN,
    MAX,
    INTEGRAL
};

static const char *const field_names[] = {"p", "i", "d", "min", "max", NULL};

static double *number_field(nd_pid *pid, int which) {
    return (double *[]){&pid->p, &pid->i, &pid->d, &pid->min, &pid->max, &pid->integral}[which];
}

// Reads the value at stack position `index` into a gain or a limit. A limit of nil means no limit.
static void read_number(lua_State *L, int index, int which, nd_pid *pid) {
    bool is_unlimited = which >= MIN && lua_isnil(L, index);
    nd_pid changed = *pid;
    *number_field(&changed, which) = is_unlimited
                                         ? (which == MIN ? -HUGE_VAL : HUGE_VAL)
                                         : script_check_number(L, index, field_names[which]);
    if (changed.min > changed.max) {
        script_fail(L, "min (%g) must not be above max (%g)", changed.min, changed.max);
    }
    *pid = changed;
}

static int pid_new(lua_State *L) {
    script_limit_arguments(L, 1);
    script_check_fields(L, 1, field_names);
    nd_pid pid = {.min = -HUGE_VAL, .max = HUGE_VAL};
    for (int which = GAIN_P; which <= MAX; which++) {
        if (script_get_field(L, 1, field_names[which])) {
            read_number(L, -1, which, &pid);
        }
    }
    *(nd_pid *)script_new_object(L, SCRIPT_PID, sizeof pid, 0) = pid;
    return 1;
}

static int pid_update(lua_State *L) {
    // The update is made on a copy, so that an error leaves the controller as it was.
    nd_pid *pid = script_check_self(L, SCRIPT_PID), updated = *pid;
    script_limit_arguments(L, 4);
    double target = script_check_number(L, 2, "target"), value = script_check_number(L, 3, "value"),
           dt = script_check_number(L, 4, "dt");
    if (dt <= 0) {
        script_fail(L, "dt must be above 0, got %g", dt);
    }
    double output = nd_pid_update(&updated, target, value, dt);
    if (!isfinite(output) || !isfinite(updated.integral)) {
        script_fail(L, "the output is too large for a number");
    }
    *pid = updated;
    lua_pushnumber(L, output);
    return 1;
}

static int pid_reset(lua_State *L) {
    nd_pid *pid = script_check_self(L, SCRIPT_PID);
    *pid = (nd_pid){pid->p, pid->i, pid->d, .min = pid->min, .max = pid->max};
    return 0;
}

static void get_number(lua_State *L, int which) {
    double number = *number_field(script_check_self(L, SCRIPT_PID), which);
    if (isinf(number)) {
        lua_pushnil(L);
    } else {
        lua_pushnumber(L, number);
    }
}

static void set_number(lua_State *L, int which) {
    read_number(L, 3, which, script_check_self(L, SCRIPT_PID));
}

void script_open_pid(lua_State *L) {
    static const script_property properties[] = {
        {"p", get_number, set_number, GAIN_P},
        {"i", get_number, set_number, GAIN_I},
        {"d", get_number, set_number, GAIN_D},
        {"min", get_number, set_number, MIN},
        {"max", get_number, set_number, MAX},
        {"integral", get_number, NULL, INTEGRAL},
        {0},
    };
    static const luaL_Reg methods[] = {{"update", pid_update}, {"reset", pid_reset}, {0}};
    script_define_class(L, SCRIPT_PID, &(script_class){"pid", methods, .properties = properties});
    script_set_functions(L, (luaL_Reg[]){{"pid", pid_new}, {0}});
}
