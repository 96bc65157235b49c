// Defines the character type, with its properties and methods.
#include "arguments.h"
#include "character_handle.h"
#include "character_settings.h"
#include "decimal.h"
#include "metrics.h"
#include "quat.h"
#include "rebuilding.h"
#include "registration.h"
#include "surface.h"

static const script_body *writable_self(lua_State *L) {
    script_require_writable(L);
    return script_check_character(L, 1);
}

// Returns the state of the character at stack position 1. As with script_body_pose, the pose in it
// may be an interpolated or a declared one.
static nd_character_state state_of(lua_State *L) {
    const script_body *character = script_check_character(L, 1);
    const script_context *context = script_context_of(L);
    nd_character_state state;
    nd_error error;
    script_check_ok(L,
                    nd_character_get_state(character->owner->world, character->handle,
                                           context->read_only ? context->blend : 1, &state, &error),
                    &error);
    script_use_declared_pose(L, character, true, &state.pose);
    return state;
}

// Pushes the world that the character at stack position 1 is in, and returns its position.
static int push_world(lua_State *L) {
    lua_getiuservalue(L, 1, CHARACTER_BODY);
    lua_getiuservalue(L, -1, OBJECT_WORLD);
    lua_replace(L, -2);
    return lua_gettop(L);
}

// Pushes a body of the character's world, or nil for a zeroed handle.
static void push_body(lua_State *L, nd_body handle) {
    script_push_body(L, push_world(L), handle);
    lua_replace(L, -2);
}

// Pushes the surface that the character touches at a point, or nil if there is none.
static void push_surface(lua_State *L, nd_surface_touch touch) {
    script_push_surface_at(L, push_world(L), touch.body, touch.subshape);
    lua_replace(L, -2);
}

// The tags of the properties that come from nd_character_state.
enum {
    POSITION,
    ROTATION,
    FORWARD,
    GROUNDED,
    GROUND,
    GROUND_NORMAL,
    GROUND_POINT,
    GROUND_SURFACE,
    GROUND_VELOCITY,
    CROUCHING,
    FLYING,
    CAN_JUMP,
    JUMP_SPEED,
    HEIGHT,
    STEP_OFFSET,
    SEAT,
    SWIMMING
};

static void get_state(lua_State *L, int tag) {
    nd_character_state state = state_of(L);
    bool grounded = state.ground.body.generation != 0;
    switch (tag) {
    case GROUNDED:
    case CAN_JUMP:
        lua_pushboolean(L, tag == GROUNDED ? grounded : state.can_jump);
        break;
    case CROUCHING:
    case FLYING:
        lua_pushboolean(L, tag == FLYING ? state.controls.fly : state.crouching);
        break;
    case SWIMMING:
        lua_pushboolean(L, state.swimming);
        break;
    case ROTATION:
        script_push_quat(L, state.pose.rotation);
        break;
    case FORWARD:
        script_push_vec3(L, script_rotate(state.pose.rotation, (nd_point){0, 0, -1}, false));
        break;
    case GROUND:
    case SEAT:
        push_body(L, tag == SEAT ? state.seat : state.ground.body);
        break;
    case GROUND_SURFACE:
        push_surface(L, state.ground);
        break;
    case GROUND_POINT:
        if (grounded) {
            script_push_vec3(L, state.ground.point);
        } else {
            lua_pushnil(L);
        }
        break;
    case HEIGHT:
    case JUMP_SPEED:
        lua_pushnumber(L, script_float_as_decimal(tag == HEIGHT ? state.height : state.jump_speed));
        break;
    case STEP_OFFSET:
        lua_pushnumber(L, state.step_offset);
        break;
    default:
        script_push_vec3(L, tag == POSITION        ? state.pose.position
                            : tag == GROUND_NORMAL ? script_widen(state.ground.normal)
                                                   : script_widen(state.ground_velocity));
    }
}

static void get_walls(lua_State *L, int tag) {
    (void)tag;
    nd_character_state state = state_of(L);
    lua_createtable(L, state.wall_count, 0);
    for (int i = 0; i < state.wall_count; i++) {
        lua_createtable(L, 0, 4);
        push_body(L, state.walls[i].body);
        lua_setfield(L, -2, "body");
        script_push_vec3(L, state.walls[i].point);
        lua_setfield(L, -2, "point");
        script_push_vec3(L, script_widen(state.walls[i].normal));
        lua_setfield(L, -2, "normal");
        push_surface(L, state.walls[i]);
        lua_setfield(L, -2, "surface");
        lua_rawseti(L, -2, i + 1);
    }
}

