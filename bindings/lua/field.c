// Defines the type of a gravity field, `world:field`, and the declare_field function through which
// a reload updates a field. See declaration.h.
#include "arguments.h"
#include "body_def.h"
#include "callbacks.h"
#include "component.h"
#include "decimal.h"
#include "declaration.h"
#include "functions.h"
#include "planet.h"
#include "pose.h"
#include "quat.h"
#include "registration.h"
#include "shape.h"

static const char *const kind_names[] = {"spherical", "uniform", "capsule", NULL};

// Each setting is both a key of the table that `world:field` takes and a property. They are read in
// this order. The pose must come after the body, since it is stored relative to that body.
typedef enum setting {
    KIND,
    VOLUME,
    SCALE,
    STRENGTH,
    FALLOFF_RADIUS,
    OUTWARD,
    PRIORITY,
    PLANET,
    BODY,
    POSITION,
    ROTATION,
    LOCAL_POSITION,
    LOCAL_ROTATION,
    SETTING_COUNT
} setting;

// The keys of the table that `world:field` takes. The settings come first, in the order above.
static const char *const key_names[] = {
    "kind",     "volume",         "scale",          "strength", "falloff_radius",
    "outward",  "priority",       "planet",         "body",     "position",
    "rotation", "local_position", "local_rotation", "name",     NULL,
};

static nd_field handle_of(script_handle handle) {
    return (nd_field){handle.index, handle.generation};
}

static bool is_valid(const nd_world *world, script_handle handle) {
    nd_field_def def;
    return nd_field_get_def(world, handle_of(handle), &def, NULL);
}

static bool destroy(nd_world *world, script_handle handle, nd_error *error) {
    return nd_field_destroy(world, handle_of(handle), error);
}

static const script_component_kind field_kind = {SCRIPT_FIELD, "field", is_valid, destroy};

// Returns the pose of the body that a field is attached to, or the identity if there is no body.
static nd_pose carrier_pose(lua_State *L, script_world *world, nd_body carrier) {
    return carrier.generation == 0 ? (nd_pose){.rotation.w = 1}
                                   : script_body_pose(L, &(script_body){world, carrier});
}

// Reads the value at stack position `index` into `def`. `frame` is the pose of the field's body,
// with which a position or a rotation in world space is converted to local space.
static void read_setting(lua_State *L, int index, script_world *world, setting which,
                         const nd_pose *frame, nd_field_def *def) {
    const char *name = key_names[which];
    nd_pose pose = script_pose_to_world(*frame, def->pose);
    switch (which) {
    case KIND:
        def->kind = (nd_field_kind)script_check_option(L, index, name, kind_names);
        break;
    case VOLUME:
        def->volume = script_check_shape(L, index, name);
        break;
    case OUTWARD:
        def->outward = script_check_boolean(L, index, name);
        break;
    case PRIORITY:
        def->priority = script_check_number(L, index, name);
        break;
    case PLANET:
        def->planet = script_check_planet(L, index, world);
        break;
    case BODY:
        lua_pushvalue(L, index);
        def->carrier =
            lua_isnil(L, index) ? (nd_body){0} : script_check_body_in_world(L, world, name);
        break;
    case POSITION:
        pose.position = script_check_vec3(L, index, name);
        def->pose.position = script_pose_to_local(*frame, pose).position;
        break;
    case ROTATION:
        pose.rotation = script_check_quat(L, index, name);
        def->pose.rotation = script_pose_to_local(*frame, pose).rotation;
        break;
    case LOCAL_POSITION:
        def->pose.position = script_check_vec3(L, index, name);
        break;
    case LOCAL_ROTATION:
        def->pose.rotation = script_check_quat(L, index, name);
        break;
    case FALLOFF_RADIUS:
        def->falloff_radius = lua_isnil(L, index) ? 0 : script_check_float(L, index, name);
        if (!lua_isnil(L, index) && def->falloff_radius <= 0) {
            script_fail(L, "falloff_radius must be above 0, or nil for no falloff");
        }
        break;
    default:
        *(which == SCALE ? &def->scale : &def->strength) = script_check_float(L, index, name);
    }
}

static nd_field_def def_of(lua_State *L, const script_component *field) {
    nd_field_def def;
    nd_error error;
    script_check_ok(
        L, nd_field_get_def(field->owner->world, handle_of(field->handle), &def, &error), &error);
    return def;
}

static void set_def(lua_State *L, const script_component *field, const nd_field_def *def) {
    nd_error error;
    script_check_ok(L, nd_field_set_def(field->owner->world, handle_of(field->handle), def, &error),
                    &error);
}

