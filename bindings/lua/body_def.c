// world:body, and the declarations through which a reload changes only what an edit changed.
#include "body_def.h"

#include "arguments.h"
#include "callbacks.h"
#include "color.h"
#include "decimal.h"
#include "declaration.h"
#include "functions.h"
#include "planet.h"
#include "pose.h"
#include "rebuilding.h"
#include "registration.h"
#include "shape.h"
#include "vec3.h"

#include <string.h>

static const char *const type_names[] = {"static", "kinematic", "dynamic", NULL};

static const char *const combine_names[] = {"average", "minimum", "multiply", "maximum", NULL};

// The settings come first, in the order of script_setting.
static const char *const field_names[] = {
    "type",
    "shape",
    "mass",
    "density",
    "friction",
    "restitution",
    "drag",
    "angular_drag",
    "gravity_scale",
    "layer",
    "color",
    "friction_combine",
    "restitution_combine",
    "lock_position",
    "lock_rotation",
    "sensor",
    "bullet",
    "center_of_mass",
    "visual",
    "visible",
    "planet",
    "name",
    "position",
    "rotation",
    "velocity",
    "angular_velocity",
    NULL,
};

// For the settings from SETTING_MASS to SETTING_GRAVITY_SCALE.
static float *number_setting(nd_body_settings *s, script_setting which) {
    float *numbers[] = {&s->mass, &s->density,      &s->friction,     &s->restitution,
                        &s->drag, &s->angular_drag, &s->gravity_scale};
    return numbers[which - SETTING_MASS];
}

static uint8_t read_axes(lua_State *L, int index, const char *name) {
    if (lua_isboolean(L, index)) {
        return lua_toboolean(L, index) ? 7 : 0;
    }
    const char *text = lua_type(L, index) == LUA_TSTRING ? lua_tostring(L, index) : "?";
    if (text[strspn(text, "xyz")] != '\0') {
        script_fail(L, "%s must be true, false or some of the world's axes, such as \"xz\", got %s",
                    name, luaL_tolstring(L, index, NULL));
    }
    return (uint8_t)((strchr(text, 'x') ? 1 : 0) | (strchr(text, 'y') ? 2 : 0) |
                     (strchr(text, 'z') ? 4 : 0));
}

void script_read_setting(lua_State *L, int index, const script_world *world, script_setting which,
                         nd_body_settings *settings) {
    const char *name = field_names[which];
    nd_error error;
    switch (which) {
    case SETTING_TYPE:
        settings->type = (nd_body_type)script_check_option(L, index, name, type_names);
        break;
    case SETTING_SHAPE:
        settings->shape = script_check_shape(L, index, name);
        break;
    case SETTING_VISUAL:
        settings->visual = lua_isnil(L, index) ? NULL : script_check_shape(L, index, name);
        break;
    case SETTING_VISIBLE:
        settings->hidden = !script_check_boolean(L, index, name);
        break;
    case SETTING_LAYER:
        settings->layer =
            nd_world_add_layer(world->world, script_check_string(L, index, name), &error);
        script_check_ok(L, settings->layer >= 0, &error);
        break;
    case SETTING_PLANET:
        settings->planet = script_check_planet(L, index, world);
        break;
    case SETTING_COLOR:
        settings->color = script_check_color(L, index, name);
        break;
    case SETTING_FRICTION_COMBINE:
    case SETTING_RESTITUTION_COMBINE:
        *(which == SETTING_FRICTION_COMBINE ? &settings->friction_combine
                                            : &settings->restitution_combine) =
            lua_isnil(L, index) ? ND_COMBINE_DEFAULT
                                : (nd_combine)(ND_COMBINE_AVERAGE +
                                               script_check_option(L, index, name, combine_names));
        break;
    case SETTING_LOCK_POSITION:
    case SETTING_LOCK_ROTATION:
        *(which == SETTING_LOCK_POSITION ? &settings->lock_position : &settings->lock_rotation) =
            read_axes(L, index, name);
        break;
    case SETTING_SENSOR:
    case SETTING_BULLET:
        *(which == SETTING_SENSOR ? &settings->sensor : &settings->bullet) =
            script_check_boolean(L, index, name);
        break;
    case SETTING_CENTER_OF_MASS:
        settings->custom_center = !lua_isnil(L, index);
        settings->center_of_mass = settings->custom_center
                                       ? script_narrow(script_check_vec3(L, index, name))
                                       : (nd_vec3){0, 0, 0};
        break;
    default:
        *number_setting(settings, which) = script_check_float(L, index, name);
    }
    // To the C API, a mass of zero means that the density decides.
    if (which == SETTING_MASS && settings->mass <= 0) {
        script_fail(L, "mass must be above 0, got %g", lua_tonumber(L, index));
    }
    settings->mass = which == SETTING_DENSITY ? 0 : settings->mass;
}

