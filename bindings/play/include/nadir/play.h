// Runs Nadir's levels and classes inside another program, which is called the host. Link
// libnadir-play, which holds the simulation, a private Lua and all the shipped scripts.
//
// Errors. A function that can fail returns false or NULL, and nd_play_error then gives the cause.
// A script's error has its file and line, and the play can always be used again afterwards.
//
// Threads. Plays share nothing, so different threads may use different plays at once. A play may
// move from thread to thread, but only one may use it at a time. Callbacks run on that thread.
//
// Memory. Nadir copies whatever the host passes in. Each pointer that Nadir returns belongs to the
// play, and its function says how long it is valid.
//
// The ABI. A program that was built with this header works with every later library that has the
// same ND_PLAY_ABI_VERSION. A struct that the host fills in starts with its own size, and zero is
// the default for each of its fields. A struct that Nadir returns a pointer to may grow at its end.
// A struct that is kept in arrays never changes. An enum may get more values.
#ifndef NADIR_PLAY_H
#define NADIR_PLAY_H

#include "nadir/event.h"

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

// The number in the shared library's name: libnadir-play.so.1.
#define ND_PLAY_ABI_VERSION 1

#define ND_PLAY_MAX_PLAYERS 4
// The most events that a play keeps until a frame is read. Older ones are dropped.
#define ND_PLAY_MAX_EVENTS 65536
// Limits on one value that passes between the host and Lua: how deeply its tables may nest, and
// how many keys and values they may hold in all.
#define ND_PLAY_MAX_VALUE_DEPTH 32
#define ND_PLAY_MAX_VALUE_ITEMS 1000000

// A running level, with a Lua state of its own.
typedef struct nd_play nd_play;

// Returns the library's ND_PLAY_ABI_VERSION, and its release, such as "0.1.0".
uint32_t nd_play_abi_version(void);
const char *nd_play_version(void);

// ---- Creating a play, and opening a level ----

// Allocates, resizes and frees memory. `block` is NULL for a new block, and `old_size` is then 0. A
// `size` of 0 frees the block. Returns memory that is aligned as malloc's is, or NULL if there is
// none. A world's worker threads may call it too, unless `threads` is 1.
typedef void *nd_play_allocator(void *context, void *block, size_t old_size, size_t size);

typedef enum nd_log_kind {
    ND_LOG_PRINT,  // A script called `print`.
    ND_LOG_NOTICE, // Nadir has something to say, such as that a recording could not be written.
} nd_log_kind;

// Receives one line of output, with no newline at its end.
typedef void nd_play_logger(void *context, nd_log_kind kind, const char *line);

// Reads one of the project's files: a script, a mesh or an image. `path` is relative to the
// project, as in "levels/main.lua". Returns the file's bytes and sets `*size`, or returns NULL if
// there is no such file. The bytes must stay valid until the loader is next called, or until the
// nd_play function that called it returns.
typedef const void *nd_play_loader(void *context, const char *path, size_t *size);

// The settings that a play is created with. Start from `nd_play_def def = {sizeof def};`.
typedef struct nd_play_def {
    uint32_t size; // sizeof(nd_play_def).
    // Threads for the physics, including the caller's. 0 means one per processor, up to 8. They
    // start only if a world is large enough to need them.
    int32_t threads;
    // The folder that `nadir run` would be started in. NULL means the working folder.
    const char *project;
    // A copy of Nadir's scripts/ folder, to use in place of the one that is built into the library.
    const char *script_folder;
    // Ticks per second and the random seed, for a level that sets none. A rate of 0 means 60.
    double rate;
    int64_t seed;
    // Seconds for which one call into a script may run. 0 means 5, and -1 means no limit.
    double time_limit;
    // Megabytes that scripts may use. 0 means 2048, and -1 means no limit.
    int32_t memory_limit;
    bool trusted;       // Turns the sandbox off, as --trusted does.
    bool report_events; // Whether frames list events. Tracking contacts takes some time.
    // Whether a tick or a call that fails is undone. This costs a checkpoint before each one.
    // Otherwise, whatever the script did before its error stays done.
    bool undo_errors;

    void *context;               // Passed to each of the next three.
    nd_play_allocator *allocate; // NULL means realloc and free.
    nd_play_logger *log;         // NULL drops all output.
    nd_play_loader *load;        // If set, the project's files come from here, and not from disk.
} nd_play_def;

// Creates a play that has no level yet. `def` may be NULL, for all the defaults. On failure,
// returns NULL and fills in `error`, which may be NULL too.
nd_play *nd_play_create(const nd_play_def *def, nd_error *error);

