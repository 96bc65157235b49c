// Implements `world:body`, and the declare_body function through which a reload updates a body.
#include "body_def.h"

#include "arguments.h"
#include "body_settings.h"
#include "callbacks.h"
#include "declaration.h"
#include "functions.h"
#include "models/visual.h"
#include "pose.h"
#include "rebuilding.h"
#include "registration.h"
#include "shape.h"
#include "surface.h"
#include "vec3.h"

#include <string.h>

// The fields that `world:body` takes besides the rows of nd_body_properties.
static const char *const other_fields[] = {
    "name", "position", "rotation", "velocity", "angular_velocity", "data", NULL};

// Raises unless the value at stack position `index` is a table of fields that a body has.
static void check_field_names(lua_State *L, int index) {
    const char *names[ND_MAX_BODY_PROPERTIES + sizeof other_fields / sizeof *other_fields];
    for (int row = 0; row < nd_body_property_count; row++) {
        names[row] = nd_body_properties[row].name;
    }
    memcpy((void *)&names[nd_body_property_count], (const void *)other_fields, sizeof other_fields);
    script_check_fields(L, index, names);
}

static nd_shape **shape_field(const nd_body_settings *settings, const nd_body_property *property) {
    return nd_property_field(settings, property);
}

// Reads the table of fields at stack position 2. The values stay on the stack, which keeps the
// shapes alive, and the model, the data and the name (or nil for each) end up on top.
static nd_body_def read_def(lua_State *L, const script_world *world) {
    check_field_names(L, 2);
    nd_body_def def = nd_body_defaults(ND_BODY_DYNAMIC);
    bool has_mass = false, has_density = false;
    struct {
        const nd_body_property *property;
        int index; // The value's position on the stack.
    } shapes[ND_MAX_BODY_PROPERTIES];
    int shape_count = 0, model = 0;
    for (int row = 0; row < nd_body_property_count; row++) {
        const nd_body_property *property = &nd_body_properties[row];
        if (!script_get_field(L, 2, property->name)) {
            continue;
        }
        int index = lua_gettop(L);
        if (script_is_visual_row(property)) {
            script_check_visual(L, index);
            if (script_to_object(L, index, SCRIPT_MODEL)) {
                model = index;
                continue;
            }
        }
        script_read_body_setting(L, index, world, property, &def.settings);
        if (row == 0) { // The first row is the type, which the other defaults depend on.
            def = nd_body_defaults(def.settings.type);
        }
        has_mass |= property->kind == ND_PROPERTY_MASS;
        has_density |= property->kind == ND_PROPERTY_DENSITY;
        if (property->kind == ND_PROPERTY_SHAPE) {
            shapes[shape_count].property = property;
            shapes[shape_count++].index = index;
        }
    }
    if (!def.settings.shape) {
        script_fail(L, "needs a shape, such as shape = nadir.box(1, 1, 1)");
    }
    if (has_mass && has_density) {
        script_fail(L, "takes mass or density, not both");
    }
    script_read_pose(L, 2, &def.pose);
    if (script_get_field(L, 2, "velocity")) {
        def.velocity.linear = script_narrow(script_check_vec3(L, -1, "velocity"));
    }
    if (script_get_field(L, 2, "angular_velocity")) {
        def.velocity.angular = script_narrow(script_check_vec3(L, -1, "angular_velocity"));
    }
    luaL_checkstack(L, LUA_MINSTACK, NULL);
    lua_pushnil(L);
    lua_copy(L, model ? model : -1, -1);
    script_push_data_field(L, 2);
    script_push_name_field(L, 2);

    // Reading a field can run a metamethod, which can replace a heightfield's nd_shape by calling
    // `set_heights`. So the shapes are read again, after all the other fields.
    for (int i = 0; i < shape_count; i++) {
        *shape_field(&def.settings, shapes[i].property) =
            script_check_shape(L, shapes[i].index, shapes[i].property->name);
    }
    return def;
}

void script_check_body_data(lua_State *L, int index) {
    if (!lua_istable(L, index) && !lua_isnil(L, index)) {
        script_fail(L, "data must be a table, got %s", script_type_name(L, index));
    }
}

void script_push_data_field(lua_State *L, int table) {
    if (!script_get_field(L, table, "data")) {
        lua_pushnil(L);
    }
    script_check_body_data(L, lua_gettop(L));
}

