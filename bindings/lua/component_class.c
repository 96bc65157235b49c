// Reads, pushes and reloads a component's values, row by row.
#include "component_class.h"

#include "arguments.h"
#include "callbacks.h"
#include "decimal.h"
#include "declaration.h"
#include "functions.h"
#include "layers.h"
#include "quat.h"

// Room for the settings or the state of any component.
typedef union component_values {
    max_align_t alignment;
    nd_body body; // The first member of the state of a component that is on a body.
    char bytes[SCRIPT_MAX_COMPONENT_BYTES];
} component_values;

// The kind is the first member of its class.
static const script_component_class *class_of(const script_component *component) {
    return (const script_component_class *)component->kind;
}

static float read_number(lua_State *L, int index, const nd_value_row *row) {
    if (row->optional && lua_isnil(L, index)) {
        return 0;
    }
    float number = script_check_float(L, index, row->name);
    if (row->optional && number == 0) { // The C API would take that for "not set".
        script_fail(L, "%s must be from %g to %g, got 0", row->name, row->min, row->max);
    }
    return number;
}

static void read_value(lua_State *L, int index, const script_component_class *class,
                       nd_world *world, const nd_value_row *row, void *settings) {
    void *field = nd_value_field(settings, row);
    const char *name = row->name;
    switch (row->kind) {
    case ND_VALUE_NUMBER:
        *(float *)field = read_number(L, index, row);
        break;
    case ND_VALUE_INTEGER:
        *(int *)field =
            (int)script_check_integer(L, index, name, (lua_Integer)row->min, (lua_Integer)row->max);
        break;
    case ND_VALUE_FLAG:
        *(bool *)field = script_check_boolean(L, index, name);
        break;
    case ND_VALUE_OPTION:
        *(unsigned *)field = (unsigned)script_check_option(L, index, name, row->options);
        break;
    case ND_VALUE_LAYERS:
        *(uint32_t *)field =
            lua_isnil(L, index) ? UINT32_MAX : script_check_layers(L, index, name, world);
        break;
    case ND_VALUE_VECTOR:
        *(nd_vec3 *)field = script_narrow(script_check_vec3(L, index, name));
        break;
    case ND_VALUE_DIRECTION:
        *(nd_vec3 *)field =
            script_narrow(script_normalize(L, script_check_vec3(L, index, name), name));
        break;
    case ND_VALUE_POINT:
        *(nd_point *)field = script_check_vec3(L, index, name);
        break;
    case ND_VALUE_ROTATION:
        *(nd_quat *)field = script_check_quat(L, index, name);
        break;
    case ND_VALUE_BODY:
    case ND_VALUE_CUSTOM:
        class->read_custom(L, index, row, settings);
        break;
    }
}

// Pushes a value of the component at stack position 1. A setting is pushed as the decimal number
// that the script wrote.
static void push_value(lua_State *L, const script_component *component, const nd_value_row *row,
                       const void *values, bool is_setting) {
    const void *field = nd_value_field(values, row);
    switch (row->kind) {
    case ND_VALUE_NUMBER: {
        float number = *(const float *)field;
        if (row->optional && number == 0) {
            lua_pushnil(L);
        } else {
            lua_pushnumber(L, is_setting ? script_float_as_decimal(number) : number);
        }
        break;
    }
    case ND_VALUE_INTEGER:
        lua_pushinteger(L, *(const int *)field);
        break;
    case ND_VALUE_FLAG:
        lua_pushboolean(L, *(const bool *)field);
        break;
    case ND_VALUE_OPTION:
        lua_pushstring(L, row->options[*(const unsigned *)field]);
        break;
    case ND_VALUE_LAYERS:
        script_push_layers(L, component->owner->world, *(const uint32_t *)field);
        break;
    case ND_VALUE_VECTOR:
    case ND_VALUE_DIRECTION: {
        nd_vec3 v = *(const nd_vec3 *)field;
        script_push_vec3(L, is_setting ? script_vec3_as_decimal(v) : script_widen(v));
        break;
    }
    case ND_VALUE_POINT:
        script_push_vec3(L, *(const nd_point *)field);
        break;
    case ND_VALUE_ROTATION:
        script_push_quat(L, *(const nd_quat *)field);
        break;
    case ND_VALUE_BODY:
        lua_getiuservalue(L, 1, OBJECT_WORLD);
        script_push_body(L, lua_gettop(L), *(const nd_body *)field);
        break;
    case ND_VALUE_CUSTOM:
        class_of(component)->push_custom(L, row, values);
        break;
    }
}

