// Calls assimp with a virtual file system that serves files from memory.
#include "assimp_library.h"

#include "shared_library.h"

#include <assimp/cfileio.h>
#include <assimp/cimport.h>
#include <stdio.h>

// assimp never sees the real path. The main file is given to it as this prefix and an extension, so
// it asks for any other file by a relative name.
#define MAIN_FILE_PREFIX "nadir-import."

#define MAX_PATH_SIZE 4096 // In bytes. A file with a longer path is treated as missing.

#define EACH_FUNCTION(apply)                                                                       \
    apply(aiImportFileEx) apply(aiReleaseImport) apply(aiGetErrorString)                           \
        apply(aiGetMaterialFloatArray) apply(aiGetMaterialString) apply(aiGetMaterialIntegerArray)

ND_FUNCTION_TABLE(assimp, EACH_FUNCTION)

// What assimp's callbacks share. They must not end the import, since assimp is on the stack.
typedef struct read_state {
    const nd_model_builder *builder;
    const char *folder; // The real main file's.
    nd_file_bytes main, companion;
    bool out_of_memory;
} read_state;

// A file in memory that assimp has open. `callbacks` is first, so a pointer to it can be cast back.
typedef struct memory_file {
    struct aiFile callbacks;
    nd_file_bytes bytes;
    size_t position;
} memory_file;

static size_t on_read(struct aiFile *callbacks, char *to, size_t size, size_t count) {
    memory_file *file = (memory_file *)callbacks;
    size_t remaining = size > 0 ? (file->bytes.size - file->position) / size : 0;
    count = count < remaining ? count : remaining;
    nd_copy_bytes(to, file->bytes.start + file->position, size * count);
    file->position += size * count;
    return count;
}

static size_t on_tell(struct aiFile *callbacks) {
    return ((memory_file *)callbacks)->position;
}

static size_t on_file_size(struct aiFile *callbacks) {
    return ((memory_file *)callbacks)->bytes.size;
}

static enum aiReturn on_seek(struct aiFile *callbacks, size_t offset, enum aiOrigin origin) {
    memory_file *file = (memory_file *)callbacks;
    offset += origin == aiOrigin_CUR   ? file->position
              : origin == aiOrigin_END ? file->bytes.size
                                       : 0;
    file->position = offset <= file->bytes.size ? offset : file->position;
    return offset <= file->bytes.size ? aiReturn_SUCCESS : aiReturn_FAILURE;
}

static nd_file_bytes find_file(const read_state *state, const char *name) {
    const nd_model_builder *builder = state->builder;
    if (strcmp(name, ND_COMPANION_FILE) == 0) {
        return state->companion;
    }
    if (strncmp(name, MAIN_FILE_PREFIX, strlen(MAIN_FILE_PREFIX)) == 0) {
        return state->main;
    }
    char path[MAX_PATH_SIZE];
    bool fits = snprintf(path, sizeof path, "%s%s", state->folder, name) < MAX_PATH_SIZE;
    return fits && builder->read ? builder->read(builder->context, path) : (nd_file_bytes){0};
}

static struct aiFile *on_open(struct aiFileIO *system, const char *name, const char *mode) {
    (void)mode;
    read_state *state = (read_state *)system->UserData;
    nd_file_bytes bytes = find_file(state, name + (strncmp(name, "./", 2) == 0 ? 2 : 0));
    memory_file *file = bytes.start ? nd_allocate(sizeof *file) : NULL;
    if (!file) {
        state->out_of_memory = state->out_of_memory || bytes.start;
        return NULL;
    }
    *file = (memory_file){{.ReadProc = on_read,
                           .TellProc = on_tell,
                           .FileSizeProc = on_file_size,
                           .SeekProc = on_seek},
                          .bytes = bytes};
    return &file->callbacks;
}

static void on_close(struct aiFileIO *system, struct aiFile *file) {
    (void)system;
    nd_deallocate(file);
}

const struct aiScene *nd_read_scene(nd_model_builder *builder, const char *extension,
                                    nd_file_bytes main, nd_file_bytes companion) {
    static bool is_loaded;
    nd_load_error load_error;
    is_loaded = is_loaded || load_assimp(ND_ASSIMP_LIBRARY, &load_error);
    if (!is_loaded) {
        nd_abort_import(builder, ND_ERROR_PLATFORM, "this file needs the assimp library: %s",
                        load_error.message);
    }
    nd_release_scene(builder);
    read_state state = {builder, nd_folder_of(builder, builder->path), main, companion, false};
    struct aiFileIO files = {on_open, on_close, (char *)&state};
    builder->scene =
        assimp.aiImportFileEx(nd_join_path(builder, MAIN_FILE_PREFIX, extension), 0, &files);
    nd_check_allocated(builder, !state.out_of_memory);
    if (!builder->scene || !builder->scene->mRootNode) {
        nd_reject(builder, "it is damaged or cut off (%s)", assimp.aiGetErrorString());
    }
    return builder->scene;
}

void nd_release_scene(nd_model_builder *builder) {
    if (builder->scene) {
        assimp.aiReleaseImport(builder->scene);
        builder->scene = NULL;
    }
}

void nd_material_floats(const struct aiMaterial *material, const char *key, unsigned type,
                        unsigned index, float *values, unsigned count) {
    assimp.aiGetMaterialFloatArray(material, key, type, index, values, &count);
}

int nd_material_integer(const struct aiMaterial *material, const char *key, unsigned type,
                        unsigned index) {
    int value = 0;
    assimp.aiGetMaterialIntegerArray(material, key, type, index, &value, NULL);
    return value;
}

struct aiString nd_material_string(const struct aiMaterial *material, const char *key,
                                   unsigned type, unsigned index) {
    struct aiString text = {0};
    assimp.aiGetMaterialString(material, key, type, index, &text);
    return text;
}