// Creates a body and pushes its Lua value. The world is at stack position 1, and the model, the
// data and the name are on top.
static void create(lua_State *L, script_world *world, const nd_body_def *def) {
    script_body *body = script_new_object(L, SCRIPT_BODY, sizeof *body, BODY_USER_VALUES);
    *body = (script_body){.owner = world};
    lua_pushvalue(L, -3);
    lua_setiuservalue(L, -2, BODY_DATA);
    nd_error error;
    script_check_ok(L, nd_body_create(world->world, def, &body->handle, &error), &error);
    script_register_body(L);
    script_attach_surfaces(L, -1);
    if (!lua_isnil(L, -4)) {
        script_set_visual(L, -1, -4);
    }
}

static int world_body(lua_State *L) {
    script_world *world = script_check_world(L, 1);
    script_require_writable(L);
    script_limit_arguments(L, 2);
    if (!script_delegate_creation(L, world, "body")) {
        nd_body_def def = read_def(L, world);
        create(L, world, &def);
    }
    return 1;
}

// The userdata of a body's declaration. A script makes new shapes each time that it runs, so they
// are compared by their hashes, and the shape pointers in `def` are NULL. Its one user value is
// its model, or nil.
typedef struct declaration {
    nd_body_def def;
    uint64_t surface_hash;   // Stands for the surface in `def`, which may have been freed since.
    uint64_t shape_hashes[]; // One for each row of the kind ND_PROPERTY_SHAPE, in order.
} declaration;

// Returns 0 for no shape. All versions of a heightfield have the same hash.
static uint64_t hash_shape(lua_State *L, const nd_shape *shape) {
    return shape ? nd_shape_describe(nd_shape_describe(shape).first_form).digest ^
                       script_identify_surfaces(L, NULL, shape)
                 : 0;
}

// Writes the hashes that a declaration keeps of the shapes in `settings`, and returns their number.
static size_t hash_shapes(lua_State *L, const nd_body_settings *settings, uint64_t *hashes) {
    size_t count = 0;
    for (int row = 0; row < nd_body_property_count; row++) {
        if (nd_body_properties[row].kind == ND_PROPERTY_SHAPE) {
            hashes[count++] = hash_shape(L, *shape_field(settings, &nd_body_properties[row]));
        }
    }
    return count;
}

static void push_declaration(lua_State *L, const nd_body_def *def, const uint64_t *shape_hashes,
                             size_t shape_count) {
    size_t hashes_size = shape_count * sizeof *shape_hashes;
    declaration *declared =
        script_new_object(L, SCRIPT_BODY_DECLARATION, sizeof *declared + hashes_size, 1);
    declared->def = *def;
    declared->surface_hash = script_identify_surfaces(L, def->settings.surface, NULL);
    memcpy(declared->shape_hashes, shape_hashes, hashes_size);
    for (int row = 0; row < nd_body_property_count; row++) {
        if (nd_body_properties[row].kind == ND_PROPERTY_SHAPE) {
            *shape_field(&declared->def.settings, &nd_body_properties[row]) = NULL;
        }
    }
}

bool script_get_declaration_pose(lua_State *L, int index, nd_pose *pose) {
    const declaration *declared = script_to_object(L, index, SCRIPT_BODY_DECLARATION);
    if (declared) {
        *pose = declared->def.pose;
    }
    return declared != NULL;
}

static bool is_heightfield(const nd_shape *shape) {
    return shape && nd_heightfield_grid(shape).heights;
}

static void apply_shape_edit(lua_State *L, nd_shape **live, uint64_t hash_before, nd_shape *now) {
    if (hash_shape(L, now) != hash_before) {
        *live = now;
    } else if (is_heightfield(now) && is_heightfield(*live)) {
        // The body keeps its heightfield, with the heights that play has given it. The script's new
        // Lua value must stand for that heightfield, or `set_heights` would not move the ground.
        script_rebind_shape(L, now, *live);
    }
}

// Copies each setting that differs between `before` and `now` into `live`.
static void apply_setting_edits(lua_State *L, nd_body_settings *live, const declaration *before,
                                const nd_body_settings *now) {
    const nd_body_settings *previous = &before->def.settings;
    const uint64_t *shape_hash = before->shape_hashes;
    for (int row = 0; row < nd_body_property_count; row++) {
        const nd_body_property *property = &nd_body_properties[row];
        if (property->kind == ND_PROPERTY_SHAPE) {
            apply_shape_edit(L, shape_field(live, property), *shape_hash++,
                             *shape_field(now, property));
            continue;
        }
        if (property->kind == ND_PROPERTY_SURFACE) {
            bool is_edited =
                script_identify_surfaces(L, now->surface, NULL) != before->surface_hash;
            live->surface = is_edited ? now->surface : live->surface;
            continue;
        }
        script_apply_edit(nd_property_field(live, property), nd_property_field(previous, property),
                          nd_property_field(now, property), property->size);
        if (property->kind == ND_PROPERTY_CENTER_OF_MASS) {
            script_apply_edit(&live->custom_center, &previous->custom_center, &now->custom_center,
                              sizeof live->custom_center);
        }
    }
}

