// Defines the world type: creating a world, stepping it, and its properties.
#include "arguments.h"
#include "callbacks.h"
#include "decimal.h"
#include "events.h"
#include "functions.h"
#include "lua_memory.h"
#include "registration.h"
#include "vec3.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

// Rough sizes of what the simulation keeps for a world, and for each body with its contacts. They
// are for script_report_memory.
#define WORLD_BYTES 65536
#define BODY_BYTES 1500

// The most ticks that one call can run: a year at the highest rate. The limit keeps the count
// within an integer.
#define MAX_TICKS 32000000000

// The range of world.time_scale. A scale of 0 would stop the ticks that could raise it again.
#define MIN_TIME_SCALE 0.001
#define MAX_TIME_SCALE 1000.0

// Reads { min = ..., max = ... }. A corner that is left out takes its default, which is the
// furthest that a body can go.
static nd_region check_bounds(lua_State *L, int index) {
    if (!lua_istable(L, index)) {
        script_fail_type(L, index, "bounds", "{ min = {x, y, z}, max = {x, y, z} }");
    }
    script_check_fields(L, index, (const char *[]){"min", "max", NULL});
    nd_region bounds = nd_world_defaults().bounds;
    if (script_get_field(L, index, "min")) {
        bounds.low = script_check_vec3(L, -1, "bounds.min");
    }
    if (script_get_field(L, index, "max")) {
        bounds.high = script_check_vec3(L, -1, "bounds.max");
    }
    return bounds;
}

// Reads the table of fields at stack position 1.
static nd_world_def read_def(lua_State *L) {
    script_check_fields(L, 1,
                        (const char *[]){"gravity", "rate", "sleep", "seed", "threads", "substeps",
                                         "lost_in_space_time", "bounds", "name", NULL});
    nd_world_def def = script_context_of(L)->world_defaults;
    if (script_get_field(L, 1, "gravity")) {
        def.gravity = script_narrow(script_check_vec3(L, -1, "gravity"));
    }
    if (script_get_field(L, 1, "rate")) {
        def.rate = script_check_number(L, -1, "rate");
    }
    if (script_get_field(L, 1, "sleep")) {
        def.sleep = script_check_boolean(L, -1, "sleep");
    }
    if (script_get_field(L, 1, "threads")) {
        def.threads = (int)script_check_integer(L, -1, "threads", 1, ND_MAX_THREADS);
    }
    if (script_get_field(L, 1, "substeps")) {
        def.substeps = (int)script_check_integer(L, -1, "substeps", 1, ND_MAX_SUBSTEPS);
    }
    if (script_get_field(L, 1, "lost_in_space_time")) {
        def.lost_in_space_time = script_check_number(L, -1, "lost_in_space_time");
    }
    if (script_get_field(L, 1, "bounds")) {
        def.bounds = check_bounds(L, lua_gettop(L));
    }
    lua_settop(L, 1);
    return def;
}

static int world_new(lua_State *L) {
    script_limit_arguments(L, 1);
    script_context *context = script_context_of(L);
    if (lua_isnoneornil(L, 1)) {
        lua_settop(L, 0);
        lua_newtable(L);
    }
    nd_world_def def = read_def(L);
    bool has_seed = script_get_field(L, 1, "seed");
    lua_Integer seed = has_seed
                           ? script_check_integer(L, -1, "seed", LUA_MININTEGER, LUA_MAXINTEGER)
                           : context->seed;
    script_push_name_field(L, 1);

    script_report_memory(L, WORLD_BYTES);
    script_world *world = script_new_object(L, SCRIPT_WORLD, sizeof *world, WORLD_USER_VALUES);
    // The world counts as destroyed until the nd_world exists, in case a step below raises.
    *world = (script_world){
        .seed = seed, .serial = ++context->last_serial, .time_scale = 1, .destroyed = true};
    lua_pushvalue(L, -2);
    lua_setiuservalue(L, -2, WORLD_NAME);
    for (int which = WORLD_BODIES; which <= WORLD_FIND_CACHE; which++) {
        lua_newtable(L);
        lua_setiuservalue(L, -2, which);
    }
    nd_error error;
    world->world = nd_world_create(&def, &error);
    // nd_world_create takes bounds of all zeros to mean the default, so they are set again here.
    script_check_ok(L, world->world && nd_world_set_bounds(world->world, def.bounds, &error),
                    &error);
    world->destroyed = false;
    script_push_weak_table(L, SCRIPT_WORLDS, "k");
    lua_pushvalue(L, -2);
    lua_pushboolean(L, true);
    lua_rawset(L, -3);
    lua_pop(L, 1);
    if (has_seed && !context->read_only) {
        context->random = (uint64_t)seed;
    }
    return 1;
}

