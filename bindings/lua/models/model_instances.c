// Turns animators into a frame's model instances, and captures the poses that the ghost shows.
#include "model_instances.h"

#include "arguments.h"
#include "body_model.h"
#include "color.h"
#include "functions.h"
#include "quat.h"

#define WHITE ((nd_color){.red = 1, .green = 1, .blue = 1})

// A model as it was at one instant. Its user value is an animator that depends on no world.
typedef struct captured_pose {
    const script_animator *animator;
    nd_pose frame;
    double time;
} captured_pose;

// The address of this is the registry's key for the list of captured poses that the next frame
// draws as ghosts. The list's entry 0 is their colour.
static const char GHOSTS;

// The instances of one frame, as they are counted or written.
typedef struct instance_list {
    nd_model_instance *instances; // NULL while counting.
    char *results, *scratch;
    size_t count, results_size, scratch_size;
} instance_list;

// Adds an instance, with its model and its pose. `instance` has the other fields.
static void add_instance(instance_list *list, const script_animator *animator,
                         const nd_instant *instant, nd_pose frame, nd_model_instance instance) {
    const nd_placed_model *placed = &animator->state->placed;
    instance.model = placed->model;
    instance.first_node = animator->model->first_node;
    instance.node_count = animator->model->node_count;
    if (nd_is_animated(animator->state)) {
        nd_evaluated_pose pose = nd_evaluate_animator(
            animator->state, instant, &frame, list->results + list->results_size, list->scratch);
        list->results_size += nd_evaluated_pose_size(placed->model);
        instance.node_matrices = pose.matrices->m;
        instance.morph_weights = pose.weights;
        instance.pose = frame;
        instance.scale = (nd_vec3){1, 1, 1};
    } else {
        instance.pose =
            script_pose_to_world(frame, (nd_pose){script_widen(placed->offset), placed->rotation});
        instance.scale = placed->scale;
    }
    list->instances[list->count++] = instance;
}

// Counts the memory that an animator's instance may need.
static void count_instance(instance_list *list, const script_animator *animator) {
    const nd_model *model = animator->state->placed.model;
    list->count++;
    if (nd_is_animated(animator->state)) {
        size_t scratch = nd_evaluation_scratch_size(model);
        list->results_size += nd_evaluated_pose_size(model);
        list->scratch_size = scratch > list->scratch_size ? scratch : list->scratch_size;
    }
}

static void add_body(instance_list *list, const script_animator *animator,
                     const nd_instant *instant) {
    nd_body_settings settings;
    nd_pose frame;
    if (nd_body_get_settings(instant->world, animator->state->body, &settings, NULL) &&
        !settings.hidden && nd_animator_frame(animator->state, instant, &frame)) {
        nd_color color = animator->model->is_tinted ? settings.color : WHITE;
        nd_rgba tint = {color.red, color.green, color.blue, 1 - settings.transparency};
        add_instance(list, animator, instant, frame,
                     (nd_model_instance){.tint = tint,
                                         .tinted_material = animator->model->tinted_material,
                                         .body = animator->state->body});
    }
}

// Counts or writes the instances. The table of animators is at stack position `models`, and the
// list of ghosts follows it. Nothing here allocates.
static void visit_models(lua_State *L, int models, const nd_instant *instant, instance_list *list) {
    for (lua_pushnil(L); lua_next(L, models); lua_pop(L, 1)) {
        const script_animator *animator = lua_touserdata(L, -1);
        if (animator->model->file->model && list->instances) {
            add_body(list, animator, instant);
        } else if (animator->model->file->model) {
            count_instance(list, animator);
        }
    }
    if (lua_isnil(L, models + 1)) {
        return;
    }
    lua_rawgeti(L, models + 1, 0);
    nd_model_instance ghost = {.tint = *(const nd_rgba *)lua_touserdata(L, -1), .no_shadow = true};
    for (lua_Integer i = 1; lua_rawgeti(L, models + 1, i) != LUA_TNIL; i++, lua_pop(L, 1)) {
        const captured_pose *captured = lua_touserdata(L, -1);
        if (list->instances) {
            add_instance(list, captured->animator,
                         &(nd_instant){.blend = 1, .time = captured->time}, captured->frame, ghost);
        } else {
            count_instance(list, captured->animator);
        }
    }
    lua_pop(L, 2);
}

static size_t total_size(const instance_list *list) {
    return list->count * sizeof *list->instances + list->results_size + list->scratch_size;
}

void script_list_models(lua_State *L, int world, nd_frame *frame) {
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    const script_world *owner = script_check_object(L, world, SCRIPT_WORLD, "world");
    lua_getiuservalue(L, world, WORLD_MODELS);
    int models = lua_gettop(L);
    lua_rawgetp(L, LUA_REGISTRYINDEX, &GHOSTS);
    lua_pushnil(L);
    lua_rawsetp(L, LUA_REGISTRYINDEX, &GHOSTS);

    // Growing the memory can run a finalizer that adds a model, so the models are counted again.
    instance_list needed;
    do {
        lua_settop(L, models + 1);
        needed = (instance_list){0};
        visit_models(L, models, NULL, &needed);
    } while (!script_reserve_pose_memory(L, total_size(&needed)));

    nd_model_instance *instances = script_push_pose_memory(L, total_size(&needed));
    char *results = (char *)(instances + needed.count);
    instance_list list = {instances, results, .scratch = results + needed.results_size};
    nd_instant instant = nd_instant_of(owner->world, frame->blend);
    visit_models(L, models, &instant, &list);
    frame->models = instances;
    frame->model_count = (uint32_t)list.count;
}

// Takes a body, and returns its model's present pose, or nil if it shows no model.
static int capture_pose(lua_State *L) {
    const script_body *body = script_check_shown_body(L);
    nd_body_settings settings;
    nd_instant now = nd_instant_of(body->owner->world, 1);
    captured_pose captured = {.time = now.time};
    const script_animator *animator = script_push_animator(L, 1);
    if (!animator || !nd_body_get_settings(now.world, body->handle, &settings, NULL) ||
        !nd_animator_frame(animator->state, &now, &captured.frame)) {
        return 0;
    }
    captured.animator = script_copy_animator(L, -1, 0);
    nd_detach_animator(captured.animator->state, &now);
    *(captured_pose *)script_new_object(L, SCRIPT_CAPTURED_POSE, sizeof captured, 1) = captured;
    lua_insert(L, -2);
    lua_setiuservalue(L, -2, 1);
    return !settings.hidden;
}

// Takes a list of captured poses, and the colour in which the next frame is to draw them.
static int show_ghosts(lua_State *L) {
    lua_Integer count = script_check_list(L, 1, "poses");
    nd_rgba color = script_check_rgba(L, 2, "color");
    lua_newtable(L);
    *(nd_rgba *)lua_newuserdatauv(L, sizeof color, 0) = color;
    lua_rawseti(L, -2, 0);
    for (lua_Integer i = 1; i <= count; i++) {
        lua_rawgeti(L, 1, i);
        script_check_object(L, -1, SCRIPT_CAPTURED_POSE, "each pose");
        lua_rawseti(L, -2, i);
    }
    lua_rawsetp(L, LUA_REGISTRYINDEX, &GHOSTS);
    return 0;
}

void script_open_model_instances(lua_State *L) {
    script_define_class(L, SCRIPT_CAPTURED_POSE, &(script_class){.name = "captured pose"});
    script_set_functions(
        L, (luaL_Reg[]){{"capture_pose", capture_pose}, {"show_ghosts", show_ghosts}, {0}});
}
