// The public functions that take ticks, and that read what came of them: poses, events and camera.
#include "entry.h"
#include "precompiled.h"
#include "quat.h"
#include "values.h"

#include <math.h>

// Returns an array with room for `wanted` items, and with the contents of `items`. Raises if memory
// runs out, and `items` is then still valid.
static void *reserve(lua_State *L, void *items, uint32_t *capacity, uint32_t wanted,
                     size_t item_size) {
    if (wanted <= *capacity) {
        return items;
    }
    const nd_play_def *def = &play_of(L)->def;
    wanted += wanted / 2;
    items = def->allocate(def->context, items, *capacity * item_size, wanted * item_size);
    if (!items) {
        luaL_error(L, "not enough memory");
    }
    *capacity = wanted;
    return items;
}

// Adds the last tick's events to those that the next frame will have.
static void collect_events(lua_State *L, bool is_repeat) {
    nd_play *play = play_of(L);
    const nd_event *events;
    uint32_t count = nd_world_events(play->world, &events);
    play->new_events = reserve(L, play->new_events, &play->new_event_capacity,
                               play->new_event_count + count, sizeof *play->new_events);
    for (uint32_t i = 0; i < count; i++) {
        const nd_event *event = &events[i];
        play->new_events[play->new_event_count++] =
            (nd_play_event){.kind = event->kind,
                            .is_repeat = is_repeat,
                            .tick = play->info.tick,
                            .a = event->a,
                            .b = event->b,
                            .user_data_a = nd_body_get_user_data(play->world, event->a),
                            .user_data_b = nd_body_get_user_data(play->world, event->b),
                            .point = event->point,
                            .normal = event->normal,
                            .impulse = event->impulse,
                            .speed = event->speed};
    }
}

static void drop_oldest_events(nd_play *play, uint32_t threshold) {
    if (play->new_event_count > threshold) {
        memmove(play->new_events, play->new_events + play->new_event_count - ND_PLAY_MAX_EVENTS,
                ND_PLAY_MAX_EVENTS * sizeof *play->new_events);
        play->new_event_count = ND_PLAY_MAX_EVENTS;
    }
}

// A paused tick runs no physics, so the world still has the events of an earlier one.
static void take_tick_with_events(lua_State *L) {
    nd_play *play = play_of(L);
    nd_play_info before = play->info;
    uint64_t physics_ticks = nd_world_describe(play->world).tick;
    nd_world_report_events(play->world, true);
    lua_call(L, 0, 0);
    if (play->info.world_number == before.world_number &&
        nd_world_describe(play->world).tick != physics_ticks) {
        collect_events(L, before.is_repeat);
        // The list may grow to twice its limit, so that it is seldom moved.
        drop_oldest_events(play, 2 * ND_PLAY_MAX_EVENTS);
    }
}

static void take_ticks(lua_State *L, void *argument) {
    const nd_play *play = play_of(L);
    for (uint32_t left = *(uint32_t *)argument; left > 0 && !play->info.has_quit; left--) {
        play_push_method(L, "step");
        if (play->def.report_events && play->world) {
            take_tick_with_events(L);
        } else {
            lua_call(L, 0, 0);
        }
    }
}

bool nd_play_step(nd_play *play, uint32_t ticks) {
    return play_run(play, take_ticks, &ticks);
}

typedef struct advance {
    double seconds;
    float blend;
} advance;

static void take_due_ticks(lua_State *L, void *argument) {
    advance *call = argument;
    play_push_method(L, "count_due_ticks");
    lua_pushnumber(L, call->seconds);
    lua_call(L, 1, 2);
    uint32_t ticks = (uint32_t)lua_tointeger(L, -2);
    float blend = (float)lua_tonumber(L, -1);
    take_ticks(L, &ticks);
    call->blend = blend;
}

bool nd_play_advance(nd_play *play, double seconds, float *blend) {
    advance call = {seconds, .blend = 1};
    bool ok = play_run(play, take_due_ticks, &call);
    if (blend) {
        *blend = call.blend;
    }
    return ok;
}

// NaN gives 1.
static float clamp_blend(float blend) {
    return fmaxf(fminf(blend, 1), 0);
}