#define APPLY_EDIT(field)                                                                          \
    script_apply_edit(&live.field, &before->def.field, &now->field, sizeof live.field)

// Applies the edits since the previous declaration to a body. With `keep_motion`, its pose and
// velocity are left alone even if they were edited.
static void update(lua_State *L, const script_body *body, const declaration *before,
                   const nd_body_def *now, bool keep_motion) {
    nd_world *world = body->owner->world;
    nd_body_def live;
    nd_body_state state;
    nd_error error;
    script_check_ok(L,
                    nd_body_get_settings(world, body->handle, &live.settings, &error) &&
                        nd_body_get_state(world, body->handle, &state, &error),
                    &error);
    live.pose = state.pose;
    live.velocity = state.velocity;

    apply_setting_edits(L, &live.settings, before, &now->settings);
    script_check_ok(L, nd_body_set_settings(world, body->handle, &live.settings, &error), &error);
    if (keep_motion) {
        return;
    }
    // A body whose type was edited starts afresh, with its declared pose and velocity.
    bool restart = now->settings.type != before->def.settings.type;
    bool new_position = APPLY_EDIT(pose.position), new_rotation = APPLY_EDIT(pose.rotation);
    if (restart || new_position || new_rotation) {
        nd_pose pose = restart ? now->pose : live.pose;
        script_check_ok(L, nd_body_set_pose(world, body->handle, pose, &error), &error);
    }
    bool new_linear = APPLY_EDIT(velocity.linear), new_angular = APPLY_EDIT(velocity.angular);
    if (restart || new_linear || new_angular) {
        nd_velocity velocity = restart ? now->velocity : live.velocity;
        script_check_ok(L, nd_body_set_velocity(world, body->handle, velocity, &error), &error);
    }
}

// Applies an edit of `visual` that involves a model. The body is at stack position 3, its previous
// declaration at 4, and its new model or nil at `model`. An edited shape has been applied already.
static void update_model(lua_State *L, int model) {
    const script_body *body = lua_touserdata(L, 3);
    nd_body_settings live = {0};
    nd_body_get_settings(body->owner->world, body->handle, &live, NULL);
    lua_getiuservalue(L, 4, 1);
    if (lua_isnil(L, model) && live.visual) {
        script_push_shape(L, live.visual);
        script_set_visual(L, 3, -1);
    } else if (!script_is_same_visual(L, -1, model)) {
        script_set_visual(L, 3, model);
    }
}

// Takes (world, fields [, body, declaration, keep_motion]), and returns a body and a declaration.
static int declare_body(lua_State *L) {
    script_world *world = script_check_world(L, 1);
    script_require_writable(L);
    lua_settop(L, 5);
    nd_body_def now = read_def(L, world);
    int model = lua_gettop(L) - 2;
    uint64_t shape_hashes[ND_MAX_BODY_PROPERTIES];
    size_t shape_count = hash_shapes(L, &now.settings, shape_hashes);
    if (lua_isnil(L, 3)) {
        create(L, world, &now);
    } else {
        const declaration *before =
            script_check_object(L, 4, SCRIPT_BODY_DECLARATION, "declaration");
        update(L, script_check_body(L, 3, "body"), before, &now, lua_toboolean(L, 5));
        script_attach_surfaces(L, 3);
        update_model(L, model);
        script_set_declared_pose(L, lua_touserdata(L, 3), false, &now.pose);
        lua_pushvalue(L, 3);
    }
    push_declaration(L, &now, shape_hashes, shape_count);
    lua_pushvalue(L, model);
    lua_setiuservalue(L, -2, 1);
    return 2;
}

static int check_body_fields(lua_State *L) {
    check_field_names(L, 1);
    return 0;
}

void script_open_body_def(lua_State *L) {
    script_define_class(L, SCRIPT_BODY_DECLARATION, &(script_class){.name = "declaration"});
    script_add_methods(L, SCRIPT_WORLD, (luaL_Reg[]){{"body", world_body}, {0}});
    script_set_native_function(L, "declare_body", "body", declare_body);
    script_open_surface_declaration(L);
    script_set_native_function(L, "check_body_fields", "body", check_body_fields);
}