static int world_collect(lua_State *L) {
    script_world *world = script_check_self(L, SCRIPT_WORLD);
    nd_world_destroy(world->world);
    *world = (script_world){.destroyed = true};
    return 0;
}

static int world_destroy(lua_State *L) {
    script_world *world = script_check_idle_world(L);
    world->destroyed = true;
    script_report_memory(L, (size_t)nd_world_describe(world->world).bodies * BODY_BYTES);
    return 0;
}

// Calls one of the callbacks that run scripts within a tick of the world at stack position 1.
// Returns false, with the error on top of the stack, if it fails.
static bool call_in_tick(lua_State *L, int callback) {
    return !script_push_world_callback(L, 1, callback) || script_call(L, 0, 0);
}

// Runs the step functions of the world at stack position 1 and then, unless the world is paused,
// the physics, the event handlers and the after_step functions.
static void simulate(lua_State *L, script_world *world) {
    nd_error error;
    bool has_stepped = true;
    world->stepping = true;
    world->tick_kind = TICK_UNDECIDED;
    world->is_before_physics = true;
    bool ok = call_in_tick(L, WORLD_BEFORE_TICK);
    world->is_before_physics = false;
    if (ok && script_tick_advances(world)) {
        if (script_context_of(L)->before_physics) {
            script_context_of(L)->before_physics(L);
        }
        has_stepped = nd_world_step(world->world, &error);
        ok = !has_stepped || ((!world->listening || script_deliver_events(L)) &&
                              call_in_tick(L, WORLD_AFTER_PHYSICS));
    }
    world->stepping = false;
    world->tick_kind = TICK_UNDECIDED;
    if (!ok) {
        lua_error(L);
    }
    script_check_ok(L, has_stepped, &error);
}

// Runs one tick of the world at stack position 1, and then the callbacks that follow a tick.
static void run_tick(lua_State *L) {
    script_world *world = script_check_world(L, 1);
    if (script_context_of(L)->rebuilding_world == world) {
        // A `build` that steps the world moves the bodies, so their declared poses no longer apply.
        script_context_of(L)->rebuilding_world = NULL;
    }
    simulate(L, world);
    // The listener is told of the world that takes the next tick, which a change of level replaces.
    if (script_push_world_callback(L, 1, WORLD_AFTER_TICK)) {
        lua_call(L, 0, 1);
    } else {
        lua_pushvalue(L, 1);
    }
    if (script_context_of(L)->has_tick_listener) {
        lua_getfield(L, LUA_REGISTRYINDEX, SCRIPT_TICK_LISTENER);
        lua_pushvalue(L, -2);
        lua_call(L, 1, 0);
    }
    lua_pop(L, 1);
    if (script_context_of(L)->check_time) {
        script_context_of(L)->check_time(L);
    }
}

static int world_step(lua_State *L) {
    const script_world *world = script_check_idle_world(L);
    script_limit_arguments(L, 2);
    lua_Integer ticks =
        lua_isnoneornil(L, 2) ? 1 : script_check_integer(L, 2, "the number of ticks", 0, MAX_TICKS);
    for (; ticks > 0 && !world->stopped; ticks--) {
        run_tick(L);
    }
    return 0;
}

