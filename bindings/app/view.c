// The Lua type for a window or an off-screen image. See scripts/types/internal/view.lua.
#include "arguments.h"
#include "clock.h"
#include "draw.h"
#include "handles.h"
#include "host.h"
#include "models/model_instances.h"
#include "quat.h"

#define VIEW_TYPE SCRIPT_FIRST_HOST_TYPE

typedef struct script_view {
    nd_view *view;       // NULL once it has been closed.
    double pose_seconds; // The time that posing the last frame's models took.
} script_view;

static script_view *self(lua_State *L) {
    return script_check_self(L, VIEW_TYPE);
}

// Returns the view that a method was called on. Raises if it has been closed.
static nd_view *check_open_view(lua_State *L) {
    nd_view *view = self(L)->view;
    if (!view) {
        script_fail(L, "the view has been closed");
    }
    return view;
}

// Returns true, or nil and the cause, as Lua's own file functions do.
static int return_result(lua_State *L, bool ok, const nd_error *error) {
    if (ok) {
        lua_pushboolean(L, true);
        return 1;
    }
    lua_pushnil(L);
    lua_pushstring(L, error->message);
    return 2;
}

// Takes a list, a control's name as a light userdata, and its value. Appends the name and the
// value.
static int append_control(lua_State *L) {
    lua_Integer count = (lua_Integer)lua_rawlen(L, 1);
    lua_rawseti(L, 1, count + 2);
    lua_pushstring(L, lua_touserdata(L, 2));
    lua_rawseti(L, 1, count + 1);
    return 0;
}

// Adds an input event to the list on top of the stack. A Lua error must not unwind through GLFW,
// which calls this, so the event is dropped if memory runs out.
static void on_control(void *context, const char *control, float value) {
    lua_State *L = context;
    lua_pushcfunction(L, append_control);
    lua_pushvalue(L, -2);
    lua_pushlightuserdata(L, (void *)control);
    lua_pushnumber(L, value);
    if (lua_pcall(L, 3, 0, 0) != LUA_OK) {
        lua_pop(L, 1);
    }
}

// Takes a list, and an nd_gamepad_event as a light userdata. Appends "gamepad" and a table.
static int append_gamepad_event(lua_State *L) {
    const nd_gamepad_event *event = lua_touserdata(L, 2);
    lua_Integer count = (lua_Integer)lua_rawlen(L, 1);
    lua_newtable(L);
    const char *names[] = {"name", "guid", "control"};
    const char *texts[] = {event->name, event->guid, event->control};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        lua_pushstring(L, texts[i]);
        lua_setfield(L, -2, names[i]);
    }
    lua_pushinteger(L, event->slot);
    lua_setfield(L, -2, "slot");
    lua_pushnumber(L, event->value);
    lua_setfield(L, -2, "value");
    lua_pushboolean(L, event->has_mapping);
    lua_setfield(L, -2, "has_mapping");
    lua_pushliteral(L, "gamepad");
    lua_rawseti(L, 1, count + 1);
    lua_rawseti(L, 1, count + 2);
    return 0;
}

// Adds a gamepad's event to the list on top of the stack, as on_control() does.
static void on_gamepad(void *context, const nd_gamepad_event *event) {
    lua_State *L = context;
    lua_pushcfunction(L, append_gamepad_event);
    lua_pushvalue(L, -2);
    lua_pushlightuserdata(L, (void *)event);
    if (lua_pcall(L, 2, 0, 0) != LUA_OK) {
        lua_pop(L, 1);
    }
}

static int open_view(lua_State *L) {
    nd_view_def def = {(int)script_check_integer(L, 1, "width", 1, INT16_MAX),
                       (int)script_check_integer(L, 2, "height", 1, INT16_MAX), lua_tostring(L, 3),
                       script_check_string(L, 4, "shaders"), script_check_float(L, 5, "scale")};
    script_view *made = script_new_object(L, VIEW_TYPE, sizeof *made, 0);
    nd_error error;
    *made = (script_view){.view = nd_view_open(&def, &error)};
    if (!made->view) {
        return return_result(L, false, &error);
    }
    nd_view_set_gamepad_handler(made->view, on_gamepad);
    return 1;
}

static int view_close(lua_State *L) {
    nd_view_close(self(L)->view);
    self(L)->view = NULL;
    return 0;
}

static int view_poll(lua_State *L) {
    nd_view *view = check_open_view(L);
    lua_newtable(L);
    lua_pushboolean(L, nd_view_poll(view, on_control, L));
    return 2;
}

// vector_field() and number_field() read a field of the table at the stack index `table`, and leave
// its value on the stack.
static nd_point vector_field(lua_State *L, int table, const char *name) {
    lua_getfield(L, table, name);
    return script_check_vec3(L, -1, name);
}

static float number_field(lua_State *L, int table, const char *name) {
    lua_getfield(L, table, name);
    return script_check_float(L, -1, name);
}

