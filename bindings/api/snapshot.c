// world:snapshot and world:restore. Beside the core's state, a snapshot keeps the Lua value of each
// body, joint and vehicle, so that one that is revived is the very value that scripts still hold.
#include "arguments.h"
#include "handles.h"
#include "shape.h"
#include "types.h"

// Roughly what a snapshot keeps for each record.
#define BODY_BYTES 500
#define PAIR_BYTES 32
#define MANIFOLD_BYTES 150

// Its other user values have the numbers of the world's that they copy.
enum {
    SNAPSHOT_WORLD = WORLD_VEHICLES + 1
};

static void copy_tables(lua_State *L, int from, int to) {
    for (int which = WORLD_BODIES; which <= WORLD_VEHICLES; which++) {
        lua_getiuservalue(L, from, which);
        lua_createtable(L, (int)lua_rawlen(L, -1), 0);
        for (lua_pushnil(L); lua_next(L, -3);) {
            lua_pushvalue(L, -2);
            lua_insert(L, -2);
            lua_rawset(L, -4);
        }
        lua_setiuservalue(L, to, which);
        lua_pop(L, 1);
    }
}

static int world_snapshot(lua_State *L) {
    const nd_world *world = script_check_world(L, 1)->world;
    script_limit_arguments(L, 1);
    nd_world_info info = nd_world_describe(world);
    script_report_memory(L, (size_t)info.bodies * BODY_BYTES + (size_t)info.pairs * PAIR_BYTES +
                                (size_t)info.manifolds * MANIFOLD_BYTES);
    nd_snapshot **holder =
        script_new_object(L, SCRIPT_SNAPSHOT, sizeof(nd_snapshot *), SNAPSHOT_WORLD);
    *holder = NULL;
    lua_pushvalue(L, 1);
    lua_setiuservalue(L, 2, SNAPSHOT_WORLD);
    copy_tables(L, 1, 2);
    nd_error error;
    *holder = nd_world_snapshot(world, &error);
    script_require(L, *holder, &error);
    return 1;
}

static int world_restore(lua_State *L) {
    nd_world *world = script_check_idle_world(L)->world;
    script_limit_arguments(L, 2);
    nd_snapshot **holder = script_check_object(L, 2, SCRIPT_SNAPSHOT, "the argument");
    if (!*holder) {
        script_fail(L, "the snapshot has been collected");
    }
    nd_error error;
    script_require(L, nd_world_restore(world, *holder, &error), &error);
    copy_tables(L, 2, 1);
    script_forget_found(L, 1);

    // Each heightfield's Lua value goes back to the form that its bodies have.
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
    nd_snapshot **holder = script_check_self(L, SCRIPT_SNAPSHOT);
    nd_snapshot_destroy(*holder);
    *holder = NULL;
    return 0;
}

void script_open_snapshot(lua_State *L) {
    script_define_class(
        L, SCRIPT_SNAPSHOT,
        &(script_class){"snapshot", .metamethods = (luaL_Reg[]){{"__gc", snapshot_collect}, {0}}});
    script_extend_class(
        L, SCRIPT_WORLD,
        (luaL_Reg[]){{"snapshot", world_snapshot}, {"restore", world_restore}, {0}});
}