static const script_component *self(lua_State *L) {
    return script_check_component(L, 1, &field_kind, NULL, "self");
}

static void get_pose(lua_State *L, int which) {
    const script_component *field = self(L);
    nd_field_def def = def_of(L, field);
    nd_pose pose = which >= LOCAL_POSITION
                       ? def.pose
                       : script_pose_to_world(carrier_pose(L, field->owner, def.carrier), def.pose);
    if (which == POSITION || which == LOCAL_POSITION) {
        script_push_vec3(L, pose.position);
    } else {
        script_push_quat(L, pose.rotation);
    }
}

static void get_setting(lua_State *L, int which) {
    nd_field_def def = def_of(L, self(L));
    lua_getiuservalue(L, 1, OBJECT_WORLD);
    int world = lua_gettop(L);
    if (which == KIND) {
        lua_pushstring(L, kind_names[def.kind]);
    } else if (which == VOLUME) {
        script_push_shape(L, def.volume);
    } else if (which == OUTWARD) {
        lua_pushboolean(L, def.outward);
    } else if (which == PLANET) {
        script_push_component(L, world, def.planet.generation);
    } else if (which == BODY) {
        script_push_body(L, world, def.carrier);
    } else if (which == FALLOFF_RADIUS && def.falloff_radius == 0) {
        lua_pushnil(L);
    } else {
        lua_pushnumber(L, which == PRIORITY
                              ? def.priority
                              : script_float_as_decimal(which == SCALE      ? def.scale
                                                        : which == STRENGTH ? def.strength
                                                                            : def.falloff_radius));
    }
}

static void set_setting(lua_State *L, int which) {
    script_require_writable(L);
    const script_component *field = self(L);
    nd_field_def def = def_of(L, field);
    nd_pose frame = carrier_pose(L, field->owner, def.carrier);
    // Keep the volume alive, since reading the value can run a metamethod that replaces it.
    script_push_shape(L, def.volume);
    read_setting(L, 3, field->owner, (setting)which, &frame, &def);
    if (which == BODY) { // A field that is attached to another body keeps its pose in the world.
        def.pose = script_pose_to_local(carrier_pose(L, field->owner, def.carrier),
                                        script_pose_to_world(frame, def.pose));
    }
    set_def(L, field, &def);
}

static int field_gravity_at(lua_State *L) {
    const script_component *field = self(L);
    script_limit_arguments(L, 2);
    nd_vec3 gravity;
    bool inside;
    nd_error error;
    script_check_ok(L,
                    nd_field_sample(field->owner->world, handle_of(field->handle),
                                    script_check_vec3(L, 2, "point"), &gravity, &inside, &error),
                    &error);
    if (inside) {
        script_push_vec3(L, script_widen(gravity));
    }
    lua_settop(L, 3); // The result is nil for a point outside the field.
    return 1;
}

// Reads the table at stack position 2. The values stay on the stack, and the name (or nil) ends up
// on top. If there is a body's declaration at stack position `body_declaration`, then `position`
// and `rotation` are taken relative to the pose that the body was declared with, not its current
// pose.
static nd_field_def read_def(lua_State *L, script_world *world, int body_declaration) {
    script_check_fields(L, 2, key_names);
    nd_field_def def = nd_field_defaults();
    nd_pose frame = carrier_pose(L, world, def.carrier);
    bool given[SETTING_COUNT];
    int volume_index = 0;
    for (setting which = 0; which < SETTING_COUNT; which++) {
        if (which == POSITION && !script_get_declaration_pose(L, body_declaration, &frame)) {
            frame = carrier_pose(L, world, def.carrier);
        }
        given[which] = script_get_field(L, 2, key_names[which]);
        if (given[which]) {
            volume_index = which == VOLUME ? lua_gettop(L) : volume_index;
            read_setting(L, lua_gettop(L), world, which, &frame, &def);
        }
    }
    if (!given[KIND] || !given[VOLUME]) {
        script_fail(L, "needs a kind and a volume, such as kind = \"spherical\", volume = "
                       "nadir.sphere(20)");
    }
    if ((given[POSITION] && given[LOCAL_POSITION]) || (given[ROTATION] && given[LOCAL_ROTATION])) {
        script_fail(L, "takes position and rotation either in the world or local, not both");
    }
    script_push_name_field(L, 2);
    // Reading a later key can run a metamethod that frees the volume's nd_shape, by calling
    // `set_heights` on it. So the volume is read again, after all the other keys.
    def.volume = script_check_shape(L, volume_index, "volume");
    return def;
}

