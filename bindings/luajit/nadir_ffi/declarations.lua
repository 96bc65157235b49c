-- The declarations of <nadir/play.h> and <nadir/vector.h>, for LuaJIT's FFI.
-- Generated from the C headers by bindings/generator/generate.py. Do not edit.

require("ffi").cdef [[
enum { ND_PLAY_ABI_VERSION = 1 };
enum { ND_PLAY_MAX_PLAYERS = 4 };
enum { ND_PLAY_MAX_EVENTS = 65536 };
enum { ND_PLAY_MAX_VALUE_DEPTH = 32 };
enum { ND_PLAY_MAX_VALUE_ITEMS = 1000000 };
typedef enum { ND_LOG_PRINT = 0, ND_LOG_NOTICE = 1 } nd_log_kind;
typedef enum {
    ND_ERROR_NONE = 0,
    ND_ERROR_ARGUMENT = 1,
    ND_ERROR_STALE_HANDLE = 2,
    ND_ERROR_MEMORY = 3,
    ND_ERROR_PLATFORM = 4,
    ND_ERROR_LIMIT = 5 } nd_error_code;
typedef enum { ND_BODY_STATIC = 0, ND_BODY_KINEMATIC = 1, ND_BODY_DYNAMIC = 2 } nd_body_type;
typedef enum {
    ND_EVENT_CONTACT = 0,
    ND_EVENT_SEPARATE = 1,
    ND_EVENT_ENTER = 2,
    ND_EVENT_LEAVE = 3,
    ND_EVENT_BREAK = 4,
    ND_EVENT_JUMP = 5,
    ND_EVENT_LAND = 6,
    ND_EVENT_CRUSH = 7,
    ND_EVENT_FIELD_CHANGE = 8,
    ND_EVENT_PLANET_CHANGE = 9,
    ND_EVENT_LOST = 10,
    ND_EVENT_OUT_OF_BOUNDS = 11,
    ND_EVENT_IMPACT = 12 } nd_event_kind;
typedef enum {
    ND_SHAPE_SPHERE = 0,
    ND_SHAPE_CAPSULE = 1,
    ND_SHAPE_BOX = 2,
    ND_SHAPE_HULL = 3,
    ND_SHAPE_CYLINDER = 4,
    ND_SHAPE_COMPOUND = 5,
    ND_SHAPE_MESH = 6,
    ND_SHAPE_HEIGHTFIELD = 7 } nd_shape_kind;
typedef enum {
    ND_VALUE_NIL = 0,
    ND_VALUE_BOOLEAN = 1,
    ND_VALUE_NUMBER = 2,
    ND_VALUE_INTEGER = 3,
    ND_VALUE_STRING = 4,
    ND_VALUE_VECTOR = 5,
    ND_VALUE_ROTATION = 6,
    ND_VALUE_BODY = 7,
    ND_VALUE_INSTANCE = 8,
    ND_VALUE_LIST = 9,
    ND_VALUE_TABLE = 10,
    ND_VALUE_OTHER = 11 } nd_value_type;
typedef void *nd_play_allocator(void *context, void *block, size_t old_size, size_t size);
typedef void nd_play_logger(void *context, nd_log_kind kind, const char *line);
typedef const void *nd_play_loader(void *context, const char *path, size_t *size);
typedef struct nd_play_def nd_play_def;
struct nd_play_def {
    uint32_t size;
    int32_t threads;
    const char *project;
    const char *script_folder;
    double rate;
    int64_t seed;
    double time_limit;
    int32_t memory_limit;
    bool trusted;
    bool report_events;
    bool undo_errors;
    void *context;
    nd_play_allocator *allocate;
    nd_play_logger *log;
    nd_play_loader *load;
};
typedef struct nd_error nd_error;
struct nd_error {
    nd_error_code code;
    char message[256];
};
typedef struct nd_play nd_play;
typedef struct nd_quat nd_quat;
struct nd_quat {
    float x;
    float y;
    float z;
    float w;
};
typedef struct nd_play_info nd_play_info;
struct nd_play_info {
    uint64_t tick;
    double rate;
    uint32_t world_number;
    bool has_quit;
    bool is_repeat;
    bool is_recording;
};
typedef struct nd_body nd_body;
struct nd_body {
    uint32_t index;
    uint32_t generation;
};
typedef struct nd_point nd_point;
struct nd_point {
    double x;
    double y;
    double z;
};
typedef struct nd_pose nd_pose;
struct nd_pose {
    nd_point position;
    nd_quat rotation;
};
typedef struct nd_vec3 nd_vec3;
struct nd_vec3 {
    float x;
    float y;
    float z;
};
typedef struct nd_velocity nd_velocity;
struct nd_velocity {
    nd_vec3 linear;
    nd_vec3 angular;
};
typedef struct nd_shape nd_shape;
typedef struct nd_color nd_color;
struct nd_color {
    float red;
    float green;
    float blue;
};
typedef struct nd_play_body nd_play_body;
struct nd_play_body {
    nd_body body;
    void *user_data;
    nd_pose pose;
    nd_velocity velocity;
    const nd_shape *shape;
    uint64_t shape_id;
    nd_color color;
    nd_body_type type;
};
typedef struct nd_play_event nd_play_event;
struct nd_play_event {
    nd_event_kind kind;
    bool is_repeat;
    uint64_t tick;
    nd_body a;
    nd_body b;
    void *user_data_a;
    void *user_data_b;
    nd_point point;
    nd_vec3 normal;
    float impulse;
    float speed;
};
typedef struct nd_play_frame nd_play_frame;
struct nd_play_frame {
    const nd_play_body *bodies;
    const nd_play_event *events;
    uint32_t body_count;
    uint32_t event_count;
    uint64_t scenery_id;
    nd_pose camera;
    float fov_deg;
};
typedef struct nd_world nd_world;
typedef struct nd_value nd_value;
struct nd_value {
    nd_value_type type;
    uint32_t count;
    double number;
    int64_t integer;
    const char *text;
    const nd_value *items;
    nd_body body;
    nd_point vector;
    nd_quat rotation;
};
typedef struct nd_play_body_def nd_play_body_def;
struct nd_play_body_def {
    uint32_t size;
    nd_body_type type;
    nd_shape_kind shape;
    nd_vec3 box_size;
    float radius;
    float height;
    const nd_vec3 *vertices;
    uint32_t vertex_count;
    uint32_t triangle_count;
    const uint32_t *indices;
    const float *heights;
    uint32_t columns;
    uint32_t rows;
    float cell;
    nd_pose pose;
    const char *name;
    const nd_value *fields;
};
typedef bool nd_play_function(
    void *context,
    const nd_value *arguments,
    uint32_t count,
    nd_value *result);
uint32_t nd_play_abi_version(void);
const char *nd_play_version(void);
nd_play *nd_play_create(const nd_play_def *def, nd_error *error);
void nd_play_destroy(nd_play *play);
const char *nd_play_error(const nd_play *play);
bool nd_play_open(nd_play *play, const char *level);
bool nd_play_set_action(nd_play *play, int32_t player, const char *action, double value);
bool nd_play_send_control(nd_play *play, int32_t player, const char *control, double value);
bool nd_play_set_view(nd_play *play, int32_t player, const nd_quat *rotation);
bool nd_play_step(nd_play *play, uint32_t ticks);
bool nd_play_advance(nd_play *play, double seconds, float *blend);
const nd_play_info *nd_play_describe(const nd_play *play);
uint64_t nd_play_hash(const nd_play *play);
const nd_play_frame *nd_play_read_frame(nd_play *play, double dt, float blend);
uint32_t nd_play_bodies(
    const nd_play *play,
    float blend,
    bool with_static,
    nd_play_body *bodies,
    uint32_t capacity);
bool nd_play_get_body(nd_play *play, nd_body body, float blend, nd_play_body *out);
uint32_t nd_shape_tessellate(const nd_shape *shape, nd_vec3 *corners, uint32_t capacity);
bool nd_play_find(nd_play *play, const char *name, nd_body *body);
bool nd_play_set_user_data(nd_play *play, nd_body body, void *user_data);
const nd_world *nd_play_world(const nd_play *play);
bool nd_play_add_body(nd_play *play, const nd_play_body_def *def, nd_body *body);
bool nd_play_spawn(
    nd_play *play,
    const char *class_name,
    const nd_pose *pose,
    int32_t player,
    const nd_value *options,
    nd_body *body);
bool nd_play_move_body(nd_play *play, nd_body body, const nd_pose *pose);
bool nd_play_remove_body(nd_play *play, nd_body body);
bool nd_play_get_state(nd_play *play, const char *path, nd_value *value);
bool nd_play_set_state(nd_play *play, const char *path, const nd_value *value);
bool nd_play_call(
    nd_play *play,
    const char *code,
    const nd_value *arguments,
    uint32_t count,
    nd_value *result);
bool nd_play_query(
    nd_play *play,
    const char *code,
    const nd_value *arguments,
    uint32_t count,
    nd_value *result);
bool nd_play_define(nd_play *play, const char *name, nd_play_function *function, void *context);
bool nd_play_get_tunable(nd_play *play, const char *name, nd_value *value);
bool nd_play_set_tunable(nd_play *play, const char *name, const nd_value *value);
bool nd_play_load_tuning(nd_play *play, const char *path);
bool nd_play_list_tunables(nd_play *play, nd_value *list);
bool nd_play_reload(nd_play *play);
bool nd_play_reload_if_saved(nd_play *play, bool *reloaded);
uint64_t nd_play_checkpoint(nd_play *play);
bool nd_play_restore(nd_play *play, uint64_t checkpoint);
bool nd_play_drop_checkpoint(nd_play *play, uint64_t checkpoint);
bool nd_play_record(nd_play *play, const char *path);
nd_vec3 nd_vec3_add(nd_vec3 a, nd_vec3 b);
nd_vec3 nd_vec3_sub(nd_vec3 a, nd_vec3 b);
nd_vec3 nd_vec3_scale(nd_vec3 v, float factor);
float nd_vec3_dot(nd_vec3 a, nd_vec3 b);
nd_vec3 nd_vec3_cross(nd_vec3 a, nd_vec3 b);
float nd_vec3_length(nd_vec3 v);
nd_vec3 nd_vec3_normalized(nd_vec3 v);
nd_vec3 nd_vec3_lerp(nd_vec3 a, nd_vec3 b, float t);
nd_point nd_point_add(nd_point point, nd_vec3 offset);
nd_vec3 nd_point_sub(nd_point a, nd_point b);
nd_quat nd_quat_identity(void);
nd_quat nd_quat_axis_angle(nd_vec3 axis, float angle);
nd_quat nd_quat_between(nd_vec3 from, nd_vec3 to);
nd_quat nd_quat_look(nd_vec3 forward, nd_vec3 up);
nd_quat nd_quat_mul(nd_quat a, nd_quat b);
nd_quat nd_quat_invert(nd_quat q);
nd_quat nd_quat_normalized(nd_quat q);
nd_quat nd_quat_slerp(nd_quat a, nd_quat b, float t);
nd_vec3 nd_quat_rotate(nd_quat q, nd_vec3 v);
nd_point nd_pose_to_world(nd_pose pose, nd_vec3 local);
nd_vec3 nd_pose_to_local(nd_pose pose, nd_point point);
void nd_pose_to_matrix(nd_pose pose, nd_point origin, float matrix[16]);
]]

