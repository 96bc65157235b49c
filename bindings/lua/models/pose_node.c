// Implements `body:pose_node`, `body:release_node` and `body:node_pose`.
#include "pose_node.h"

#include "arguments.h"
#include "body_model.h"
#include "quat.h"
#include "rebuilding.h"
#include "wheel.h"

#define IDENTITY ((nd_quat){0, 0, 0, 1})

// The positions on the Lua stack during each method.
enum {
    NODE = 2,
    FIELDS,
    ANIMATOR,
    MODEL_SOURCE // The file of the body's model.
};

// Returns a field that is from 0 to ND_MAX_SIZE, or `usual` if it is left out.
static float read_amount(lua_State *L, const char *name, float usual) {
    double value = script_get_field(L, FIELDS, name) ? script_check_number(L, -1, name) : usual;
    if (value < 0 || value > ND_MAX_SIZE) {
        script_fail(L, "%s must be from 0 to %g, got %g", name, ND_MAX_SIZE, value);
    }
    return (float)value;
}

// Reads the field `follow`, and returns whether it was given.
static bool read_leader(lua_State *L, const script_world *world, nd_posed_node *posed) {
    if (!script_get_field(L, FIELDS, "follow")) {
        return false;
    }
    int index = lua_gettop(L);
    if (script_to_object(L, index, SCRIPT_WHEEL)) {
        script_handle handle =
            script_check_component(L, index, script_wheel_kind, world, "follow")->handle;
        posed->wheel = (nd_wheel){handle.index, handle.generation};
    } else if (script_to_object(L, index, SCRIPT_BODY)) {
        posed->body = script_check_body_in_world(L, world, "follow");
    } else {
        script_fail_type(L, index, "follow", "a wheel or a body");
    }
    return true;
}

// Returns the frame that a body's model is placed in, as a script sees it.
static nd_pose frame_of(lua_State *L, const script_body *body, const nd_animator *animator,
                        const nd_instant *instant) {
    nd_pose frame = {.rotation = IDENTITY};
    nd_animator_frame(animator, instant, &frame);
    script_use_declared_pose(L, body, animator->is_character, &frame);
    return frame;
}

// Reads the fields of `pose_node`. `frame` is the one that the model is placed in.
static nd_posed_node read_pose(lua_State *L, const script_world *world, nd_pose frame) {
    script_check_fields(
        L, FIELDS,
        (const char *[]){"position", "rotation", "turn", "scale", "follow", "fade", NULL});
    nd_posed_node posed = {.target = {.weight = 1, .turn = IDENTITY}};
    nd_node_target *target = &posed.target;
    bool follows = read_leader(L, world, &posed);
    nd_pose pose = follows ? (nd_pose){.rotation = IDENTITY} : frame;
    target->has_position = target->has_rotation = follows;
    if (script_get_field(L, FIELDS, "position")) {
        target->has_position = lua_toboolean(L, -1);
        pose.position = target->has_position ? script_check_vec3(L, -1, "position") : pose.position;
    }
    if (script_get_field(L, FIELDS, "rotation")) {
        target->has_rotation = true;
        pose.rotation = script_check_quat(L, -1, "rotation");
    }
    if (script_get_field(L, FIELDS, "turn")) {
        target->turn = script_check_quat(L, -1, "turn");
    }
    pose = follows ? pose : script_pose_to_local(frame, pose);
    if (!(script_dot(pose.position, pose.position) <= ND_MAX_SIZE * ND_MAX_SIZE)) {
        script_fail(L, "position must be within %g m of the body", ND_MAX_SIZE);
    }
    target->position = script_narrow(pose.position);
    target->rotation = pose.rotation;
    target->scale = read_amount(L, "scale", 1);
    posed.fade = read_amount(L, "fade", 0);
    return posed;
}

// Checks the body and the node of a method, and returns the body's animator.
static const nd_animator *check_node(lua_State *L, int max_arguments, uint32_t *node) {
    script_check_shown_body(L);
    script_limit_arguments(L, max_arguments);
    lua_settop(L, FIELDS);
    const nd_animator *animator = script_check_animator(L)->state;
    *node = script_check_model_name(L, MODEL_SOURCE, MODEL_NODE_NAMES, NODE);
    return animator;
}

static void apply_pose(lua_State *L, const script_world *world, const nd_posed_node *posed) {
    nd_animator *animator = script_edit_animator(L, ANIMATOR, 1);
    nd_instant now = nd_instant_of(world->world, 1);
    if (!nd_pose_node(animator, posed, &now, now.tick + world->is_before_physics)) {
        script_fail(L, "a body can have at most %d posed nodes", ND_MAX_POSED_NODES);
    }
}

static int pose_node(lua_State *L) {
    script_require_writable(L);
    uint32_t node;
    const nd_animator *animator = check_node(L, FIELDS, &node);
    const script_body *body = lua_touserdata(L, 1);
    nd_instant now = nd_instant_of(body->owner->world, 1);
    nd_posed_node posed = read_pose(L, body->owner, frame_of(L, body, animator, &now));
    posed.target.node = node;
    apply_pose(L, body->owner, &posed);
    return 0;
}

static int release_node(lua_State *L) {
    script_require_writable(L);
    nd_posed_node released = {0};
    check_node(L, FIELDS, &released.target.node);
    if (!lua_isnil(L, FIELDS)) {
        script_check_fields(L, FIELDS, (const char *[]){"fade", NULL});
        released.fade = read_amount(L, "fade", 0);
    }
    apply_pose(L, ((const script_body *)lua_touserdata(L, 1))->owner, &released);
    return 0;
}

static int node_pose(lua_State *L) {
    uint32_t node;
    const nd_animator *animator = check_node(L, NODE, &node);
    const script_body *body = lua_touserdata(L, 1);
    const nd_model *model = animator->placed.model;
    size_t size = nd_evaluated_pose_size(model);
    char *memory = script_push_pose_memory(L, size + nd_evaluation_scratch_size(model));
    nd_instant instant = script_instant_of(L, body->owner);
    nd_pose frame = {.rotation = IDENTITY};
    nd_animator_frame(animator, &instant, &frame);
    nd_evaluated_pose evaluated =
        nd_evaluate_animator(animator, &instant, &frame, memory, memory + size);
    nd_pose pose =
        script_pose_to_world(frame_of(L, body, animator, &instant),
                             nd_node_pose(&animator->placed, node, &evaluated.matrices[node]));
    script_push_vec3(L, pose.position);
    script_push_quat(L, pose.rotation);
    return 2;
}

void script_open_pose_node(lua_State *L) {
    static const luaL_Reg methods[] = {
        {"pose_node", pose_node}, {"release_node", release_node}, {"node_pose", node_pose}, {0}};
    script_add_methods(L, SCRIPT_BODY, methods);
    script_add_methods(L, SCRIPT_CHARACTER, methods);
}