// Returns `rotation` turned about its own up axis, so that its forward axis points as nearly as it
// can along the direction at stack position 3.
static nd_quat turn_to_face(lua_State *L, nd_quat rotation) {
    nd_point local_direction = script_rotate(rotation, script_check_vec3(L, 3, "forward"), true);
    if (local_direction.x == 0 && local_direction.z == 0) {
        script_fail(L, "forward must not be zero, or along the character's up");
    }
    double sine, cosine;
    nd_sin_cos(nd_atan2(-local_direction.x, -local_direction.z) / 2, &sine, &cosine);
    float s = (float)sine, c = (float)cosine;
    nd_quat q = rotation;
    // The quaternion product q * (0, s, 0, c), whose second factor is the turn about Y.
    return (nd_quat){q.x * c - q.z * s, q.y * c + q.w * s, q.z * c + q.x * s, q.w * c - q.y * s};
}

static void set_pose(lua_State *L, int tag) {
    const script_body *character = writable_self(L);
    nd_pose pose = state_of(L).pose;
    if (tag == POSITION) {
        pose.position = script_check_vec3(L, 3, "position");
    } else {
        pose.rotation =
            tag == FORWARD ? turn_to_face(L, pose.rotation) : script_check_quat(L, 3, "rotation");
    }
    nd_error error;
    script_check_ok(
        L, nd_character_set_pose(character->owner->world, character->handle, pose, &error), &error);
}

static void get_setting(lua_State *L, int which) {
    const script_body *character = script_check_character(L, 1);
    nd_character_settings settings = script_get_character_settings(L, character);
    if (which == CHARACTER_SETTING_METRICS) {
        script_push_metrics(L, 1);
    } else {
        script_push_character_setting(L, character->owner->world, (script_character_setting)which,
                                      &settings);
    }
}

static void set_setting(lua_State *L, int which) {
    const script_body *character = writable_self(L);
    nd_character_settings settings = script_get_character_settings(L, character);
    script_read_character_setting(L, 3, character->owner->world, (script_character_setting)which,
                                  &settings);
    script_set_character_settings(L, character, &settings);
}

// Scripts from before a property may keep a value of their own under its name. So on an instance of
// a class, a value of a type that the property does not take is stored as a script field. Returns
// whether that was done.
static bool set_script_field(lua_State *L) {
    if (lua_isnil(L, 3) || lua_getiuservalue(L, 1, CHARACTER_SCRIPT_FIELDS) != LUA_TTABLE) {
        lua_settop(L, 3);
        return false;
    }
    lua_insert(L, 2);
    lua_rawset(L, 2);
    return true;
}

static void set_scripted(lua_State *L, int which) {
    if (!lua_isboolean(L, 3) && set_script_field(L)) {
        return;
    }
    if (lua_isnil(L, 3)) {
        lua_pushboolean(L, false);
        lua_replace(L, 3);
    }
    set_setting(L, which);
}

static void get_body(lua_State *L, int tag) {
    (void)tag;
    script_check_self(L, SCRIPT_CHARACTER);
    lua_getiuservalue(L, 1, CHARACTER_BODY);
}

// Reads the property of the same name from the character's body.
static void get_body_property(lua_State *L, int works_after_destroy) {
    if (!works_after_destroy) {
        script_check_character(L, 1);
    }
    get_body(L, 0);
    lua_pushvalue(L, 2);
    lua_gettable(L, -2);
}

// Sets the property of the same name on the character's body.
static void set_body_property(lua_State *L, int tag) {
    writable_self(L);
    get_body(L, tag);
    lua_insert(L, 2);
    lua_settable(L, 2);
}

static void set_visual(lua_State *L, int tag) {
    if (script_to_object(L, 3, SCRIPT_MODEL) || script_to_object(L, 3, SCRIPT_SHAPE) ||
        !set_script_field(L)) {
        set_body_property(L, tag);
    }
}

// read_button and read_direction read an optional field of the controls at stack position 2.
static bool read_button(lua_State *L, const char *name) {
    return script_get_field(L, 2, name) && script_check_boolean(L, -1, name);
}

static nd_vec3 read_direction(lua_State *L, const char *name) {
    return script_get_field(L, 2, name) ? script_narrow(script_check_vec3(L, -1, name))
                                        : (nd_vec3){0, 0, 0};
}

static int character_drive(lua_State *L) {
    const script_body *character = writable_self(L);
    script_limit_arguments(L, 2);
    script_check_fields(L, 2,
                        (const char *[]){"move", "jump", "sprint", "crouch", "fly", "face", NULL});
    nd_character_controls controls = {.move = read_direction(L, "move")};
    controls.face = read_direction(L, "face");
    controls.jump = read_button(L, "jump");
    controls.sprint = read_button(L, "sprint");
    controls.crouch = read_button(L, "crouch");
    controls.fly = read_button(L, "fly");
    nd_error error;
    script_check_ok(
        L, nd_character_drive(character->owner->world, character->handle, controls, &error),
        &error);
    return 0;
}