// Reads a camera, with its drop shadow and its viewer, from the table at the stack index `table`.
static nd_frame_viewport read_camera(lua_State *L, int table) {
    int top = lua_gettop(L);
    nd_frame_viewport read = {.camera.position = vector_field(L, table, "position"),
                              .fov_deg = number_field(L, table, "fov_deg")};
    lua_getfield(L, table, "rotation");
    read.camera.rotation = script_check_quat(L, -1, "rotation");
    if (script_get_field(L, table, "shadow")) {
        int shadow = lua_gettop(L);
        read.shadow = (nd_drop_shadow){vector_field(L, shadow, "spot"),
                                       script_narrow(vector_field(L, shadow, "up")),
                                       number_field(L, shadow, "radius")};
    }
    if (script_get_field(L, table, "viewer")) {
        read.viewer = ((script_body *)script_check_object(L, -1, SCRIPT_BODY, "viewer"))->handle;
    }
    lua_settop(L, top);
    return read;
}

// Reads the list in the field "viewports" of the table at `table`, and returns its length.
static uint32_t read_viewports(lua_State *L, int table, nd_frame_viewport *viewports) {
    if (!script_get_field(L, table, "viewports")) {
        return 0;
    }
    int list = lua_gettop(L);
    script_limit_list(L, list, "viewports", ND_MAX_VIEWPORTS);
    uint32_t count = (uint32_t)script_check_list(L, list, "viewports");
    for (uint32_t i = 0; i < count; i++) {
        lua_rawgeti(L, list, i + 1);
        int entry = list + 1;
        luaL_checktype(L, entry, LUA_TTABLE);
        nd_frame_viewport *viewport = &viewports[i];
        *viewport = read_camera(L, entry);
        viewport->x = number_field(L, entry, "x");
        viewport->y = number_field(L, entry, "y");
        viewport->width = number_field(L, entry, "width");
        viewport->height = number_field(L, entry, "height");
        if (script_get_field(L, entry, "draw")) {
            viewport->overlay = script_check_draw(L, lua_gettop(L));
        }
        lua_settop(L, list);
    }
    return count;
}

static int view_draw(lua_State *L) {
    luaL_checktype(L, 3, LUA_TTABLE);
    nd_frame_viewport whole = read_camera(L, 3), viewports[ND_MAX_VIEWPORTS];
    nd_frame frame = {.camera = whole.camera,
                      .fov_deg = whole.fov_deg,
                      .shadow = whole.shadow,
                      .viewer = whole.viewer,
                      .viewports = viewports};
    frame.world = ((script_world *)script_check_object(L, 2, SCRIPT_WORLD, "world"))->world;
    frame.overlay = script_check_draw(L, 4);
    frame.blend = number_field(L, 3, "blend");
    lua_getfield(L, 3, "stars");
    frame.stars = lua_toboolean(L, -1);
    frame.viewport_count = read_viewports(L, 3, viewports);
    double start = nd_clock_seconds();
    script_list_models(L, 2, &frame);
    self(L)->pose_seconds = nd_clock_seconds() - start;
    nd_error error;
    return return_result(L, nd_view_draw(check_open_view(L), &frame, &error), &error);
}

static int view_save(lua_State *L) {
    nd_error error;
    return return_result(
        L, nd_view_save(check_open_view(L), script_check_string(L, 2, "path"), &error), &error);
}

static int view_reload_shaders(lua_State *L) {
    nd_error error;
    return return_result(L, nd_view_reload_shaders(check_open_view(L), &error), &error);
}

static int view_describe(lua_State *L) {
    nd_view_info info = nd_view_describe(check_open_view(L));
    info.own_seconds += self(L)->pose_seconds;
    const char *names[] = {"width",       "height",       "refresh_rate", "draw_calls",
                           "own_seconds", "alert_height", "textures"};
    const double numbers[] = {info.width,      info.height,      info.refresh_rate,
                              info.draw_calls, info.own_seconds, info.alert_height,
                              info.textures};
    lua_newtable(L);
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        lua_pushnumber(L, numbers[i]);
        lua_setfield(L, -2, names[i]);
    }
    lua_pushstring(L, info.warning);
    lua_setfield(L, -2, "warning");
    return 1;
}

static int view_add_gamepad_mappings(lua_State *L) {
    nd_view_add_gamepad_mappings(check_open_view(L), script_check_string(L, 2, "text"));
    return 0;
}

static int view_want_mouse(lua_State *L) {
    nd_view_want_mouse(check_open_view(L), lua_toboolean(L, 2));
    return 0;
}

static int view_bind_escape(lua_State *L) {
    nd_view_bind_escape(check_open_view(L), lua_toboolean(L, 2));
    return 0;
}

static int view_toggle_full_screen(lua_State *L) {
    nd_view_toggle_full_screen(check_open_view(L));
    return 0;
}

static int view_set_title(lua_State *L) {
    nd_view_set_title(check_open_view(L), script_check_string(L, 2, "title"));
    return 0;
}

void host_open_view(lua_State *L) {
    static const luaL_Reg methods[] = {
        {"poll", view_poll},
        {"draw", view_draw},
        {"save", view_save},
        {"reload_shaders", view_reload_shaders},
        {"describe", view_describe},
        {"add_gamepad_mappings", view_add_gamepad_mappings},
        {"want_mouse", view_want_mouse},
        {"bind_escape", view_bind_escape},
        {"toggle_full_screen", view_toggle_full_screen},
        {"set_title", view_set_title},
        {0},
    };
    script_define_class(
        L, VIEW_TYPE,
        &(script_class){"view", methods,
                        (luaL_Reg[]){{"__gc", view_close}, {"__close", view_close}, {0}},
                        .properties = NULL});
    script_set_functions(L, (luaL_Reg[]){{"open_view", open_view}, {0}});
}