void script_push_setting(lua_State *L, const nd_world *world, script_setting which,
                         nd_body_settings settings) {
    switch (which) {
    case SETTING_TYPE:
        lua_pushstring(L, type_names[settings.type]);
        break;
    case SETTING_SHAPE:
        script_push_shape(L, settings.shape);
        break;
    case SETTING_VISUAL:
        settings.visual ? script_push_shape(L, settings.visual) : lua_pushnil(L);
        break;
    case SETTING_VISIBLE:
        lua_pushboolean(L, !settings.hidden);
        break;
    case SETTING_LAYER:
        lua_pushstring(L, nd_world_layer_name(world, settings.layer));
        break;
    case SETTING_COLOR:
        script_push_vec3(L, script_vec3_as_decimal((nd_vec3){
                                settings.color.red, settings.color.green, settings.color.blue}));
        break;
    case SETTING_FRICTION_COMBINE:
    case SETTING_RESTITUTION_COMBINE: {
        nd_combine way = which == SETTING_FRICTION_COMBINE ? settings.friction_combine
                                                           : settings.restitution_combine;
        lua_pushstring(L,
                       way == ND_COMBINE_DEFAULT ? NULL : combine_names[way - ND_COMBINE_AVERAGE]);
        break;
    }
    case SETTING_LOCK_POSITION:
    case SETTING_LOCK_ROTATION:
        lua_pushstring(
            L, (const char *[]){"", "x", "y", "xy", "z", "xz", "yz",
                                "xyz"}[which == SETTING_LOCK_POSITION ? settings.lock_position
                                                                      : settings.lock_rotation]);
        break;
    case SETTING_SENSOR:
    case SETTING_BULLET:
        lua_pushboolean(L, which == SETTING_SENSOR ? settings.sensor : settings.bullet);
        break;
    case SETTING_CENTER_OF_MASS:
        script_push_vec3(L, script_vec3_as_decimal(settings.custom_center
                                                       ? settings.center_of_mass
                                                       : nd_shape_describe(settings.shape).center));
        break;
    default:
        lua_pushnumber(L, script_float_as_decimal(*number_setting(&settings, which)));
    }
}

// Reads the table at index 2. Leaves the fields on the stack, the name (or nil) on top.
static nd_body_def read_def(lua_State *L, const script_world *world) {
    script_check_fields(L, 2, field_names);
    nd_body_def def = nd_body_defaults(ND_BODY_DYNAMIC);
    bool given[SETTING_COUNT];
    int shape_at = 0, visual_at = 0;
    for (script_setting which = 0; which < SETTING_COUNT; which++) {
        given[which] = script_get_field(L, 2, field_names[which]);
        if (given[which]) {
            script_read_setting(L, lua_gettop(L), world, which, &def.settings);
        }
        shape_at = which == SETTING_SHAPE ? lua_gettop(L) : shape_at;
        visual_at = which == SETTING_VISUAL && given[which] ? lua_gettop(L) : visual_at;
        if (which == SETTING_TYPE) {
            def = nd_body_defaults(def.settings.type);
        }
    }
    if (!given[SETTING_SHAPE]) {
        script_fail(L, "needs a shape, such as shape = nadir.box(1, 1, 1)");
    }
    if (given[SETTING_MASS] && given[SETTING_DENSITY]) {
        script_fail(L, "takes mass or density, not both");
    }
    script_read_pose(L, 2, &def.pose);
    if (script_get_field(L, 2, "velocity")) {
        def.velocity.linear = script_narrow(script_check_vec3(L, -1, "velocity"));
    }
    if (script_get_field(L, 2, "angular_velocity")) {
        def.velocity.angular = script_narrow(script_check_vec3(L, -1, "angular_velocity"));
    }
    script_push_name_field(L, 2);
    // Reading the fields may have run a script, which may have morphed the shape.
    def.settings.shape = script_check_shape(L, shape_at, "shape");
    def.settings.visual = visual_at ? script_check_shape(L, visual_at, "visual") : NULL;
    return def;
}

