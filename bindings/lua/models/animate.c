// Implements `body:animate` and `body:current_clip`.
#include "animate.h"

#include "arguments.h"
#include "body_model.h"
#include "vec3.h"

#include <math.h>

// The largest size of each option. Within it, a clip's time keeps its precision.
#define MAX_OPTION 1e6

// The positions on the Lua stack during `animate`.
enum {
    CLIP = 2,
    OPTIONS,
    ANIMATOR,
    MODEL_SOURCE // The file of the body's model.
};

static float check_in_range(lua_State *L, int index, const char *name, double low) {
    double value = script_check_number(L, index, name);
    if (value < low || value > MAX_OPTION) {
        script_fail(L, "%s must be from %g to %g, got %g", name, low, MAX_OPTION, value);
    }
    return (float)value;
}

// Reads an option into `*value`, and returns whether it was given.
static bool read_option(lua_State *L, const char *name, double low, float *value) {
    bool is_given = !lua_isnil(L, OPTIONS) && script_get_field(L, OPTIONS, name);
    if (is_given) {
        *value = check_in_range(L, -1, name, low);
    }
    return is_given;
}

// Reads a table from clips' names to their ground speeds, and sorts it by speed.
static void read_blend(lua_State *L, nd_motion *motion) {
    for (lua_pushnil(L); lua_next(L, CLIP); lua_pop(L, 1)) {
        if (lua_type(L, -2) != LUA_TSTRING || motion->point_count == ND_MAX_BLEND_CLIPS) {
            script_fail(L,
                        "a blend must give the ground speeds of up to %d clips, as in { idle = 0, "
                        "run = 6 }",
                        ND_MAX_BLEND_CLIPS);
        }
        nd_blend_point point = {script_check_model_name(L, MODEL_SOURCE, MODEL_CLIP_NAMES, -2),
                                check_in_range(L, -1, "a clip's ground speed", 0)};
        nd_blend_point *place = motion->points + motion->point_count++;
        for (; place > motion->points && place[-1].ground_speed >= point.ground_speed; place--) {
            if (place[-1].ground_speed == point.ground_speed) {
                script_fail(L, "two clips of the blend have the same ground speed, %g",
                            point.ground_speed);
            }
            place[0] = place[-1];
        }
        *place = point;
    }
    if (motion->point_count == 0) {
        script_fail(L, "a blend needs at least one clip, as in { idle = 0, run = 6 }");
    }
}

// Returns the speed of a body or, for a character, its speed over the ground.
static float measure_speed(const script_body *body, bool is_character) {
    nd_character_state character = {0};
    nd_body_state state = {0};
    nd_body_get_state(body->owner->world, body->handle, &state, NULL);
    nd_point velocity = script_widen(state.velocity.linear);
    if (is_character &&
        nd_character_get_state(body->owner->world, body->handle, 1, &character, NULL)) {
        velocity = script_add_scaled(velocity, script_widen(character.ground_velocity), -1);
    }
    return (float)sqrt(script_dot(velocity, velocity));
}

static nd_motion read_motion(lua_State *L, const script_body *body, bool is_character) {
    nd_motion motion = {.speed = 1, .loop = true};
    if (lua_istable(L, CLIP)) {
        read_blend(L, &motion);
    } else if (!lua_isnil(L, CLIP)) {
        motion.points[motion.point_count++].clip =
            script_check_model_name(L, MODEL_SOURCE, MODEL_CLIP_NAMES, CLIP);
    }
    if (!lua_isnil(L, OPTIONS)) {
        script_check_fields(
            L, OPTIONS,
            (const char *[]){"speed", "loop", "fade", "time", "ground_speed", "fallback", NULL});
        motion.loop = !script_get_field(L, OPTIONS, "loop") || script_check_boolean(L, -1, "loop");
        motion.is_fallback =
            script_get_field(L, OPTIONS, "fallback") && script_check_boolean(L, -1, "fallback");
    }
    read_option(L, "speed", -MAX_OPTION, &motion.speed);
    read_option(L, "fade", 0, &motion.fade);
    bool has_ground_speed = read_option(L, "ground_speed", 0, &motion.ground_speed);
    if (has_ground_speed && !lua_istable(L, CLIP)) {
        script_fail(L, "ground_speed is for a blend, such as { idle = 0, run = 6 }");
    }
    if (!has_ground_speed && motion.point_count > 1) {
        motion.ground_speed = measure_speed(body, is_character);
    }
    return motion;
}

static int animate(lua_State *L) {
    script_require_writable(L);
    const script_body *body = script_check_shown_body(L);
    script_limit_arguments(L, OPTIONS);
    if (lua_isnone(L, CLIP)) {
        script_fail(L, "needs the name of a clip, or nil to stop");
    }
    lua_settop(L, OPTIONS);
    const nd_animator *current = script_check_animator(L)->state;
    nd_motion motion = read_motion(L, body, current->is_character);
    float time = 0;
    bool seeks = read_option(L, "time", 0, &time);
    if (!seeks && nd_is_playing(&current->playback, &motion)) {
        return 0;
    }
    double now = nd_instant_of(body->owner->world, 1).time;
    if (motion.is_fallback &&
        nd_fallback_must_wait(&current->playback, current->placed.model, now)) {
        return 0;
    }
    nd_animator *animator = script_edit_animator(L, ANIMATOR, 0);
    nd_play_motion(&animator->playback, animator->placed.model, &motion, now);
    if (seeks) {
        nd_seek_motion(&animator->playback, animator->placed.model, time, now);
    }
    return 0;
}

static int current_clip(lua_State *L) {
    const script_body *body = script_check_shown_body(L);
    script_limit_arguments(L, 1);
    const script_animator *animator = script_push_animator(L, 1);
    if (!animator) {
        return 1;
    }
    const nd_model *model = animator->state->placed.model;
    nd_playback_status status = nd_describe_playback(&animator->state->playback, model,
                                                     script_instant_of(L, body->owner).time);
    if (status.clip == ND_MODEL_NONE) {
        lua_pushnil(L);
        return 1;
    }
    lua_pushstring(L, model->clips[status.clip].name);
    lua_pushnumber(L, status.time);
    lua_pushboolean(L, status.finished);
    return 3;
}

void script_open_animate(lua_State *L) {
    static const luaL_Reg methods[] = {{"animate", animate}, {"current_clip", current_clip}, {0}};
    script_add_methods(L, SCRIPT_BODY, methods);
    script_add_methods(L, SCRIPT_CHARACTER, methods);
}