// Creates a field and pushes its Lua value. The world is at stack position 1, and the name on top.
static void create(lua_State *L, const nd_field_def *def) {
    script_component *component = script_new_component(L, 1, &field_kind);
    nd_field field;
    nd_error error;
    script_check_ok(L, nd_field_create(component->owner->world, def, &field, &error), &error);
    component->handle = (script_handle){field.index, field.generation};
    script_register_component(L, 1);
}

static int world_field(lua_State *L) {
    script_world *world = script_check_world(L, 1);
    script_require_writable(L);
    script_limit_arguments(L, 2);
    if (!script_delegate_creation(L, world, "field")) {
        nd_field_def def = read_def(L, world, 1); // Position 1 holds no declaration.
        create(L, &def);
    }
    return 1;
}

static int world_fields(lua_State *L) {
    script_check_world(L, 1);
    script_list_components(L, 1, &field_kind);
    return 1;
}

// The userdata of a field's declaration. A script makes a new shape each time that it runs, so the
// volume is compared by its hash, and the pointer in `def` is NULL.
typedef struct declaration {
    nd_field_def def;
    uint64_t volume_hash;
} declaration;

#define APPLY_EDIT(field)                                                                          \
    script_apply_edit(&live.field, &before->def.field, &now.def.field, sizeof live.field)

// Takes (world, fields [, field, declaration, body_declaration]), and returns a field and a
// declaration.
static int declare_field(lua_State *L) {
    script_world *world = script_check_world(L, 1);
    lua_settop(L, 5);
    declaration now = {.def = read_def(L, world, 5)};
    now.volume_hash = nd_shape_describe(now.def.volume).digest;
    if (lua_isnil(L, 3)) {
        create(L, &now.def);
    } else {
        const declaration *before =
            script_check_object(L, 4, SCRIPT_FIELD_DECLARATION, "declaration");
        const script_component *field = script_check_component(L, 3, &field_kind, world, "field");
        nd_field_def live = def_of(L, field);
        bool new_volume = now.volume_hash != before->volume_hash, new_body = APPLY_EDIT(carrier);
        live.volume = new_volume ? now.def.volume : live.volume;
        // The live pose is relative to the old body, so a field on another body takes the declared
        // pose.
        live.pose = new_body ? now.def.pose : live.pose;
        bool edited = new_volume || new_body;
        edited |= APPLY_EDIT(kind);
        edited |= APPLY_EDIT(pose.position);
        edited |= APPLY_EDIT(pose.rotation);
        edited |= APPLY_EDIT(scale);
        edited |= APPLY_EDIT(strength);
        edited |= APPLY_EDIT(falloff_radius);
        edited |= APPLY_EDIT(outward);
        edited |= APPLY_EDIT(priority);
        edited |= APPLY_EDIT(planet);
        // Setting a field makes each body sample its gravity anew, which a script could notice.
        if (edited) {
            set_def(L, field, &live);
        }
        lua_pushvalue(L, 3);
    }
    now.def.volume = NULL;
    *(declaration *)script_new_object(L, SCRIPT_FIELD_DECLARATION, sizeof now, 0) = now;
    return 2;
}

void script_open_field(lua_State *L) {
    static const script_property properties[] = {
        {"kind", get_setting, set_setting, KIND},
        {"volume", get_setting, set_setting, VOLUME},
        {"scale", get_setting, set_setting, SCALE},
        {"strength", get_setting, set_setting, STRENGTH},
        {"falloff_radius", get_setting, set_setting, FALLOFF_RADIUS},
        {"outward", get_setting, set_setting, OUTWARD},
        {"priority", get_setting, set_setting, PRIORITY},
        {"planet", get_setting, set_setting, PLANET},
        {"body", get_setting, set_setting, BODY},
        {"position", get_pose, set_setting, POSITION},
        {"rotation", get_pose, set_setting, ROTATION},
        {"local_position", get_pose, set_setting, LOCAL_POSITION},
        {"local_rotation", get_pose, set_setting, LOCAL_ROTATION},
        {0},
    };
    script_define_component(L, &field_kind, (luaL_Reg[]){{"gravity_at", field_gravity_at}, {0}},
                            properties);
    script_define_class(L, SCRIPT_FIELD_DECLARATION, &(script_class){.name = "declaration"});
    script_add_methods(L, SCRIPT_WORLD,
                       (luaL_Reg[]){{"field", world_field}, {"fields", world_fields}, {0}});
    script_set_native_function(L, "declare_field", "field", declare_field);
}