// Either `settings` or `state` may be NULL.
static void get_values(lua_State *L, const script_component *component, void *settings,
                       void *state) {
    nd_error error;
    script_check_ok(L,
                    class_of(component)->calls->get(component->owner->world, component->handle,
                                                    settings, state, &error),
                    &error);
}

static void set_values(lua_State *L, const script_component *component, const void *settings) {
    nd_error error;
    script_check_ok(L,
                    class_of(component)->calls->set(component->owner->world, component->handle,
                                                    settings, &error),
                    &error);
}

// A property's tag is its type and its row, so that it can tell whether it was given its own type.
#define TAG(type, row) ((int)(type) << 8 | (int)(row))
#define ROW_OF(tag) ((tag)&255)

static const script_component *self(lua_State *L, int tag) {
    const script_component *component = script_check_self(L, (script_type)(tag >> 8));
    return script_check_component(L, 1, component->kind, NULL, "self");
}

static void get_setting(lua_State *L, int tag) {
    const script_component *component = self(L, tag);
    component_values settings;
    get_values(L, component, &settings, NULL);
    push_value(L, component, &class_of(component)->settings[ROW_OF(tag)], &settings, true);
}

static void get_state(lua_State *L, int tag) {
    const script_component *component = self(L, tag);
    component_values state;
    get_values(L, component, NULL, &state);
    push_value(L, component, &class_of(component)->state[ROW_OF(tag)], &state, false);
}

static void set_setting(lua_State *L, int tag) {
    script_require_writable(L);
    const script_component *component = self(L, tag);
    const script_component_class *class = class_of(component);
    component_values settings;
    get_values(L, component, &settings, NULL);
    read_value(L, 3, class, component->owner->world, &class->settings[ROW_OF(tag)], &settings);
    set_values(L, component, &settings);
}

static void check_fields(lua_State *L, int index, const script_component_class *class) {
    const char *names[SCRIPT_MAX_COMPONENT_FIELDS + 3] = {0};
    size_t count = 0;
    for (; count < SCRIPT_MAX_COMPONENT_FIELDS && class->settings[count].name; count++) {
        names[count] = class->settings[count].name;
    }
    names[count] = "name";
    names[count + 1] = class->extra_field;
    script_check_fields(L, index, names);
}

// Reads the table of fields at stack position 2, and leaves their values on the stack.
static void read_settings(lua_State *L, const script_component_class *class, nd_world *world,
                          component_values *settings) {
    check_fields(L, 2, class);
    class->calls->defaults(settings);
    for (const nd_value_row *row = class->settings; row->name; row++) {
        if (script_get_field(L, 2, row->name)) {
            read_value(L, lua_gettop(L), class, world, row, settings);
        } else if (row->required) {
            script_fail(L, "needs '%s', such as %s = %s", row->name, row->name, row->required);
        }
    }
}

// Gives `live` each setting that differs between `before` and `now`.
static void apply_edits(const script_component_class *class, void *live, const void *before,
                        const void *now) {
    for (const nd_value_row *row = class->settings; row->name; row++) {
        bool always = row->kind == ND_VALUE_CUSTOM && class->always_apply_custom;
        script_apply_edit(nd_value_field(live, row), nd_value_field(always ? live : before, row),
                          nd_value_field(now, row), row->size);
    }
}

// Creates a component with the name that is on top of the stack, and pushes it.
static void create(lua_State *L, const script_component_class *class, nd_body body,
                   const void *settings, void *extra) {
    script_component *component = script_new_component(L, 1, &class->kind);
    nd_world *world = component->owner->world;
    nd_error error;
    script_check_ok(L, class->calls->create(world, body, settings, &component->handle, &error),
                    &error);
    if (class->apply_extra && !class->apply_extra(world, component->handle, extra, &error)) {
        class->kind.destroy(world, component->handle, NULL);
        script_fail(L, "%s", error.message);
    }
    script_register_component(L, 1);
}