// Finishes any recording, and frees the play with all its checkpoints. `play` may be NULL. Do not
// call this from one of the play's own callbacks.
void nd_play_destroy(nd_play *play);

// Returns why the last call that failed did so, or "" if none has. The text may have several
// lines, and is valid until another call fails.
const char *nd_play_error(const nd_play *play);

// Loads a level and runs its `build`. `level` is whatever `nadir run` takes: a file, or the name of
// one of the project's levels or of a shipped one, such as "race". It may also be a project's
// folder, to open its level "main", or NULL, to open an empty level.
//
// The level replaces the one that was open, whose checkpoints and recording end. If it fails to
// load, the old one carries on.
bool nd_play_open(nd_play *play, const char *level);

// ---- Input and time ----

// Sets one of a player's actions, such as "throttle" or "jump", which then keeps its value. Players
// are numbered from 1. A change from 0 is a press, which the next tick sees even if the action is
// back at 0 by then.
bool nd_play_set_action(nd_play *play, int32_t player, const char *action, double value);

// Sets a control, such as "w" or "pad_left_x", which moves the actions that the level binds it to.
// For "mouse_x", "mouse_y" and "mouse_wheel", the value is a movement.
bool nd_play_send_control(nd_play *play, int32_t player, const char *control, double value);

// Sets the rotation of a player's view, which characters steer by. Use this if the host has a
// camera of its own. With NULL, player 1's view follows the level's camera again.
bool nd_play_set_view(nd_play *play, int32_t player, const nd_quat *rotation);

// Takes a number of ticks, and stops at the first that fails.
bool nd_play_step(nd_play *play, uint32_t ticks);

// Takes the ticks that are due after `seconds` more of real time, at the level's time scale. It
// catches up on a quarter of a second at most. `*blend` is set to the fraction of a tick that is
// left over, for nd_play_read_frame. `blend` may be NULL.
bool nd_play_advance(nd_play *play, double seconds, float *blend);

typedef struct nd_play_info {
    uint64_t tick; // Ticks taken since nd_play_open. A restore turns this back.
    double rate;   // Ticks per second.
    // Goes up whenever the play gets another world: at nd_play_open, and when a script loads a
    // level or restarts. A body's handle means nothing in another world.
    uint32_t world_number;
    bool has_quit; // Whether a script has called nadir.quit, after which ticks do nothing.
    // Whether the running tick, or else the coming one, was taken once already, before a restore.
    // Scripts print nothing in such a tick, and a host should play no sound.
    bool is_repeat;
    bool is_recording;
} nd_play_info;

// Returns the play's counters. The pointer is valid, and kept up to date, as long as the play is.
const nd_play_info *nd_play_describe(const nd_play *play);

// Returns the hash of the physical state, which `nadir run --hash` prints in hexadecimal. Returns 0
// if no level is open.
uint64_t nd_play_hash(const nd_play *play);

// ---- Reading what to draw ----

// A body, as a host needs it for one frame.
typedef struct nd_play_body {
    nd_body body;
    void *user_data; // What nd_play_set_user_data gave it, or NULL.
    nd_pose pose;    // Of the shape's origin, blended between the last two ticks.
    nd_velocity velocity;
    // The shape to draw, or NULL if the body is hidden or is a plain sensor. It is valid until the
    // play next changes. nd_shape_tessellate makes triangles of it.
    const nd_shape *shape;
    // Equal for shapes that are made from the same numbers, so use it as the key of a mesh cache.
    uint64_t shape_id;
    nd_color color;
    nd_body_type type;
} nd_play_body;

// Something that happened in a tick. nadir/event.h describes the kinds, and the fields of each.
typedef struct nd_play_event {
    nd_event_kind kind;
    bool is_repeat; // Whether its tick was taken once already, before a restore.
    uint64_t tick;  // The play's tick count after the tick in which it happened.
    nd_body a, b;
    void *user_data_a, *user_data_b; // These are given even if the body has been destroyed.
    nd_point point;
    nd_vec3 normal;
    float impulse, speed;
} nd_play_event;

typedef struct nd_play_frame {
    const nd_play_body *bodies;  // Every dynamic and kinematic body.
    const nd_play_event *events; // Those since the last frame, if `report_events` is set.
    uint32_t body_count, event_count;
    // Changes whenever a static body is added, removed, moved or given another look. Read the
    // static bodies again then, with nd_play_bodies.
    uint64_t scenery_id;
    nd_pose camera; // The level's camera, which looks along its local -Z axis.
    float fov_deg;  // Its vertical field of view, in degrees.
} nd_play_frame;

