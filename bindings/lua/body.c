// Defines the body type, with its properties and the methods that only read it. The methods that
// act on a body are in body_methods.c.
#include "arguments.h"
#include "body_def.h"
#include "body_settings.h"
#include "decimal.h"
#include "models/visual.h"
#include "pose.h"
#include "quat.h"
#include "rebuilding.h"
#include "registration.h"
#include "surface.h"

// The tags of the properties that come from the pose.
enum {
    POSITION,
    ROTATION,
    FORWARD,
    UP,
    RIGHT
};

// The tags of the properties that come from nd_body_state.
enum {
    VELOCITY,
    ANGULAR_VELOCITY,
    CENTER_OF_MASS,
    AWAKE
};

static const script_body *self(lua_State *L) {
    return script_check_body(L, 1, "self");
}

static const script_body *writable_self(lua_State *L) {
    script_require_writable(L);
    return self(L);
}

static nd_body_state state_of(lua_State *L, const script_body *body) {
    nd_body_state state;
    nd_error error;
    script_check_ok(L, nd_body_get_state(body->owner->world, body->handle, &state, &error), &error);
    return state;
}

static nd_body_settings settings_of(lua_State *L, const script_body *body) {
    nd_body_settings settings;
    nd_error error;
    script_check_ok(L, nd_body_get_settings(body->owner->world, body->handle, &settings, &error),
                    &error);
    return settings;
}

static void get_pose(lua_State *L, int tag) {
    static const nd_point axes[] = {[FORWARD] = {0, 0, -1}, [UP] = {0, 1, 0}, [RIGHT] = {1, 0, 0}};
    nd_pose pose = script_body_pose(L, self(L));
    if (tag == ROTATION) {
        script_push_quat(L, pose.rotation);
    } else {
        script_push_vec3(L, tag == POSITION ? pose.position
                                            : script_rotate(pose.rotation, axes[tag], false));
    }
}

static void set_pose(lua_State *L, int tag) {
    const script_body *body = writable_self(L);
    nd_pose pose = state_of(L, body).pose;
    if (tag == POSITION) {
        pose.position = script_check_vec3(L, 3, "position");
    } else {
        pose.rotation = script_check_quat(L, 3, "rotation");
    }
    nd_error error;
    script_check_ok(L, nd_body_set_pose(body->owner->world, body->handle, pose, &error), &error);
    script_set_declared_pose(L, body, false, NULL);
}

static void get_state(lua_State *L, int tag) {
    nd_body_state state = state_of(L, self(L));
    if (tag == AWAKE) {
        lua_pushboolean(L, state.awake);
    } else {
        script_push_vec3(L, tag == CENTER_OF_MASS
                                ? state.center
                                : script_widen(tag == VELOCITY ? state.velocity.linear
                                                               : state.velocity.angular));
    }
}

static void set_velocity(lua_State *L, int tag) {
    const script_body *body = writable_self(L);
    nd_velocity velocity = state_of(L, body).velocity;
    *(tag == VELOCITY ? &velocity.linear : &velocity.angular) =
        script_narrow(script_check_vec3(L, 3, lua_tostring(L, 2)));
    nd_error error;
    script_check_ok(L, nd_body_set_velocity(body->owner->world, body->handle, velocity, &error),
                    &error);
}

static void set_awake(lua_State *L, int tag) {
    (void)tag;
    const script_body *body = writable_self(L);
    if (!script_check_boolean(L, 3, "awake")) {
        script_fail(L, "awake can only be set to true: a body falls asleep by itself, with all "
                       "that it touches");
    }
    nd_error error;
    script_check_ok(L, nd_body_wake(body->owner->world, body->handle, &error), &error);
}

// `row` is an index into nd_body_properties.
static void get_setting(lua_State *L, int row) {
    nd_body_settings settings = settings_of(L, self(L));
    script_push_body_setting(L, &nd_body_properties[row], &settings);
}

// The mass setting is 0 where the density decides, so scripts read the mass that results instead.
static void get_mass(lua_State *L, int tag) {
    (void)tag;
    lua_pushnumber(L, script_float_as_decimal(state_of(L, self(L)).mass));
}

static void set_setting(lua_State *L, int row) {
    const script_body *body = writable_self(L);
    nd_body_settings settings = settings_of(L, body);
    script_read_body_setting(L, 3, body->owner, &nd_body_properties[row], &settings);
    nd_error error;
    script_check_ok(L, nd_body_set_settings(body->owner->world, body->handle, &settings, &error),
                    &error);
    nd_property_kind kind = nd_body_properties[row].kind;
    if (kind == ND_PROPERTY_SHAPE || kind == ND_PROPERTY_SURFACE) {
        script_attach_surfaces(L, 1);
    }
}

static void get_visual(lua_State *L, int row) {
    self(L);
    if (!script_push_body_model(L, 1)) {
        get_setting(L, row);
    }
}

static void set_visual(lua_State *L, int row) {
    (void)row;
    writable_self(L);
    script_set_visual(L, 1, 3);
}

static void get_valid(lua_State *L, int tag) {
    (void)tag;
    lua_pushboolean(L, script_body_is_valid(script_check_self(L, SCRIPT_BODY)));
}