-- The values of each enum, by their names in Lua.
return {
  nd_log_kind = {
    ["print"] = 0,
    ["notice"] = 1,
  },
  nd_error_code = {
    ["none"] = 0,
    ["argument"] = 1,
    ["stale_handle"] = 2,
    ["memory"] = 3,
    ["platform"] = 4,
    ["limit"] = 5,
  },
  nd_body_type = {
    ["static"] = 0,
    ["kinematic"] = 1,
    ["dynamic"] = 2,
  },
  nd_event_kind = {
    ["contact"] = 0,
    ["separate"] = 1,
    ["enter"] = 2,
    ["leave"] = 3,
    ["break"] = 4,
    ["jump"] = 5,
    ["land"] = 6,
    ["crush"] = 7,
    ["field_change"] = 8,
    ["planet_change"] = 9,
    ["lost"] = 10,
    ["out_of_bounds"] = 11,
    ["impact"] = 12,
  },
  nd_shape_kind = {
    ["sphere"] = 0,
    ["capsule"] = 1,
    ["box"] = 2,
    ["hull"] = 3,
    ["cylinder"] = 4,
    ["compound"] = 5,
    ["mesh"] = 6,
    ["heightfield"] = 7,
  },
  nd_value_type = {
    ["nil"] = 0,
    ["boolean"] = 1,
    ["number"] = 2,
    ["integer"] = 3,
    ["string"] = 4,
    ["vector"] = 5,
    ["rotation"] = 6,
    ["body"] = 7,
    ["instance"] = 8,
    ["list"] = 9,
    ["table"] = 10,
    ["other"] = 11,
  },
}