static nd_play_body read_body(const nd_world *world, nd_body body, const nd_body_settings *settings,
                              float blend) {
    nd_play_body read = {.body = body,
                         .user_data = nd_body_get_user_data(world, body),
                         .color = settings->color,
                         .type = settings->type};
    nd_body_state state;
    nd_body_get_state(world, body, &state, NULL);
    read.velocity = state.velocity;
    nd_body_get_blended_pose(world, body, clamp_blend(blend), &read.pose, NULL);
    if (!settings->hidden && (!settings->sensor || settings->visual)) {
        read.shape = settings->visual ? settings->visual : settings->shape;
        read.shape_id = nd_shape_describe(read.shape).digest;
    }
    return read;
}

uint32_t nd_play_bodies(const nd_play *play, float blend, bool with_static, nd_play_body *bodies,
                        uint32_t capacity) {
    uint32_t count = 0;
    nd_body_settings settings;
    for (nd_body body = {0}; play->world && nd_body_next(play->world, &body);) {
        nd_body_get_settings(play->world, body, &settings, NULL);
        if ((with_static || settings.type != ND_BODY_STATIC) && count++ < capacity) {
            bodies[count - 1] = read_body(play->world, body, &settings, blend);
        }
    }
    return count;
}

bool nd_play_get_body(nd_play *play, nd_body body, float blend, nd_play_body *out) {
    nd_body_settings settings;
    nd_error error = {.message = "no level is open"};
    if (!play->world || !nd_body_get_settings(play->world, body, &settings, &error)) {
        return play_fail(play, "%s", error.message);
    }
    *out = read_body(play->world, body, &settings, blend);
    return true;
}

// Continues a hash with all that decides how a static body looks.
static uint64_t hash_scenery(uint64_t hash, const nd_play_body *body) {
    const struct {
        uint64_t hash, shape_id;
        nd_pose pose;
        nd_color color;
        uint32_t generation;
    } look = {hash, body->shape_id, body->pose, body->color, body->body.generation};
    return script_digest_source((const char *)&look, sizeof look);
}

static void read_bodies(lua_State *L, float blend) {
    nd_play *play = play_of(L);
    nd_play_frame *frame = &play->frame;
    frame->body_count = 0;
    frame->scenery_id = play->info.world_number;
    nd_body_settings settings;
    for (nd_body handle = {0}; nd_body_next(play->world, &handle);) {
        nd_body_get_settings(play->world, handle, &settings, NULL);
        bool is_static = settings.type == ND_BODY_STATIC;
        nd_play_body body = read_body(play->world, handle, &settings, is_static ? 1 : blend);
        if (is_static) {
            frame->scenery_id = hash_scenery(frame->scenery_id, &body);
        } else {
            frame->bodies = play->bodies =
                reserve(L, play->bodies, &play->body_capacity, frame->body_count + 1, sizeof body);
            play->bodies[frame->body_count++] = body;
        }
    }
}

// The two lists of events change places.
static void hand_over_events(nd_play *play) {
    drop_oldest_events(play, ND_PLAY_MAX_EVENTS);
    nd_play_event *events = play->new_events;
    uint32_t capacity = play->new_event_capacity;
    play->new_events = play->frame_events;
    play->new_event_capacity = play->frame_event_capacity;
    play->frame.events = play->frame_events = events;
    play->frame_event_capacity = capacity;
    play->frame.event_count = play->new_event_count;
    play->new_event_count = 0;
}

static void read_frame(lua_State *L, void *argument) {
    const advance *call = argument;
    nd_play *play = play_of(L);
    play_push_method(L, "update_camera");
    lua_pushnumber(L, call->seconds);
    lua_pushnumber(L, call->blend);
    lua_call(L, 2, 3);
    play->frame.camera = (nd_pose){script_check_vec3(L, 1, "the camera's position"),
                                   script_check_quat(L, 2, "the camera's rotation")};
    play->frame.fov_deg = (float)lua_tonumber(L, 3);
    read_bodies(L, call->blend);
    hand_over_events(play);
}

const nd_play_frame *nd_play_read_frame(nd_play *play, double dt, float blend) {
    return play_run(play, read_frame, &(advance){dt, clamp_blend(blend)}) ? &play->frame : NULL;
}
