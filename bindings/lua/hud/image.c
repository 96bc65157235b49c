// Defines the image type, whose userdata is a pointer to an nd_hud_image.
#include "image.h"

#include "arguments.h"
#include "functions.h"
#include "object.h"

nd_hud_image *script_check_image(lua_State *L, int index, const char *name) {
    nd_hud_image **holder = script_to_object(L, index, SCRIPT_IMAGE);
    if (!holder || !*holder) {
        script_fail_type(L, index, name, "an image from nadir.load_image");
    }
    return *holder;
}

// `tag` is 0 for the width and 1 for the height.
static void get_size(lua_State *L, int tag) {
    nd_screen_box box = nd_hud_image_box(script_check_image(L, 1, "the image"));
    lua_pushinteger(L, (lua_Integer)(tag ? box.height : box.width));
}

static int collect_image(lua_State *L) {
    nd_hud_image **holder = script_check_self(L, SCRIPT_IMAGE);
    nd_hud_image_release(*holder);
    *holder = NULL;
    return 0;
}

// Takes a file's path and its contents. Returns an image, or nil and the cause.
static int new_image(lua_State *L) {
    size_t size;
    const char *path = script_check_string(L, 1, "the path"),
               *bytes = luaL_checklstring(L, 2, &size);
    nd_hud_image **holder = script_new_object(L, SCRIPT_IMAGE, sizeof(nd_hud_image *), 0);
    nd_error error;
    *holder = nd_hud_image_create(path, bytes, size, &error);
    if (*holder) {
        return 1;
    }
    lua_pushnil(L);
    lua_pushstring(L, error.message);
    return 2;
}

void script_open_image(lua_State *L) {
    static const script_property properties[] = {
        {"width", get_size, NULL, 0}, {"height", get_size, NULL, 1}, {0}};
    script_define_class(L, SCRIPT_IMAGE,
                        &(script_class){"image", NULL, (luaL_Reg[]){{"__gc", collect_image}, {0}},
                                        .properties = properties});
    script_set_functions(L, (luaL_Reg[]){{"new_image", new_image}, {0}});
}
