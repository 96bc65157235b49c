// Implements `world:snapshot` and `world:restore`. Besides the simulation's state, a snapshot keeps
// the Lua value of each body, joint, component and vehicle. So an object that a restore brings back
// is the same value that scripts still hold.
#include "arguments.h"
#include "functions.h"
#include "handles.h"
#include "lua_memory.h"
#include "models/body_model.h"
#include "registration.h"
#include "shape.h"
#include "surface.h"

// A rough size of what Lua keeps for each body in a snapshot.
#define BODY_BYTES 16

// The userdata of a snapshot.
typedef struct script_snapshot {
    nd_snapshot *simulation; // NULL once it has been freed.
    size_t animator_bytes;   // The memory of the animators that no earlier snapshot has.
    bool paused;
    double time_scale;
} script_snapshot;

// A snapshot's user values. Those from WORLD_BODIES to WORLD_INSTANCES are copies of the world's,
// and these follow.
enum {
    SNAPSHOT_NAMES = WORLD_INSTANCES + 1, // A table from each named body or component to its name.
    SNAPSHOT_DATA,     // A table from each body that has data to that table, whose contents are not
                       // copied.
    SNAPSHOT_SURFACES, // A table from each body that has surfaces to its list of them.
    SNAPSHOT_WORLD     // The world's Lua value, which the snapshot keeps alive.
};

// Pushes shallow copies of the tables WORLD_BODIES to WORLD_INSTANCES, from the world or the
// snapshot at stack position `from`.
static void copy_tables(lua_State *L, int from) {
    for (int which = WORLD_BODIES; which <= WORLD_INSTANCES; which++) {
        lua_getiuservalue(L, from, which);
        lua_createtable(L, (int)lua_rawlen(L, -1), 0);
        for (lua_pushnil(L); lua_next(L, -3);) {
            lua_pushvalue(L, -2);
            lua_insert(L, -2);
            lua_rawset(L, -4);
        }
        lua_remove(L, -2);
    }
}

// Pops the results of copy_tables into the world or the snapshot at stack position `to`. This
// allocates nothing, so it cannot fail.
static void store_tables(lua_State *L, int to) {
    for (int which = WORLD_INSTANCES; which >= WORLD_BODIES; which--) {
        lua_setiuservalue(L, to, which);
    }
}

// Saves the objects' names and the bodies' data and surfaces in the snapshot, or restores them from
// it. The world is at stack position 1, and the snapshot at 2.
static void copy_user_values(lua_State *L, bool saving) {
    static const struct {
        int objects, user_value, saved_in;
    } copies[] = {{WORLD_BODIES, OBJECT_NAME, SNAPSHOT_NAMES},
                  {WORLD_COMPONENTS, OBJECT_NAME, SNAPSHOT_NAMES},
                  {WORLD_BODIES, BODY_DATA, SNAPSHOT_DATA},
                  {WORLD_BODIES, BODY_SURFACES, SNAPSHOT_SURFACES}};
    int saved = lua_gettop(L) + 1, object = saved + 3;
    for (size_t i = 0; i < sizeof copies / sizeof *copies; i++, lua_settop(L, saved - 1)) {
        lua_getiuservalue(L, 2, copies[i].saved_in);
        lua_getiuservalue(L, 1, copies[i].objects);
        for (lua_pushnil(L); lua_next(L, saved + 1); lua_settop(L, object - 1)) {
            if (!lua_isuserdata(L, object)) {
                continue;
            }
            if (!saving) {
                lua_pushvalue(L, object);
                lua_rawget(L, saved);
                lua_setiuservalue(L, object, copies[i].user_value);
            } else if (lua_getiuservalue(L, object, copies[i].user_value) > LUA_TNIL) {
                lua_rawset(L, saved);
            }
        }
    }
}

static int world_snapshot(lua_State *L) {
    const script_world *world = script_check_world(L, 1);
    script_limit_arguments(L, 1);

    script_snapshot *holder = script_new_object(L, SCRIPT_SNAPSHOT, sizeof *holder, SNAPSHOT_WORLD);
    *holder = (script_snapshot){.paused = world->paused, .time_scale = world->time_scale};
    lua_pushvalue(L, 1);
    lua_setiuservalue(L, 2, SNAPSHOT_WORLD);
    copy_tables(L, 1);
    holder->animator_bytes = script_share_animators(L, 1);
    store_tables(L, 2);
    for (int which = SNAPSHOT_NAMES; which <= SNAPSHOT_SURFACES; which++) {
        lua_newtable(L);
        lua_setiuservalue(L, 2, which);
    }
    copy_user_values(L, true);
    nd_error error;
    holder->simulation = nd_world_snapshot(world->world, &error);
    script_check_ok(L, holder->simulation, &error);
    script_report_memory(L, nd_snapshot_size(holder->simulation));
    return 1;
}

static int snapshot_size(lua_State *L) {
    script_snapshot *holder = script_check_self(L, SCRIPT_SNAPSHOT);
    lua_getiuservalue(L, 1, WORLD_BODIES);
    size_t lua_bytes = lua_rawlen(L, -1) * BODY_BYTES + holder->animator_bytes;
    lua_pushinteger(L, holder->simulation
                           ? (lua_Integer)(nd_snapshot_size(holder->simulation) + lua_bytes)
                           : 0);
    return 1;
}

static int world_restore(lua_State *L) {
    script_world *owner = script_check_idle_world(L);
    nd_world *world = owner->world;
    script_limit_arguments(L, 2);
    script_snapshot *holder = script_check_object(L, 2, SCRIPT_SNAPSHOT, "the argument");
    // Each step that can run out of memory or run a finalizer comes before the world is changed.
    copy_tables(L, 2);
    lua_newtable(L);
    if (!holder->simulation) {
        script_fail(L, "the snapshot has been collected");
    }
    nd_error error;
    script_check_ok(L, nd_world_restore(world, holder->simulation, &error), &error);
    owner->paused = holder->paused;
    owner->time_scale = holder->time_scale;
    lua_setiuservalue(L, 1, WORLD_FIND_CACHE);
    store_tables(L, 1);
    copy_user_values(L, false);
    script_recall_surfaces(L);

    // Each heightfield's Lua value goes back to the version that its restored bodies have.
    nd_body_settings settings;
    for (nd_body body = {0};
         nd_body_next(world, &body) && nd_body_get_settings(world, body, &settings, NULL);) {
        if (nd_heightfield_grid(settings.shape).heights) {
            script_rebind_shape(L, settings.shape, settings.shape);
        }
    }
    return 0;
}

static int snapshot_collect(lua_State *L) {
    script_snapshot *holder = script_check_self(L, SCRIPT_SNAPSHOT);
    nd_snapshot_destroy(holder->simulation);
    holder->simulation = NULL;
    return 0;
}

void script_open_snapshot(lua_State *L) {
    script_define_class(
        L, SCRIPT_SNAPSHOT,
        &(script_class){"snapshot", .metamethods = (luaL_Reg[]){{"__gc", snapshot_collect}, {0}}});
    script_add_methods(L, SCRIPT_WORLD,
                       (luaL_Reg[]){{"snapshot", world_snapshot}, {"restore", world_restore}, {0}});
    script_set_functions(
        L,
        (luaL_Reg[]){{"snapshot_size", snapshot_size}, {"free_snapshot", snapshot_collect}, {0}});
}