static void set_name(lua_State *L, int which) {
    writable_self(L);
    if (!lua_isnil(L, 3)) {
        script_check_string(L, 3, "name");
    }
    lua_getiuservalue(L, 1, OBJECT_WORLD);
    script_clear_find_cache(L, -1);
    lua_settop(L, 3);
    lua_setiuservalue(L, 1, which);
}

// The table is made on first use. A destroyed body, a camera and `draw` get an empty table that is
// not kept, since a rewind would not undo that.
static void get_data(lua_State *L, int which) {
    const script_body *body = script_check_self(L, SCRIPT_BODY);
    if (lua_getiuservalue(L, 1, which) == LUA_TNIL) {
        lua_newtable(L);
        if (script_body_is_valid(body) && !script_context_of(L)->read_only) {
            lua_pushvalue(L, -1);
            lua_setiuservalue(L, 1, which);
        }
    }
}

static void set_data(lua_State *L, int which) {
    writable_self(L);
    script_check_body_data(L, 3);
    lua_setiuservalue(L, 1, which);
}

static int body_position_xyz(lua_State *L) {
    return script_push_xyz(L, script_body_pose(L, self(L)).position);
}
static int body_velocity_xyz(lua_State *L) {
    return script_push_xyz(L, script_widen(state_of(L, self(L)).velocity.linear));
}
static int body_angular_velocity_xyz(lua_State *L) {
    return script_push_xyz(L, script_widen(state_of(L, self(L)).velocity.angular));
}

// Allocating the lists can run a finalizer that changes the contacts, so the second count may
// differ from the first.
static int body_contacts(lua_State *L) {
    const script_body *body = self(L);
    script_limit_arguments(L, 1);
    uint32_t capacity = 0, count = 0;
    nd_body_contacts(body->owner->world, body->handle, NULL, 0, &capacity, NULL);
    nd_body_contact *contacts = lua_newuserdatauv(L, capacity * sizeof *contacts, 0);
    nd_body_contacts(body->owner->world, body->handle, contacts, capacity, &count, NULL);
    lua_getiuservalue(L, 1, OBJECT_WORLD);
    lua_createtable(L, (int)capacity, 0);
    for (uint32_t i = 0; i < count && i < capacity; i++) {
        lua_createtable(L, 0, 4);
        script_push_body(L, 3, contacts[i].other);
        lua_setfield(L, -2, "other");
        script_push_vec3(L, contacts[i].point);
        lua_setfield(L, -2, "point");
        script_push_vec3(L, script_widen(contacts[i].normal));
        lua_setfield(L, -2, "normal");
        lua_pushnumber(L, contacts[i].force);
        lua_setfield(L, -2, "force");
        const nd_world *world = body->owner->world;
        script_set_subshape_fields(L, world, contacts[i].other, contacts[i].subshape, "");
        script_set_subshape_fields(L, world, body->handle, contacts[i].own_subshape, "own_");
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    return 1;
}

static int body_tostring(lua_State *L) {
    const script_body *body = script_check_self(L, SCRIPT_BODY);
    script_push_description(L, "body", body->handle.generation, script_body_is_valid(body));
    return 1;
}

void script_open_body(lua_State *L) {
    static const script_property properties[] = {
        {"valid", get_valid, NULL, 0},
        {"name", script_get_user_value, set_name, OBJECT_NAME},
        {"world", script_get_user_value, NULL, OBJECT_WORLD},
        {"owner", script_get_user_value, NULL, BODY_OWNER},
        {"data", get_data, set_data, BODY_DATA},
        {"position", get_pose, set_pose, POSITION},
        {"rotation", get_pose, set_pose, ROTATION},
        {"forward", get_pose, NULL, FORWARD},
        {"up", get_pose, NULL, UP},
        {"right", get_pose, NULL, RIGHT},
        {"velocity", get_state, set_velocity, VELOCITY},
        {"angular_velocity", get_state, set_velocity, ANGULAR_VELOCITY},
        {"world_center_of_mass", get_state, NULL, CENTER_OF_MASS},
        {"awake", get_state, set_awake, AWAKE},
        {0},
    };
    static const luaL_Reg methods[] = {
        {"contacts", body_contacts},
        {"position_xyz", body_position_xyz},
        {"velocity_xyz", body_velocity_xyz},
        {"angular_velocity_xyz", body_angular_velocity_xyz},
        {0},
    };
    script_define_class(L, SCRIPT_BODY,
                        &(script_class){"body", methods,
                                        (luaL_Reg[]){{"__tostring", body_tostring}, {0}},
                                        .properties = properties});
    for (int row = 0; row < nd_body_property_count; row++) {
        const nd_body_property *property = &nd_body_properties[row];
        bool is_mass = property->kind == ND_PROPERTY_MASS;
        script_add_property(L, SCRIPT_BODY,
                            script_is_visual_row(property)
                                ? (script_property){property->name, get_visual, set_visual, row}
                                : (script_property){property->name,
                                                    is_mass ? get_mass : get_setting, set_setting,
                                                    row});
    }
}
