// nadir run: the main loop, in a window or headless. The level itself is
// scripts/nadir/session.lua's.
#include "capture.h"
#include "commands.h"
#include "draw.h"
#include "handles.h"
#include "interpreter.h"
#include "quat.h"

#include <math.h>
#include <stdio.h>
#include <time.h>

#define HEADLESS_SECONDS 10
#define NOTICE_COLOR ((nd_color){1, 0.85f, 0.3f})

// After a stall, or when ticks take longer than they last, play slows down instead of falling ever
// further behind: a frame never makes up more time than this, in seconds.
#define LONGEST_FRAME 0.25
// Where nothing waits for the display, frames are spaced at least this far apart.
#define SHORTEST_FRAME (1.0 / 250)
#define WATCH_INTERVAL 0.05
// In ticks. A tick's time, times the rate, may fall just short of 1.
#define ROUNDING 1e-6

// What stays on the Lua stack throughout.
enum {
    SESSION = 2,
    WORLD,
    DRAW
};

typedef struct level_run {
    const host_options *options;
    lua_State *L;
    const nd_world *world;
    nd_view *view;
    nd_overlay *overlay;
    double rate;
    double ticks_left;
    int status;
} level_run;

static double clock_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static void push_method(lua_State *L, const char *name) {
    lua_getfield(L, SESSION, name);
    lua_pushvalue(L, SESSION);
}

// Calls a method of the session that answers yes or no.
static bool ask(lua_State *L, const char *name) {
    push_method(L, name);
    lua_call(L, 1, 1);
    bool answer = lua_toboolean(L, -1);
    lua_pop(L, 1);
    return answer;
}

// These read a field of the table on top of the stack.
static nd_point vector_field(lua_State *L, const char *name) {
    lua_getfield(L, -1, name);
    nd_point vector = script_check_vec3(L, -1, name);
    lua_pop(L, 1);
    return vector;
}

static float number_field(lua_State *L, const char *name) {
    lua_getfield(L, -1, name);
    float number = (float)lua_tonumber(L, -1);
    lua_pop(L, 1);
    return number;
}

// From the session's `Shown`, on top of the stack.
static void read_shown(lua_State *L, nd_frame *frame, nd_overlay *overlay) {
    int shown = lua_gettop(L);
    frame->camera.position = vector_field(L, "position");
    frame->fov_deg = number_field(L, "fov_deg");
    lua_getfield(L, shown, "rotation");
    frame->camera.rotation = script_check_quat(L, -1, "rotation");
    lua_getfield(L, shown, "stars");
    frame->stars = lua_toboolean(L, -1);
    if (lua_getfield(L, shown, "shadow") == LUA_TTABLE) {
        nd_point up = vector_field(L, "up");
        frame->shadow.spot = vector_field(L, "spot");
        frame->shadow.up = (nd_vec3){(float)up.x, (float)up.y, (float)up.z};
        frame->shadow.radius = number_field(L, "radius");
    }
    if (lua_getfield(L, shown, "alert") == LUA_TSTRING) {
        nd_overlay_alert(overlay, lua_tostring(L, -1));
    }
    if (lua_getfield(L, shown, "notice") == LUA_TSTRING) {
        nd_overlay_print(overlay, lua_tostring(L, -1), NOTICE_COLOR);
    }
    lua_settop(L, shown);
}

// Runs the camera and the level's `draw`.
static nd_frame compose_frame(level_run *run, double dt, double blend) {
    lua_State *L = run->L;
    blend = ask(L, "is_still") ? 1 : blend; // A paused world would otherwise shake.
    nd_overlay_clear(run->overlay);
    push_method(L, "frame");
    lua_pushnumber(L, dt);
    lua_pushnumber(L, blend);
    lua_pushvalue(L, DRAW);
    lua_call(L, 4, 1);
    nd_frame frame = {run->world, (float)blend, .overlay = run->overlay};
    read_shown(L, &frame, run->overlay);
    lua_pop(L, 1);
    return frame;
}

// GLFW is on the C stack here, so no error may be thrown past it.
static void on_control(void *context, const char *control, float value) {
    lua_State *L = context;
    push_method(L, "control");
    lua_pushstring(L, control);
    lua_pushnumber(L, value);
    if (lua_pcall(L, 3, 0, 0) != LUA_OK) {
        lua_pop(L, 1);
    }
}

// The simulated time that goes with this much real time.
static double pace(lua_State *L, double seconds) {
    push_method(L, "pace");
    lua_pushnumber(L, seconds);
    lua_call(L, 2, 1);
    seconds = lua_tonumber(L, -1);
    lua_pop(L, 1);
    return seconds;
}

static void check_view(level_run *run, bool ok, const nd_error *error) {
    if (!ok) {
        bool no_window = !run->view && !run->options->headless;
        luaL_error(run->L, "%s%s", error->message,
                   no_window ? "; --headless runs without one" : "");
    }
}

static void open_view(level_run *run, const char *title) {
    nd_error error;
    run->view = nd_view_open(&(nd_view_def){run->options->width, run->options->height, title,
                                            NADIR_DATA_FOLDER "/shaders"},
                             &error);
    check_view(run, run->view, &error);
}