// Runs the level's camera for a frame of `dt` seconds, and returns all that moves. `blend` runs
// from 0, for the poses before the last tick, to 1, for the current ones. The result is valid until
// the next frame is read.
//
// A `dt` of 0 leaves the camera where it was. Running the camera also sets player 1's view.
const nd_play_frame *nd_play_read_frame(nd_play *play, double dt, float blend);

// Returns the number of moving bodies, or of all bodies if `with_static` is set, and writes up to
// `capacity` of them to `bodies`. This runs no script.
uint32_t nd_play_bodies(const nd_play *play, float blend, bool with_static, nd_play_body *bodies,
                        uint32_t capacity);

// Reads one body.
bool nd_play_get_body(nd_play *play, nd_body body, float blend, nd_play_body *out);

// Returns the number of triangles that draw a shape of any kind, and writes up to `capacity` of
// them to `corners`, as three positions each, counter-clockwise from outside. Pass a `capacity` of
// 0 to get only the number.
uint32_t nd_shape_tessellate(const nd_shape *shape, nd_vec3 *corners, uint32_t capacity);

// Finds the body, vehicle or character that has a name, and gives its body.
bool nd_play_find(nd_play *play, const char *name, nd_body *body);

// Attaches the host's own pointer to a body. nadir/user_data.h says how long it lasts.
bool nd_play_set_user_data(nd_play *play, nd_body body, void *user_data);

// Returns the world, for ray casts and the other functions of nadir/nadir.h that only read. It is
// valid until `world_number` changes. Returns NULL if no level is open.
const nd_world *nd_play_world(const nd_play *play);

// ---- Values ----

typedef enum nd_value_type {
    ND_VALUE_NIL,
    ND_VALUE_BOOLEAN,  // `number` is 1 or 0.
    ND_VALUE_NUMBER,   // `number`.
    ND_VALUE_INTEGER,  // `integer`. Nadir sets `number` too.
    ND_VALUE_STRING,   // `text` has `count` bytes. With a `count` of 0, it ends at its first zero.
    ND_VALUE_VECTOR,   // `vector`, for a vec3.
    ND_VALUE_ROTATION, // `rotation`, for a quat.
    ND_VALUE_BODY,     // `body`.
    ND_VALUE_INSTANCE, // The vehicle or character whose body is `body`.
    ND_VALUE_LIST,     // `items` has `count` values. An empty table comes from Lua as a list.
    ND_VALUE_TABLE,    // `items` has `count` pairs: a key, its value, the next key, and so on.
    // Anything else from Lua, such as a function, or a table within itself. `text` names its type.
    // The host cannot pass this in.
    ND_VALUE_OTHER,
} nd_value_type;

// A Lua value. All zeros is nil. The `text` of a value from Nadir always has a zero after it. Its
// `text` and `items` are valid until the play next gives a value.
typedef struct nd_value {
    nd_value_type type;
    uint32_t count;
    double number;
    int64_t integer;
    const char *text;
    const struct nd_value *items;
    nd_body body;
    nd_point vector;
    nd_quat rotation;
} nd_value;

// ---- Changing the world. A recording holds each of these calls ----

// A body of the host's own. Start from `nd_play_body_def def = {sizeof def};`.
typedef struct nd_play_body_def {
    uint32_t size;       // sizeof(nd_play_body_def).
    nd_body_type type;   // Static by default.
    nd_shape_kind shape; // Any kind but a compound. nadir/shape.h describes each.
    nd_vec3 box_size;    // For a box: the full length of each side.
    float radius;        // For a sphere, a capsule or a cylinder.
    float height;        // For a capsule or a cylinder.
    // For a hull or a mesh.
    const nd_vec3 *vertices;
    uint32_t vertex_count;
    // For a mesh: three zero-based indices for each triangle, counter-clockwise from the front.
    uint32_t triangle_count;
    const uint32_t *indices;
    // For a heightfield: heights[row * columns + column], with samples `cell` apart.
    const float *heights;
    uint32_t columns, rows;
    float cell;

    nd_pose pose;     // A rotation of all zeros stands for the identity, here and below.
    const char *name; // May be NULL.
    // A table of any other fields of `world:body`, such as `friction` or `layer`. May be NULL.
    const nd_value *fields;
} nd_play_body_def;

// Adds a body, which reloads leave alone. `body` may be NULL.
bool nd_play_add_body(nd_play *play, const nd_play_body_def *def, nd_body *body);

