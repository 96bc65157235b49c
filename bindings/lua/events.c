// Copies a tick's events into Lua tables, for scripts/nadir/sim/events.lua to deliver.
#include "events.h"

#include "arguments.h"
#include "callbacks.h"
#include "component.h"
#include "surface.h"
#include "vec3.h"

// For each kind of event: its name in scripts, and the names of the fields for its bodies `a` and
// `b`.
static const struct {
    const char *name, *a_field, *b_field;
} event_types[] = {
    [ND_EVENT_CONTACT] = {"contact", "a", "b"},
    [ND_EVENT_SEPARATE] = {"separate", "a", "b"},
    [ND_EVENT_ENTER] = {"enter", "sensor", "body"},
    [ND_EVENT_LEAVE] = {"leave", "sensor", "body"},
    [ND_EVENT_BREAK] = {"joint_broke", "a", "b"},
    [ND_EVENT_JUMP] = {"jumped", "character", NULL},
    [ND_EVENT_LAND] = {"landed", "character", "ground"},
    [ND_EVENT_CRUSH] = {"crushed", "character", "by"},
    [ND_EVENT_FIELD_CHANGE] = {"field_changed", "body", NULL},
    [ND_EVENT_PLANET_CHANGE] = {"planet_changed", "body", NULL},
    [ND_EVENT_LOST] = {"lost_in_space", "body", NULL},
    [ND_EVENT_OUT_OF_BOUNDS] = {"out_of_bounds", "body", NULL},
    [ND_EVENT_IMPACT] = {"impact", "a", "b"},
};

// Sets a field of the table on top of the stack to a body of the world at stack position 1. The
// body may have been destroyed since the event, and another may have taken its index.
static void set_body(lua_State *L, const char *field, nd_body handle) {
    script_push_body(L, 1, handle);
    const script_body *body = lua_touserdata(L, -1);
    if (!body || body->handle.generation != handle.generation) {
        lua_getiuservalue(L, 1, WORLD_DESTROYED_BODIES);
        lua_rawgeti(L, -1, handle.generation);
        lua_replace(L, -3);
        lua_pop(L, 1);
    }
    lua_setfield(L, -2, field);
}

// Pushes an event as a table. The world is at stack position 1.
static void push_event(lua_State *L, nd_event event) {
    lua_createtable(L, 0, 6);
    lua_pushstring(L, event_types[event.kind].name);
    lua_setfield(L, -2, "type");
    set_body(L, event_types[event.kind].a_field, event.a);
    if (event_types[event.kind].b_field) {
        set_body(L, event_types[event.kind].b_field, event.b);
    }
    if (event.kind == ND_EVENT_LAND) {
        lua_pushnumber(L, event.speed);
        lua_setfield(L, -2, "speed");
    }
    if (event.kind == ND_EVENT_CONTACT || event.kind == ND_EVENT_IMPACT) {
        script_push_vec3(L, event.point);
        lua_setfield(L, -2, "point");
        script_push_vec3(L, script_widen(event.normal));
        lua_setfield(L, -2, "normal");
        lua_pushnumber(L, event.impulse);
        lua_setfield(L, -2, "impulse");
        const nd_world *world = ((const script_world *)lua_touserdata(L, 1))->world;
        script_set_subshape_fields(L, world, event.a, event.subshape_a, "");
        script_set_subshape_fields(L, world, event.b, event.subshape_b, "b_");
    } else if (event.kind == ND_EVENT_FIELD_CHANGE || event.kind == ND_EVENT_PLANET_CHANGE) {
        script_push_component(L, 1, event.from);
        lua_setfield(L, -2, "previous");
        script_push_component(L, 1, event.to);
        lua_setfield(L, -2, event.kind == ND_EVENT_FIELD_CHANGE ? "field" : "planet");
    } else if (event.kind == ND_EVENT_BREAK) {
        lua_getiuservalue(L, 1, WORLD_JOINTS);
        lua_rawgeti(L, -1, (lua_Integer)event.joint.index + 1);
        lua_setfield(L, -3, "joint");
        lua_pop(L, 1);
    }
}

// Takes a world. Lists the events that have handlers, and passes the world and that list to the Lua
// library. While it runs, the wanted events are at stack position 3 and the list is at 4.
static int collect_and_deliver(lua_State *L) {
    const nd_world *world = script_check_world(L, 1)->world;
    script_push_callback(L, SCRIPT_CALLBACK_DELIVER_EVENTS);
    if (lua_getiuservalue(L, 1, WORLD_WANTED_EVENTS) != LUA_TTABLE) {
        return 0;
    }
    lua_newtable(L);
    const nd_event *events;
    lua_Integer count = 0;
    // The events are fetched again on each pass, since making a table can run a finalizer that
    // changes them.
    for (uint32_t i = 0; i < nd_world_events(world, &events); i++, lua_settop(L, 4)) {
        nd_event event = events[i];
        if (script_get_field(L, 3, event_types[event.kind].name)) {
            push_event(L, event);
            lua_rawseti(L, 4, ++count);
        }
    }
    lua_newtable(L);
    lua_setiuservalue(L, 1, WORLD_DESTROYED_BODIES);
    lua_copy(L, 1, 3);
    lua_call(L, 2, 0);
    return 0;
}

bool script_deliver_events(lua_State *L) {
    const nd_event *events;
    lua_getiuservalue(L, 1, WORLD_DESTROYED_BODIES);
    lua_pushnil(L);
    bool any_destroyed = lua_next(L, -2);
    lua_pop(L, any_destroyed ? 3 : 1);
    // Skip the call into Lua if there are no events to deliver and no destroyed bodies to let go
    // of.
    if (!any_destroyed &&
        nd_world_events(((script_world *)lua_touserdata(L, 1))->world, &events) == 0) {
        return true;
    }
    lua_pushcfunction(L, collect_and_deliver);
    lua_pushvalue(L, 1);
    return script_call(L, 1, 0);
}
