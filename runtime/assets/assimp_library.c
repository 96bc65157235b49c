// Calls assimp with a virtual file system that serves files from memory, and watches its log for
// problems that it does not report as errors.
#include "assimp_library.h"

#include "array.h"
#include "clock.h"
#include "errors.h"
#include "shared_library.h"

#include <assimp/cfileio.h>
#include <assimp/cimport.h>
#include <ctype.h>
#include <stdatomic.h>
#include <stdio.h>

#define MAX_PATH_SIZE 4096 // In bytes. A file with a longer path is treated as missing.

#define EACH_FUNCTION(apply)                                                                       \
    apply(aiImportFileEx) apply(aiReleaseImport) apply(aiGetErrorString) apply(aiGetMaterialColor) \
        apply(aiAttachLogStream) apply(aiDetachLogStream)

ND_FUNCTION_TABLE(assimp, EACH_FUNCTION)

// assimp has one log and one error text for the whole process, so threads take turns to import.
// The flag needs no setting up, as a mutex would. A thread that waits tries again after this many
// seconds, which is short beside an import.
static atomic_flag is_importing = ATOMIC_FLAG_INIT;
#define RETRY_SECONDS 0.001

// Call this only while holding `is_importing`. Once loaded, the table never changes.
static bool load_library(nd_error *error) {
    static bool is_loaded;
    nd_load_error load_error;
    is_loaded = is_loaded || load_assimp(ND_ASSIMP_LIBRARY, &load_error);
    return is_loaded || nd_fail(error, ND_ERROR_PLATFORM, "mesh files need the assimp library: %s",
                                load_error.message);
}

// What assimp's callbacks share during one import.
typedef struct read_state {
    const nd_scene_source *source;
    char missing_file[128]; // The file that assimp last asked for, if that could not be opened.
    const char *dropped_geometry; // An error message, if assimp logged that it dropped faces.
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

// Reads a file that the main file refers to. `name` is relative to the main file's folder. If
// `percent_decode` is set, escapes such as "%20" in it are decoded.
static nd_file_bytes read_referenced_file(const nd_scene_source *source, const char *name,
                                          bool percent_decode) {
    char path[MAX_PATH_SIZE];
    const char *slash = strrchr(source->path, '/');
    size_t length = slash ? (size_t)(slash + 1 - source->path) : 0;
    if (length + strlen(name) >= sizeof path) {
        return (nd_file_bytes){0};
    }
    memcpy(path, source->path, length);
    for (; *name; name++) {
        bool is_escape = percent_decode && *name == '%' && isxdigit((unsigned char)name[1]) &&
                         isxdigit((unsigned char)name[2]);
        path[length++] =
            (char)(is_escape ? strtol((char[]){name[1], name[2], 0}, NULL, 16) : *name);
        name += is_escape ? 2 : 0;
    }
    path[length] = '\0';
    return source->read(source->context, path);
}

// Some exporters percent-encode the names in a glTF file and some do not, so both are tried.
static struct aiFile *on_open(struct aiFileIO *system, const char *name, const char *mode) {
    (void)mode;
    read_state *state = (read_state *)system->UserData;
    name += strncmp(name, "./", 2) == 0 ? 2 : 0;
    bool is_main = strncmp(name, ND_MAIN_FILE_PREFIX, strlen(ND_MAIN_FILE_PREFIX)) == 0;
    nd_file_bytes bytes =
        is_main ? state->source->file : read_referenced_file(state->source, name, true);
    bytes = bytes.start ? bytes : read_referenced_file(state->source, name, false);
    memory_file *file = bytes.start ? nd_allocate(sizeof *file) : NULL;
    if (!file) {
        state->out_of_memory = state->out_of_memory || bytes.start;
        snprintf(state->missing_file, sizeof state->missing_file, "%s", name);
        return NULL;
    }
    state->missing_file[0] = '\0';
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

// assimp drops glTF faces that have bad indices, and says so only in its log.
static void on_log(const char *message, char *context) {
    if (strstr(message, "out-of-range indices")) {
        ((read_state *)context)->dropped_geometry =
            "a triangle has a bad vertex index, past the last vertex";
    } else if (strstr(message, "not compatible with the TRIANGLES mode")) {
        ((read_state *)context)->dropped_geometry =
            "a mesh has a number of indices that is not a multiple of 3";
    }
}

static const struct aiScene *read_scene(const nd_scene_source *source, nd_error *error) {
    if (!load_library(error)) {
        return NULL;
    }
    char name[32];
    snprintf(name, sizeof name, ND_MAIN_FILE_PREFIX "%s", source->extension);
    read_state state = {.source = source};
    struct aiFileIO files = {on_open, on_close, (char *)&state};
    struct aiLogStream log = {on_log, (char *)&state};
    assimp.aiAttachLogStream(&log);
    const struct aiScene *scene = assimp.aiImportFileEx(name, 0, &files);
    assimp.aiDetachLogStream(&log);
    if (state.out_of_memory || (!scene && strstr(assimp.aiGetErrorString(), "bad_alloc"))) {
        nd_release_scene(scene);
        nd_out_of_memory(error);
        return NULL;
    }
    if (state.dropped_geometry) {
        nd_release_scene(scene);
        nd_set_error(error, ND_ERROR_ARGUMENT, "%s", state.dropped_geometry);
        return NULL;
    }
    if (!scene && state.missing_file[0]) {
        nd_set_error(error, ND_ERROR_ARGUMENT, "cannot read '%s', which it refers to",
                     state.missing_file);
    } else if (!scene) {
        const char *cause = assimp.aiGetErrorString();
        nd_set_error(error, ND_ERROR_ARGUMENT, "it is damaged or cut off (%s)",
                     strstr(cause, ND_MAIN_FILE_PREFIX) ? "not valid glTF" : cause);
    }
    return scene;
}

const struct aiScene *nd_read_scene(const nd_scene_source *source, nd_error *error) {
    while (atomic_flag_test_and_set(&is_importing)) {
        nd_sleep(RETRY_SECONDS);
    }
    const struct aiScene *scene = read_scene(source, error);
    atomic_flag_clear(&is_importing);
    return scene;
}

void nd_release_scene(const struct aiScene *scene) {
    if (scene) {
        assimp.aiReleaseImport(scene);
    }
}

bool nd_material_base_color(const struct aiMaterial *material, struct aiColor4D *color) {
    return assimp.aiGetMaterialColor(material, AI_MATKEY_BASE_COLOR, color) == aiReturn_SUCCESS &&
           color->r + color->g + color->b < 3;
}
