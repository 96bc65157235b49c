// assimp's functions, the files that it is shown, and what it logs.
#include "assimp_library.h"

#include "array.h"
#include "failure.h"
#include "shared_library.h"

#include <assimp/cfileio.h>
#include <assimp/cimport.h>
#include <ctype.h>
#include <limits.h>
#include <stdio.h>

#define EACH_FUNCTION(apply)                                                                       \
    apply(aiImportFileEx) apply(aiReleaseImport) apply(aiGetErrorString) apply(aiGetMaterialColor) \
        apply(aiAttachLogStream) apply(aiDetachLogStream)

ND_FUNCTION_TABLE(assimp, EACH_FUNCTION)

static bool load_library(nd_error *error) {
    nd_load_error load_error;
    return load_assimp(ND_ASSIMP_LIBRARY, &load_error) ||
           nd_fail(error, ND_ERROR_PLATFORM, "mesh files need the assimp library: %s",
                   load_error.message);
}

typedef struct reading {
    const nd_scene_source *source;
    char missing[128]; // The last file that it asked for in vain.
    const char *loss;  // What it has left out.
    bool starved;      // Of memory.
} reading;

typedef struct open_file {
    struct aiFile calls;
    nd_file_bytes bytes;
    size_t place;
} open_file;

static size_t read_items(struct aiFile *calls, char *to, size_t size, size_t count) {
    open_file *file = (open_file *)calls;
    size_t left = size > 0 ? (file->bytes.size - file->place) / size : 0;
    count = count < left ? count : left;
    nd_copy_bytes(to, file->bytes.start + file->place, size * count);
    file->place += size * count;
    return count;
}

static size_t tell_place(struct aiFile *calls) {
    return ((open_file *)calls)->place;
}

static size_t tell_size(struct aiFile *calls) {
    return ((open_file *)calls)->bytes.size;
}

static enum aiReturn seek(struct aiFile *calls, size_t offset, enum aiOrigin origin) {
    open_file *file = (open_file *)calls;
    offset += origin == aiOrigin_CUR ? file->place : origin == aiOrigin_END ? file->bytes.size : 0;
    file->place = offset <= file->bytes.size ? offset : file->place;
    return offset <= file->bytes.size ? aiReturn_SUCCESS : aiReturn_FAILURE;
}

// `name` is a URI from the main file's folder, which may or may not have been escaped.
static nd_file_bytes read_beside(const nd_scene_source *source, const char *name, bool escaped) {
    char path[PATH_MAX];
    const char *slash = strrchr(source->path, '/');
    size_t length = slash ? (size_t)(slash + 1 - source->path) : 0;
    if (length + strlen(name) >= sizeof path) {
        return (nd_file_bytes){0};
    }
    memcpy(path, source->path, length);
    for (; *name; name++) {
        bool coded = escaped && *name == '%' && isxdigit((unsigned char)name[1]) &&
                     isxdigit((unsigned char)name[2]);
        path[length++] = (char)(coded ? strtol((char[]){name[1], name[2], 0}, NULL, 16) : *name);
        name += coded ? 2 : 0;
    }
    path[length] = '\0';
    return source->read(source->context, path);
}

static struct aiFile *open_named(struct aiFileIO *system, const char *name, const char *mode) {
    (void)mode;
    reading *r = (reading *)system->UserData;
    name += strncmp(name, "./", 2) == 0 ? 2 : 0;
    bool is_main = strncmp(name, ND_MAIN_FILE, strlen(ND_MAIN_FILE)) == 0;
    nd_file_bytes bytes = is_main ? r->source->file : read_beside(r->source, name, true);
    bytes = bytes.start ? bytes : read_beside(r->source, name, false);
    open_file *file = bytes.start ? nd_allocate(sizeof *file) : NULL;
    if (!file) {
        r->starved = r->starved || bytes.start;
        snprintf(r->missing, sizeof r->missing, "%s", name);
        return NULL;
    }
    r->missing[0] = '\0';
    *file = (open_file){{.ReadProc = read_items,
                         .TellProc = tell_place,
                         .FileSizeProc = tell_size,
                         .SeekProc = seek},
                        .bytes = bytes};
    return &file->calls;
}

static void close_file(struct aiFileIO *system, struct aiFile *file) {
    (void)system;
    nd_deallocate(file);
}

// It drops a glTF's faces that have bad indices, and says so only here.
static void on_log(const char *message, char *context) {
    if (strstr(message, "out-of-range indices")) {
        ((reading *)context)->loss = "a triangle has a bad vertex index, past the last vertex";
    } else if (strstr(message, "not compatible with the TRIANGLES mode")) {
        ((reading *)context)->loss = "a mesh has a number of indices that is not a multiple of 3";
    }
}

const struct aiScene *nd_read_scene(const nd_scene_source *source, nd_error *error) {
    if (!load_library(error)) {
        return NULL;
    }
    char name[32];
    snprintf(name, sizeof name, ND_MAIN_FILE "%s", source->extension);
    reading r = {.source = source};
    struct aiFileIO files = {open_named, close_file, (char *)&r};
    struct aiLogStream log = {on_log, (char *)&r};
    assimp.aiAttachLogStream(&log);
    const struct aiScene *scene = assimp.aiImportFileEx(name, 0, &files);
    assimp.aiDetachLogStream(&log);
    if (r.starved || (!scene && strstr(assimp.aiGetErrorString(), "bad_alloc"))) {
        nd_release_scene(scene);
        nd_out_of_memory(error);
        return NULL;
    }
    if (r.loss) {
        nd_release_scene(scene);
        nd_set_error(error, ND_ERROR_ARGUMENT, "%s", r.loss);
        return NULL;
    }
    if (!scene && r.missing[0]) {
        nd_set_error(error, ND_ERROR_ARGUMENT, "cannot read '%s', which it refers to", r.missing);
    } else if (!scene) {
        const char *cause = assimp.aiGetErrorString();
        nd_set_error(error, ND_ERROR_ARGUMENT, "it is damaged or cut off (%s)",
                     strstr(cause, ND_MAIN_FILE) ? "not valid glTF" : cause);
    }
    return scene;
}

void nd_release_scene(const struct aiScene *scene) {
    if (scene) {
        assimp.aiReleaseImport(scene);
    }
}

bool nd_base_color(const struct aiMaterial *material, struct aiColor4D *color) {
    return assimp.aiGetMaterialColor(material, AI_MATKEY_BASE_COLOR, color) == aiReturn_SUCCESS &&
           color->r + color->g + color->b < 3;
}
