// Implements `nadir.metrics`, and the proxy that `character.metrics` returns.
#include "metrics.h"

#include "arguments.h"
#include "character_handle.h"
#include "decimal.h"
#include "functions.h"
#include "name_suggestions.h"
#include "registration.h"

#include <math.h>
#include <string.h>

static void list_names(const char *names[ND_METRIC_COUNT + 1]) {
    for (int i = 0; i < ND_METRIC_COUNT; i++) {
        names[i] = nd_metric_table[i].name;
    }
    names[ND_METRIC_COUNT] = NULL;
}

// Returns the character of the proxy at stack position `proxy`. The proxy's only user value holds
// it.
static const script_body *character_of(lua_State *L, int proxy) {
    lua_getiuservalue(L, proxy, 1);
    const script_body *character = script_check_character(L, lua_gettop(L));
    lua_pop(L, 1);
    return character;
}

static bool is_given(lua_State *L, int table, const char *name) {
    bool given = lua_getfield(L, table, name) != LUA_TNIL;
    lua_pop(L, 1);
    return given;
}

void script_read_metrics(lua_State *L, int index, nd_metrics *metrics) {
    index = lua_absindex(L, index);
    if (script_to_object(L, index, SCRIPT_METRICS)) {
        *metrics = script_get_character_settings(L, character_of(L, index)).metrics;
        return;
    }
    if (!lua_istable(L, index)) {
        script_fail_type(L, index, "metrics", "a table");
    }
    const char *names[ND_METRIC_COUNT + 1];
    list_names(names);
    script_check_fields(L, index, names);
    for (int i = 0; i < ND_METRIC_COUNT; i++) {
        if (script_get_field(L, index, names[i])) {
            *nd_metric_in(metrics, i) = script_check_float(L, -1, names[i]);
            lua_pop(L, 1);
        }
    }
    // If the table changes the character's size but leaves out the crouch height or the step
    // height, limit those to what the new size allows.
    if (!is_given(L, index, "crouch_height")) {
        metrics->crouch_height =
            fmaxf(fminf(metrics->crouch_height, metrics->height), 2 * metrics->radius);
    }
    if (!is_given(L, index, "step_height") && is_given(L, index, "height")) {
        metrics->step_height = fminf(metrics->step_height, metrics->height / 2);
    }
}

// Pushes the metrics as a plain table.
static void push_table(lua_State *L, nd_metrics metrics) {
    lua_createtable(L, 0, ND_METRIC_COUNT);
    for (int i = 0; i < ND_METRIC_COUNT; i++) {
        lua_pushnumber(L, script_float_as_decimal(*nd_metric_in(&metrics, i)));
        lua_setfield(L, -2, nd_metric_table[i].name);
    }
}

void script_push_metrics(lua_State *L, int index) {
    index = lua_absindex(L, index);
    script_new_object(L, SCRIPT_METRICS, 0, 1);
    lua_pushvalue(L, index);
    lua_setiuservalue(L, -2, 1);
}

static int metrics_get(lua_State *L) {
    script_check_self(L, SCRIPT_METRICS);
    nd_metrics metrics = script_get_character_settings(L, character_of(L, 1)).metrics;
    const char *names[ND_METRIC_COUNT + 1],
        *name = lua_type(L, 2) == LUA_TSTRING ? lua_tostring(L, 2) : "";
    list_names(names);
    for (int i = 0; i < ND_METRIC_COUNT; i++) {
        if (strcmp(name, names[i]) == 0) {
            lua_pushnumber(L, script_float_as_decimal(*nd_metric_in(&metrics, i)));
            return 1;
        }
    }
    script_fail_unknown_name(L, "field", 2, names);
}

static int metrics_set(lua_State *L) {
    script_check_self(L, SCRIPT_METRICS);
    script_require_writable(L);
    script_check_number(L, 3, script_check_string(L, 2, "the name of a metric"));
    // Treat the assignment as the table { [name] = value }.
    lua_newtable(L);
    lua_insert(L, 2);
    lua_rawset(L, 2);
    const script_body *character = character_of(L, 1);
    nd_character_settings settings = script_get_character_settings(L, character);
    script_read_metrics(L, 2, &settings.metrics);
    script_set_character_settings(L, character, &settings);
    return 0;
}

static int metrics_pairs(lua_State *L) {
    script_check_self(L, SCRIPT_METRICS);
    lua_getglobal(L, "next");
    push_table(L, script_get_character_settings(L, character_of(L, 1)).metrics);
    return 2;
}

static int metrics_new(lua_State *L) {
    script_limit_arguments(L, 1);
    nd_metrics metrics = nd_metrics_defaults();
    if (!lua_isnoneornil(L, 1)) {
        script_read_metrics(L, 1, &metrics);
    }
    nd_error error;
    script_check_ok(L, nd_metrics_check(&metrics, &error), &error);
    push_table(L, metrics);
    return 1;
}

void script_open_metrics(lua_State *L) {
    static const luaL_Reg metamethods[] = {
        {"__index", metrics_get}, {"__newindex", metrics_set}, {"__pairs", metrics_pairs}, {0}};
    script_define_class(L, SCRIPT_METRICS, &(script_class){"metrics", .metamethods = metamethods});
    script_set_functions(L, (luaL_Reg[]){{"metrics", metrics_new}, {0}});
}