// A camera that follows smoothly has to have followed, so a screenshot needs a frame for each tick.
static void run_at_full_speed(level_run *run) {
    const char *folder = run->options->frames;
    for (long number = 1; run->ticks_left > 0 && ask(run->L, "tick"); run->ticks_left--, number++) {
        if (run->view) {
            nd_frame frame = compose_frame(run, 1 / run->rate, 1);
            nd_error error;
            check_view(run,
                       !folder || (nd_view_draw(run->view, &frame, &error) &&
                                   host_save_frame(run->view, folder, number, &error)),
                       &error);
        }
    }
}

static void adopt_world(level_run *run) {
    run->world = script_check_world(run->L, WORLD)->world;
    run->rate = nd_world_describe(run->world).settings.rate;
}

static void change_level(level_run *run) {
    lua_State *L = run->L;
    push_method(L, "change_level");
    lua_call(L, 1, 1);
    if (!lua_isnil(L, -1)) {
        double seconds_left = run->ticks_left / run->rate;
        lua_copy(L, -1, WORLD);
        adopt_world(run);
        run->ticks_left = round(seconds_left * run->rate);
        lua_getfield(L, SESSION, "title");
        nd_view_set_title(run->view, lua_tostring(L, -1));
        lua_pop(L, 1);
        lua_gc(L, LUA_GCCOLLECT); // The old world has memory and threads that Lua does not count.
    }
    lua_pop(L, 1);
}

static void serve_window(level_run *run) {
    change_level(run);
    nd_view_want_mouse(run->view, ask(run->L, "wants_mouse"));
    if (ask(run->L, "wants_screenshot")) {
        host_take_screenshot(run->view);
    }
    if (ask(run->L, "wants_full_screen_toggled")) {
        nd_view_toggle_full_screen(run->view);
    }
}

static void run_in_real_time(level_run *run) {
    bool windowed = !run->options->headless;
    double last_frame = clock_seconds(), last_watch = last_frame, owed_ticks = 0;
    while (run->ticks_left > 0 && (!windowed || nd_view_poll(run->view, on_control, run->L))) {
        double now = clock_seconds(), dt = pace(run->L, fmin(now - last_frame, LONGEST_FRAME));
        last_frame = now;
        if (now - last_watch >= WATCH_INTERVAL) {
            last_watch = now;
            ask(run->L, "watch");
        }
        // Time passes while an error holds play, so that --seconds still ends the run.
        for (owed_ticks += dt * run->rate; owed_ticks >= 1 - ROUNDING && run->ticks_left > 0;
             run->ticks_left--) {
            ask(run->L, "tick");
            owed_ticks = clock_seconds() - now < LONGEST_FRAME ? owed_ticks - 1 : 0;
        }
        if (run->view) {
            nd_frame frame = compose_frame(run, dt, fmin(fmax(owed_ticks, 0), 1));
            nd_error error;
            check_view(run, !windowed || nd_view_draw(run->view, &frame, &error), &error);
        }
        if (windowed) {
            serve_window(run);
        }
        double spare = SHORTEST_FRAME - (clock_seconds() - now);
        if (spare > 0) {
            nanosleep(&(struct timespec){0, (long)(spare * 1e9)}, NULL);
        }
    }
}

static void save_screenshot(level_run *run) {
    nd_frame frame = compose_frame(run, 1 / run->rate, 1);
    nd_error error;
    check_view(run,
               nd_view_draw(run->view, &frame, &error) &&
                   nd_view_save(run->view, run->options->screenshot, &error),
               &error);
}

// Leaves the session, its world and a draw object on the stack.
static bool open_session(level_run *run) {
    lua_State *L = run->L;
    host_push_library_function(L, "nadir.session", "open");
    lua_pushstring(L, run->options->picker ? NULL : run->options->paths[0]);
    lua_call(L, 1, 2);
    if (lua_isnil(L, SESSION)) {
        run->status = (int)lua_tointeger(L, -1);
        return false;
    }
    adopt_world(run);
    run->overlay = script_push_draw(L);
    return true;
}

static int play(lua_State *L) {
    level_run *run = lua_touserdata(L, 1);
    const host_options *options = run->options;
    run->L = L;
    if (!open_session(run)) {
        return 0;
    }
    bool real_time = !options->headless || options->watch;
    double seconds = options->seconds >= 0 ? options->seconds
                     : real_time           ? HUGE_VAL
                                           : HEADLESS_SECONDS;
    run->ticks_left = round(seconds * run->rate);
    if (options->screenshot || options->frames || !options->headless) {
        lua_getfield(L, SESSION, "title");
        open_view(run, options->headless ? NULL : lua_tostring(L, -1));
    }
    if (real_time) {
        run_in_real_time(run);
    } else {
        run_at_full_speed(run);
    }
    if (options->screenshot) {
        save_screenshot(run);
    }
    run->status = ask(L, "has_failed") ? EXIT_FAILED : EXIT_OK;
    if (options->hash && run->status == EXIT_OK) {
        lua_getfield(L, WORLD, "hash");
        lua_pushvalue(L, WORLD);
        lua_call(L, 1, 1);
        puts(lua_tostring(L, -1));
    }
    return 0;
}

int host_run_level(const host_options *options) {
    level_run run = {.options = options};
    bool ok = host_with_interpreter(options, play, &run);
    nd_view_close(run.view);
    return ok ? run.status : EXIT_FAILED;
}