static int world_run(lua_State *L) {
    const script_world *world = script_check_idle_world(L);
    script_limit_arguments(L, 3);
    double seconds = script_check_number(L, 2, "seconds");
    double ticks = round(seconds * nd_world_describe(world->world).settings.rate);
    if (seconds < 0 || ticks > MAX_TICKS) {
        script_fail(L, "seconds must be from 0 to a year, got %g", seconds);
    }
    bool has_callback = !lua_isnoneornil(L, 3);
    if (has_callback) {
        script_check_function(L, 3, "each");
    }
    for (lua_Integer remaining = (lua_Integer)ticks; remaining > 0 && !world->stopped;
         remaining--) {
        if (has_callback) {
            lua_pushvalue(L, 3);
            lua_call(L, 0, 0);
        }
        run_tick(L);
    }
    return 0;
}

static int world_hash(lua_State *L) {
    char text[17];
    snprintf(text, sizeof text, "%016" PRIx64, nd_world_hash(script_check_world(L, 1)->world));
    lua_pushstring(L, text);
    return 1;
}

static int world_spawn(lua_State *L) {
    script_check_world(L, 1);
    script_require_writable(L);
    script_limit_arguments(L, 3);
    return script_forward_to_callback(L, SCRIPT_CALLBACK_SPAWN);
}

static int world_on(lua_State *L) {
    script_check_world(L, 1);
    script_require_writable(L);
    script_limit_arguments(L, 3);
    return script_forward_to_callback(L, SCRIPT_CALLBACK_SUBSCRIBE);
}

// Makes a timer, a tween or a task. The Lua library gets the method's name, and then its arguments.
static int make_job(lua_State *L, const char *method, int max_arguments) {
    script_check_world(L, 1);
    script_require_writable(L);
    script_limit_arguments(L, max_arguments);
    lua_pushstring(L, method);
    lua_insert(L, 1);
    return script_forward_to_callback(L, SCRIPT_CALLBACK_MAKE_JOB);
}

static int world_after(lua_State *L) {
    return make_job(L, "after", 4);
}

static int world_every(lua_State *L) {
    return make_job(L, "every", 4);
}

static int world_tween(lua_State *L) {
    return make_job(L, "tween", 2);
}

static int world_task(lua_State *L) {
    return make_job(L, "task", 3);
}

// The tags of the properties that get_info reads.
enum {
    GRAVITY,
    TIME,
    TICK,
    DT,
    RATE,
    SLEEP,
    SEED,
    THREADS,
    SUBSTEPS,
    LOST_IN_SPACE_TIME
};

static void get_info(lua_State *L, int tag) {
    const script_world *world = script_check_world(L, 1);
    nd_world_info info = nd_world_describe(world->world);
    switch (tag) {
    case GRAVITY:
        script_push_vec3(L, script_vec3_as_decimal(info.settings.gravity));
        break;
    case TIME:
    case DT:
        lua_pushnumber(L, (tag == TIME ? (double)info.tick : 1) / info.settings.rate);
        break;
    case RATE:
    case LOST_IN_SPACE_TIME:
        lua_pushnumber(L, tag == RATE ? info.settings.rate : info.settings.lost_in_space_time);
        break;
    case SUBSTEPS:
        lua_pushinteger(L, info.settings.substeps);
        break;
    case SLEEP:
        lua_pushboolean(L, info.settings.sleep);
        break;
    default:
        lua_pushinteger(L, tag == TICK   ? (lua_Integer)info.tick
                           : tag == SEED ? world->seed
                                         : info.settings.threads);
    }
}

static void set_gravity(lua_State *L, int tag) {
    (void)tag;
    const script_world *world = script_check_world(L, 1);
    script_require_writable(L);
    nd_error error;
    script_check_ok(L,
                    nd_world_set_gravity(world->world,
                                         script_narrow(script_check_vec3(L, 3, "gravity")), &error),
                    &error);
}