static int character_jump(lua_State *L) {
    const script_body *character = writable_self(L);
    script_limit_arguments(L, 2);
    float height = lua_isnone(L, 2)
                       ? script_get_character_settings(L, character).metrics.jump_height
                       : script_check_float(L, 2, "height");
    nd_error error;
    script_check_ok(
        L, nd_character_jump(character->owner->world, character->handle, height, &error), &error);
    return 0;
}

static int character_knockback(lua_State *L) {
    const script_body *character = writable_self(L);
    script_limit_arguments(L, 2);
    nd_vec3 change = script_narrow(script_check_vec3(L, 2, "the change of velocity"));
    nd_error error;
    script_check_ok(
        L, nd_character_knockback(character->owner->world, character->handle, change, &error),
        &error);
    return 0;
}

static int character_position_xyz(lua_State *L) {
    return script_push_xyz(L, state_of(L).pose.position);
}
static int character_velocity_xyz(lua_State *L) {
    return script_push_xyz(L, script_widen(state_of(L).velocity));
}

static int character_destroy(lua_State *L) {
    writable_self(L);
    get_body(L, 0);
    lua_getfield(L, -1, "destroy");
    lua_insert(L, -2);
    lua_call(L, 1, 0);
    return 0;
}

// Gives the body's description, with "character" in place of the word "body".
static int character_tostring(lua_State *L) {
    get_body(L, 0);
    lua_pushfstring(L, "character%s", luaL_tolstring(L, -1, NULL) + sizeof "body" - 1);
    return 1;
}

void script_open_character(lua_State *L) {
    static const script_property properties[] = {
        {"body", get_body, NULL, 0},
        {"valid", get_body_property, NULL, true},
        {"name", get_body_property, set_body_property, true},
        {"world", get_body_property, NULL, true},
        {"velocity", get_body_property, set_body_property, false},
        {"rotation", get_state, set_pose, ROTATION},
        {"forward", get_state, set_pose, FORWARD},
        {"up", get_body_property, NULL, false},
        {"right", get_body_property, NULL, false},
        {"layer", get_body_property, set_body_property, false},
        {"color", get_body_property, set_body_property, false},
        {"visual", get_body_property, set_visual, false},
        {"position", get_state, set_pose, POSITION},
        {"grounded", get_state, NULL, GROUNDED},
        {"ground", get_state, NULL, GROUND},
        {"ground_normal", get_state, NULL, GROUND_NORMAL},
        {"ground_point", get_state, NULL, GROUND_POINT},
        {"ground_surface", get_state, NULL, GROUND_SURFACE},
        {"ground_velocity", get_state, NULL, GROUND_VELOCITY},
        {"crouching", get_state, NULL, CROUCHING},
        {"flying", get_state, NULL, FLYING},
        {"swimming", get_state, NULL, SWIMMING},
        {"can_jump", get_state, NULL, CAN_JUMP},
        {"jump_speed", get_state, NULL, JUMP_SPEED},
        {"height", get_state, NULL, HEIGHT},
        {"step_offset", get_state, NULL, STEP_OFFSET},
        {"seat", get_state, NULL, SEAT},
        {"walls", get_walls, NULL, 0},
        {"model", get_setting, set_setting, CHARACTER_SETTING_MODEL},
        {"metrics", get_setting, set_setting, CHARACTER_SETTING_METRICS},
        {"mass", get_setting, set_setting, CHARACTER_SETTING_MASS},
        {"speed_multiplier", get_setting, set_setting, CHARACTER_SETTING_SPEED_MULTIPLIER},
        {"ground_layers", get_setting, set_setting, CHARACTER_SETTING_GROUND_LAYERS},
        {"stick_to_surface", get_setting, set_setting, CHARACTER_SETTING_STICK_TO_SURFACE},
        {"scripted", get_setting, set_scripted, CHARACTER_SETTING_SCRIPTED},
        {0},
    };
    static const luaL_Reg methods[] = {
        {"drive", character_drive},
        {"jump", character_jump},
        {"knockback", character_knockback},
        {"position_xyz", character_position_xyz},
        {"velocity_xyz", character_velocity_xyz},
        {"destroy", character_destroy},
        {0},
    };
    static const char *const overridable[] = {
        "jump",           "scripted",     "sit",       "stand",   "seat",
        "ground_surface", "swimming",     "visual",    "animate", "current_clip",
        "pose_node",      "release_node", "node_pose", NULL};
    script_define_class(L, SCRIPT_CHARACTER,
                        &(script_class){"character", methods,
                                        (luaL_Reg[]){{"__tostring", character_tostring}, {0}},
                                        properties, CHARACTER_SCRIPT_FIELDS, overridable});
}