// A declaration's userdata.
typedef struct component_declaration {
    const script_component_class *class;
    char settings[]; // Unaligned, so only ever compared and copied as bytes.
} component_declaration;

// Takes (world, fields, component or nil, declaration or nil, body), and returns a component and a
// declaration. If the given component is on another body, a new one is created, and the caller must
// destroy the old one.
int script_declare_component(lua_State *L, const script_component_class *class) {
    script_world *world = script_check_world(L, 1);
    lua_settop(L, 5);
    nd_body body = class->on_body ? script_check_body_in_world(L, world, "body") : (nd_body){0};
    component_values now = {0}, live = {0}, state = {0};
    read_settings(L, class, world->world, &now);
    void *extra = class->read_extra ? class->read_extra(L) : NULL;
    // The declaration is allocated first, so that running out of memory cannot leave a component
    // behind.
    size_t size = class->calls->settings_size;
    component_declaration *declaration =
        script_new_object(L, SCRIPT_COMPONENT_DECLARATION, sizeof *declaration + size, 0);
    declaration->class = class;
    memcpy(declaration->settings, &now, size);
    int declaration_index = lua_gettop(L);

    script_push_name_field(L, 2);
    const script_component *old = script_to_object(L, 3, class->kind.type);
    const component_declaration *before = script_to_object(L, 4, SCRIPT_COMPONENT_DECLARATION);
    bool is_reused = old && old->owner == world && before && before->class == class;
    if (is_reused) {
        get_values(L, old, &live, &state);
        is_reused = !class->on_body || state.body.generation == body.generation;
    }
    if (is_reused) {
        apply_edits(class, &live, before->settings, &now);
        set_values(L, old, &live);
        nd_error error;
        script_check_ok(
            L, !class->apply_extra || class->apply_extra(world->world, old->handle, extra, &error),
            &error);
        lua_pushvalue(L, 3);
    } else {
        create(L, class, body, &now, extra);
    }
    lua_pushvalue(L, declaration_index);
    return 2;
}

int script_check_component_fields(lua_State *L, const script_component_class *class) {
    check_fields(L, 1, class);
    return 0;
}

int script_make_component(lua_State *L, const script_component_class *class) {
    if (class->on_body) {
        return script_create_on_body(L, class->kind.name, class->calls->declare);
    }
    const script_world *world = script_check_world(L, 1);
    script_require_writable(L);
    script_limit_arguments(L, 2);
    if (!script_delegate_creation(L, world, class->kind.name)) {
        script_declare_component(L, class);
        lua_pop(L, 1); // The declaration is not needed.
    }
    return 1;
}

int script_list_component_class(lua_State *L, const script_component_class *class) {
    script_check_world(L, 1);
    script_list_components(L, 1, &class->kind);
    return 1;
}

// Sets a function of "nadir.native", whose name is `format` with the kind's name in it.
static void set_native(lua_State *L, const char *format, const char *kind, lua_CFunction function) {
    const char *name = lua_pushfstring(L, format, kind);
    lua_pushvalue(L, -2);
    script_set_native_function(L, name, kind, function);
    lua_pop(L, 2);
}

void script_define_component_class(lua_State *L, const script_component_class *class) {
    script_type type = class->kind.type;
    const char *name = class->kind.name;
    script_define_component(L, &class->kind, class->methods, class->properties);
    for (int i = 0; class->settings[i].name; i++) {
        script_add_property(
            L, type,
            (script_property){class->settings[i].name, get_setting, set_setting, TAG(type, i)});
    }
    for (int i = 0; class->state[i].name; i++) {
        script_add_property(L, type,
                            (script_property){class->state[i].name, get_state, NULL, TAG(type, i)});
    }
    script_add_methods(L, class->on_body ? SCRIPT_BODY : SCRIPT_WORLD,
                       (luaL_Reg[]){{name, class->calls->make}, {0}});
    script_add_methods(L, SCRIPT_WORLD, (luaL_Reg[]){{class->plural, class->calls->list}, {0}});
    set_native(L, "declare_%s", name, class->calls->declare);
    set_native(L, "check_%s_fields", name, class->calls->check_fields);
}

void script_open_component_class(lua_State *L) {
    script_define_class(L, SCRIPT_COMPONENT_DECLARATION, &(script_class){.name = "declaration"});
}
