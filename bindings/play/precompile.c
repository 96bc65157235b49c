// A build tool that compiles the Lua library to bytecode, and writes that as a C file which defines
// script_precompiled_library. Usage: precompile OUTPUT.c [MODULE FILE]...
#include "precompiled.h"
#include "script.h"

#include <stdio.h>

// A lua_Writer that writes bytes as the items of a C array, 32 to a line.
static int write_bytes(lua_State *L, const void *bytes, size_t size, void *output) {
    (void)L;
    for (size_t i = 0; i < size; i++) {
        fprintf(output, i % 32 == 31 ? "%u,\n" : "%u,", ((const unsigned char *)bytes)[i]);
    }
    return 0;
}

// Writes a module's bytecode as the array code_<number>, and pushes the module's entry for the list
// as a string. A module that cannot be read or compiled gets an empty string, so the program will
// load it from source and report the error then.
static void compile_module(lua_State *L, const char *module, const char *path, int number,
                           FILE *output) {
    static char text[SCRIPT_LARGEST_SOURCE];
    FILE *file = fopen(path, "rb");
    size_t size = file ? fread(text, 1, sizeof text, file) : sizeof text;
    char chunk_name[128], entry[256] = "";
    snprintf(chunk_name, sizeof chunk_name, SCRIPT_LIBRARY_SOURCE "%s]", module + strlen("nadir"));
    int top = lua_gettop(L);
    if (size < sizeof text && luaL_loadbufferx(L, text, size, chunk_name, "t") == LUA_OK) {
        fprintf(output, "static const unsigned char code_%d[] = {\n", number);
        lua_dump(L, write_bytes, output, false);
        fprintf(output, "};\n");
        snprintf(entry, sizeof entry, "{\"%s\", %lluu, code_%d, sizeof code_%d},\n", module,
                 (unsigned long long)script_digest_source(text, size), number, number);
    }
    lua_settop(L, top);
    lua_pushstring(L, entry);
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
        compile_module(L, argv[i], argv[i + 1], i / 2, output);
        lua_concat(L, 2);
    }
    fprintf(output, "%s{0}};\n", lua_tostring(L, -1));
    lua_close(L);
    return fclose(output) != 0;
}
