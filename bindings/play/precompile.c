// A step of the build: precompile OUTPUT.c [MODULE FILE]...
#include "precompiled.h"
#include "script.h"

#include <stdio.h>

static int write_bytes(lua_State *L, const void *bytes, size_t size, void *output) {
    (void)L;
    for (size_t i = 0; i < size; i++) {
        fprintf(output, i % 32 == 31 ? "%u,\n" : "%u,", ((const unsigned char *)bytes)[i]);
    }
    return 0;
}

// Writes its code, and pushes its line of the list. A file with an error is left out, to report
// that when it is loaded.
static void compile(lua_State *L, const char *module, const char *path, int number, FILE *output) {
    static char text[SCRIPT_LARGEST_SOURCE];
    FILE *file = fopen(path, "rb");
    size_t size = file ? fread(text, 1, sizeof text, file) : sizeof text;
    char name[128], line[256] = "";
    snprintf(name, sizeof name, SCRIPT_LIBRARY_SOURCE "%s]", module + strlen("nadir"));
    int top = lua_gettop(L);
    if (size < sizeof text && luaL_loadbufferx(L, text, size, name, "t") == LUA_OK) {
        fprintf(output, "static const unsigned char code_%d[] = {\n", number);
        lua_dump(L, write_bytes, output, false);
        fprintf(output, "};\n");
        snprintf(line, sizeof line, "{\"%s\", %lluu, code_%d, sizeof code_%d},\n", module,
                 (unsigned long long)script_digest_source(text, size), number, number);
    }
    lua_settop(L, top);
    lua_pushstring(L, line);
    if (file) {
        fclose(file);
    }
}

int main(int argc, char **argv) {
    lua_State *L = argc > 1 ? luaL_newstate() : NULL;
    FILE *output = L ? fopen(argv[1], "w") : NULL;
    if (!output) {
        perror("precompile");
        return 1;
    }
    fprintf(output, "#include \"precompiled.h\"\n");
    lua_pushliteral(L, "const script_precompiled script_precompiled_library[] = {\n");
    for (int i = 2; i + 1 < argc; i += 2) {
        compile(L, argv[i], argv[i + 1], i / 2, output);
        lua_concat(L, 2);
    }
    fprintf(output, "%s{0}};\n", lua_tostring(L, -1));
    lua_close(L);
    return fclose(output) != 0;
}