// With the world at index 1 and the name on top, pushes the new body.
static void create(lua_State *L, script_world *world, const nd_body_def *def) {
    script_body *body = script_new_object(L, SCRIPT_BODY, sizeof *body, BODY_USER_VALUES);
    *body = (script_body){.owner = world};
    nd_error error;
    script_check_ok(L, nd_body_create(world->world, def, &body->handle, &error), &error);
    script_register_body(L);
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

// What a table asked for. Its shapes are known by digest, and are not kept.
typedef struct declaration {
    nd_body_def def;
    uint64_t shape, visual;
} declaration;

bool script_get_declaration_pose(lua_State *L, int index, nd_pose *pose) {
    const declaration *declared = script_to_object(L, index, SCRIPT_BODY_DECLARATION);
    if (declared) {
        *pose = declared->def.pose;
    }
    return declared != NULL;
}

#define APPLY_EDIT(field)                                                                          \
    script_apply_edit(&live.field, &before->def.field, &now->def.field, sizeof live.field)

static void redeclare(lua_State *L, const script_body *body, const declaration *before,
                      const declaration *now, bool keep_motion) {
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

    bool retyped = APPLY_EDIT(settings.type);
    if (now->shape != before->shape) {
        live.settings.shape = now->def.settings.shape;
    } else if (nd_heightfield_grid(now->def.settings.shape).heights &&
               nd_heightfield_grid(live.settings.shape).heights) {
        // The script's new value must morph the ground that is there, in the form that it has
        // reached.
        script_rebind_shape(L, now->def.settings.shape, live.settings.shape);
    }
    if (now->visual != before->visual) {
        live.settings.visual = now->def.settings.visual;
    }
    APPLY_EDIT(settings.hidden);
    APPLY_EDIT(settings.mass);
    APPLY_EDIT(settings.density);
    APPLY_EDIT(settings.friction);
    APPLY_EDIT(settings.restitution);
    APPLY_EDIT(settings.drag);
    APPLY_EDIT(settings.angular_drag);
    APPLY_EDIT(settings.gravity_scale);
    APPLY_EDIT(settings.layer);
    APPLY_EDIT(settings.color);
    APPLY_EDIT(settings.planet);
    APPLY_EDIT(settings.friction_combine);
    APPLY_EDIT(settings.restitution_combine);
    APPLY_EDIT(settings.lock_position);
    APPLY_EDIT(settings.lock_rotation);
    APPLY_EDIT(settings.sensor);
    APPLY_EDIT(settings.bullet);
    APPLY_EDIT(settings.custom_center);
    APPLY_EDIT(settings.center_of_mass);

    script_check_ok(L, nd_body_set_settings(world, body->handle, &live.settings, &error), &error);
    if (keep_motion) {
        return;
    }
    // A body of another type is another thing, and starts where the script says.
    bool moved = APPLY_EDIT(pose.position), turned = APPLY_EDIT(pose.rotation);
    if (retyped || moved || turned) {
        script_check_ok(
            L, nd_body_set_pose(world, body->handle, retyped ? now->def.pose : live.pose, &error),
            &error);
    }
    bool pushed = APPLY_EDIT(velocity.linear), spun = APPLY_EDIT(velocity.angular);
    if (retyped || pushed || spun) {
        script_check_ok(L,
                        nd_body_set_velocity(world, body->handle,
                                             retyped ? now->def.velocity : live.velocity, &error),
                        &error);
    }
}

// declare_body(world, fields [, body, declaration, keep_motion]) gives a body and a declaration.
static int declare_body(lua_State *L) {
    script_world *world = script_check_world(L, 1);
    script_require_writable(L);
    lua_settop(L, 5);
    declaration now = {.def = read_def(L, world)};
    now.shape = nd_shape_describe(nd_shape_describe(now.def.settings.shape).first_form).digest;
    now.visual = now.def.settings.visual ? nd_shape_describe(now.def.settings.visual).digest : 0;
    if (lua_isnil(L, 3)) {
        create(L, world, &now.def);
    } else {
        const declaration *before =
            script_check_object(L, 4, SCRIPT_BODY_DECLARATION, "declaration");
        redeclare(L, script_check_body(L, 3, "body"), before, &now, lua_toboolean(L, 5));
        script_set_declared_pose(L, lua_touserdata(L, 3), false, &now.def.pose);
        lua_pushvalue(L, 3);
    }
    now.def.settings.shape = now.def.settings.visual = NULL;
    *(declaration *)script_new_object(L, SCRIPT_BODY_DECLARATION, sizeof now, 0) = now;
    return 2;
}

static int check_body_fields(lua_State *L) {
    script_check_fields(L, 1, field_names);
    return 0;
}

void script_open_body_def(lua_State *L) {
    script_define_class(L, SCRIPT_BODY_DECLARATION, &(script_class){.name = "declaration"});
    script_add_methods(L, SCRIPT_WORLD, (luaL_Reg[]){{"body", world_body}, {0}});
    script_set_native_function(L, "declare_body", "body", declare_body);
    script_set_native_function(L, "check_body_fields", "body", check_body_fields);
}