static void get_bounds(lua_State *L, int tag) {
    (void)tag;
    nd_region bounds = nd_world_describe(script_check_world(L, 1)->world).settings.bounds;
    lua_createtable(L, 0, 2);
    script_push_vec3(L, bounds.low);
    lua_setfield(L, -2, "min");
    script_push_vec3(L, bounds.high);
    lua_setfield(L, -2, "max");
}

static void set_bounds(lua_State *L, int tag) {
    (void)tag;
    const script_world *world = script_check_world(L, 1);
    script_require_writable(L);
    nd_error error;
    script_check_ok(L, nd_world_set_bounds(world->world, check_bounds(L, 3), &error), &error);
}

static void get_paused(lua_State *L, int tag) {
    (void)tag;
    lua_pushboolean(L, script_check_world(L, 1)->paused);
}

static void set_paused(lua_State *L, int tag) {
    (void)tag;
    script_world *world = script_check_world(L, 1);
    script_require_writable(L);
    world->paused = script_check_boolean(L, 3, "paused");
}

static void get_time_scale(lua_State *L, int tag) {
    (void)tag;
    lua_pushnumber(L, script_check_world(L, 1)->time_scale);
}

static void set_time_scale(lua_State *L, int tag) {
    (void)tag;
    script_world *world = script_check_world(L, 1);
    script_require_writable(L);
    double scale = script_check_number(L, 3, "time_scale");
    if (scale < MIN_TIME_SCALE || scale > MAX_TIME_SCALE) {
        script_fail(L, "time_scale must be from %g to %g, got %g%s", MIN_TIME_SCALE, MAX_TIME_SCALE,
                    scale, scale == 0 ? ": to stop time, set world.paused" : "");
    }
    world->time_scale = scale;
}

static void get_valid(lua_State *L, int tag) {
    (void)tag;
    lua_pushboolean(L, !((script_world *)script_check_self(L, SCRIPT_WORLD))->destroyed);
}

static void get_name(lua_State *L, int which) {
    script_check_self(L, SCRIPT_WORLD);
    lua_getiuservalue(L, 1, which);
}

void script_open_world(lua_State *L) {
    static const luaL_Reg methods[] = {
        {"step", world_step},
        {"run", world_run},
        {"hash", world_hash},
        {"spawn", world_spawn},
        {"on", world_on},
        {"after", world_after},
        {"every", world_every},
        {"tween", world_tween},
        {"task", world_task},
        {"destroy", world_destroy},
        {0},
    };
    static const script_property properties[] = {
        {"gravity", get_info, set_gravity, GRAVITY},
        {"bounds", get_bounds, set_bounds, 0},
        {"paused", get_paused, set_paused, 0},
        {"time_scale", get_time_scale, set_time_scale, 0},
        {"time", get_info, NULL, TIME},
        {"tick", get_info, NULL, TICK},
        {"dt", get_info, NULL, DT},
        {"rate", get_info, NULL, RATE},
        {"sleep", get_info, NULL, SLEEP},
        {"seed", get_info, NULL, SEED},
        {"threads", get_info, NULL, THREADS},
        {"substeps", get_info, NULL, SUBSTEPS},
        {"lost_in_space_time", get_info, NULL, LOST_IN_SPACE_TIME},
        {"valid", get_valid, NULL, 0},
        {"name", get_name, NULL, WORLD_NAME},
        {0},
    };
    script_define_class(L, SCRIPT_WORLD,
                        &(script_class){"world", methods,
                                        (luaL_Reg[]){{"__gc", world_collect}, {0}},
                                        .properties = properties});
    script_set_functions(L, (luaL_Reg[]){{"world", world_new}, {0}});
    lua_pushinteger(L, ND_SIMULATION_REVISION);
    lua_setfield(L, -2, "simulation_revision");
}
