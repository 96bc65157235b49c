// Defines the planet type, `world:planet`, and the declare_planet function through which a reload
// updates a planet. The Lua library checks and keeps a planet's camera settings: see callbacks.h.
#include "planet.h"

#include "arguments.h"
#include "callbacks.h"
#include "component.h"
#include "functions.h"
#include "registration.h"

static bool is_valid(const nd_world *world, script_handle handle) {
    return nd_planet_is_valid(world, (nd_planet){handle.generation});
}

static bool destroy(nd_world *world, script_handle handle, nd_error *error) {
    return nd_planet_destroy(world, (nd_planet){handle.generation}, error);
}

static const script_component_kind planet_kind = {SCRIPT_PLANET, "planet", is_valid, destroy};

nd_planet script_check_planet(lua_State *L, int index, const script_world *world) {
    return (nd_planet){
        lua_isnil(L, index)
            ? 0
            : script_check_component(L, index, &planet_kind, world, "planet")->handle.generation};
}

// Has the Lua library check the camera settings at stack position `index`, and pushes its result.
// Raises if the settings are wrong.
static void read_camera(lua_State *L, int index) {
    script_push_callback(L, SCRIPT_CALLBACK_READ_CAMERA);
    lua_pushvalue(L, index);
    lua_call(L, 1, 1);
}

// Pushes a callback, and its first two arguments: the planet's world and the planet.
static void push_planet_callback(lua_State *L, script_callback callback, int planet) {
    script_push_callback(L, callback);
    lua_getiuservalue(L, planet, OBJECT_WORLD);
    lua_pushvalue(L, planet);
}

// Has the Lua library keep a planet's camera settings. `planet` and `camera` are stack positions,
// and the value at `camera` is a result of read_camera.
static void store_camera(lua_State *L, int planet, int camera) {
    push_planet_callback(L, SCRIPT_CALLBACK_SET_PLANET_CAMERA, planet);
    lua_pushvalue(L, camera);
    lua_call(L, 3, 0);
}

static void get_camera(lua_State *L, int tag) {
    (void)tag;
    script_check_component(L, 1, &planet_kind, NULL, "self");
    push_planet_callback(L, SCRIPT_CALLBACK_GET_PLANET_CAMERA, 1);
    lua_call(L, 2, 1);
}

static void set_camera(lua_State *L, int tag) {
    (void)tag;
    script_require_writable(L);
    script_check_component(L, 1, &planet_kind, NULL, "self");
    read_camera(L, 3);
    store_camera(L, 1, 4);
}

// Takes (world, fields [, planet]), and returns a planet. A planet needs no declaration, since its
// camera settings are always replaced.
static int declare_planet(lua_State *L) {
    script_world *world = script_check_world(L, 1);
    lua_settop(L, 3);
    script_check_fields(L, 2, (const char *[]){"name", "camera", NULL});
    lua_getfield(L, 2, "camera");
    read_camera(L, 4);
    script_push_name_field(L, 2);
    if (lua_isnil(L, 3)) {
        script_component *component = script_new_component(L, 1, &planet_kind);
        store_camera(L, lua_gettop(L), 5);
        nd_planet planet;
        nd_error error;
        script_check_ok(L, nd_planet_create(world->world, &planet, &error), &error);
        component->handle.generation = planet.generation;
        script_register_component(L, 1);
    } else {
        script_check_component(L, 3, &planet_kind, world, "planet");
        lua_pushvalue(L, 3);
        store_camera(L, 3, 5);
    }
    return 1;
}

static int world_planet(lua_State *L) {
    script_world *world = script_check_world(L, 1);
    script_require_writable(L);
    script_limit_arguments(L, 2);
    if (lua_isnoneornil(L, 2)) {
        lua_settop(L, 1);
        lua_newtable(L);
    }
    return script_delegate_creation(L, world, "planet") ? 1 : declare_planet(L);
}

static int world_planets(lua_State *L) {
    script_check_world(L, 1);
    script_list_components(L, 1, &planet_kind);
    return 1;
}

void script_open_planet(lua_State *L) {
    static const script_property properties[] = {{"camera", get_camera, set_camera, 0}, {0}};
    script_define_component(L, &planet_kind, NULL, properties);
    script_add_methods(L, SCRIPT_WORLD,
                       (luaL_Reg[]){{"planet", world_planet}, {"planets", world_planets}, {0}});
    script_set_native_function(L, "declare_planet", "planet", declare_planet);
}