// Spawns a vehicle or a character from the class in a module, such as "vehicles.racer". `player` is
// the player who drives it, or 0 for none. Player 1's becomes `state.player`, which the camera
// follows, unless the level has one. `options` is a table of any other options of `world:spawn`.
// `options` and `body` may be NULL.
bool nd_play_spawn(nd_play *play, const char *class_name, const nd_pose *pose, int32_t player,
                   const nd_value *options, nd_body *body);

// Moves a body. A kinematic one gets there during the next tick, and carries what rests on it. Any
// other is teleported.
bool nd_play_move_body(nd_play *play, nd_body body, const nd_pose *pose);

// Destroys a body, along with the vehicle or character that it belongs to.
bool nd_play_remove_body(nd_play *play, nd_body body);

// ---- Scripts ----

// These read and set a field of the level's `state`. A path is names and list indices with dots
// between them, such as "score" or "entries.2.laps". "" reads the whole of `state`. A recording
// holds each change.
bool nd_play_get_state(nd_play *play, const char *path, nd_value *value);
bool nd_play_set_state(nd_play *play, const char *path, const nd_value *value);

// Runs a Lua expression or statements, such as "state.door:open(...)". The code sees up to 100
// arguments as `...`, and has `nadir`, `world`, `state`, `player`, `level`, `input` and the level's
// globals. `result` gets its first result, and may be NULL. A recording holds the call.
bool nd_play_call(nd_play *play, const char *code, const nd_value *arguments, uint32_t count,
                  nd_value *result);

// Like nd_play_call, for code that only reads, and which a recording leaves out. As in a camera,
// changing the simulation is an error. The code must not change tables that ticks read, either.
bool nd_play_query(nd_play *play, const char *code, const nd_value *arguments, uint32_t count,
                   nd_value *result);

// A function of the host's that scripts can call. `*result` starts as nil, and whatever it points
// to must outlive the function. To raise an error in the script, return false, with a message as a
// string in `*result`.
//
// It may use the nd_play functions that take a const play, nd_play_get_body and
// nd_play_set_user_data. The others fail.
typedef bool nd_play_function(void *context, const nd_value *arguments, uint32_t count,
                              nd_value *result);

// Gives scripts a function, as `nadir.host.<name>`. Call this before nd_play_open. A recording
// holds each result, so it plays without the host.
bool nd_play_define(nd_play *play, const char *name, nd_play_function *function, void *context);

// ---- Tunables and reloading. A recording holds each change ----

// Reads the value of a tunable that a script has declared with nadir.tune.
bool nd_play_get_tunable(nd_play *play, const char *name, nd_value *value);

// Sets a tunable, or with NULL or nil, gives it its default again. Before nd_play_open, this sets a
// starting value, as --set does.
bool nd_play_set_tunable(nd_play *play, const char *name, const nd_value *value);

// Sets each tunable in a tuning file that the window has saved. Before nd_play_open, these are
// starting values, as with --tuning.
bool nd_play_load_tuning(nd_play *play, const char *path);

// Gives a list of the tunables. Each is a table with `name`, `value` and `default`, and with `min`,
// `max`, `step` and `choices` if it has them.
bool nd_play_list_tunables(nd_play *play, nd_value *list);

// Loads the scripts again, and keeps the world and `state`. If that fails, the old code carries on.
bool nd_play_reload(nd_play *play);

// Reloads if any of the play's files has been saved since it was last read. Call this once in a
// frame, or less often. `reloaded` may be NULL.
bool nd_play_reload_if_saved(nd_play *play, bool *reloaded);

// ---- Checkpoints and recordings ----

// Saves the whole play: its world, its scripts' state and code, its tuning and the players' input.
// Returns a number that stands for the checkpoint, or 0 on failure.
uint64_t nd_play_checkpoint(nd_play *play);

// Returns the play to a checkpoint. Checkpoints may be restored often, and in any order. Bodies
// that existed then have the same handles again, and the handles of later ones become stale.
bool nd_play_restore(nd_play *play, uint64_t checkpoint);

// Frees a checkpoint.
bool nd_play_drop_checkpoint(nd_play *play, uint64_t checkpoint);

// Starts writing a recording that `nadir replay` plays. A recording begins with its level, so call
// this before nd_play_open, or before the first tick or change after it. With NULL, finishes the
// recording, and fails if any of it could not be written.
bool nd_play_record(nd_play *play, const char *path);

#ifdef __cplusplus
}
#endif

#endif
