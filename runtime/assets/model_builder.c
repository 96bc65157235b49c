// The memory, limits and defaults that the readers of every model format share.
#include "model_builder.h"

#include "errors.h"

#include <stdarg.h>
#include <stdio.h>

void nd_abort_import(nd_model_builder *builder, nd_error_code code, const char *format, ...) {
    char message[sizeof builder->error->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    nd_set_error(builder->error, code, "%s", message);
    longjmp(builder->on_failure, 1);
}

void nd_check_allocated(nd_model_builder *builder, bool allocated) {
    if (!allocated) {
        nd_abort_import(builder, ND_ERROR_MEMORY, "out of memory");
    }
}

void nd_check_limit(nd_model_builder *builder, uint64_t count, uint64_t limit, const char *what) {
    if (count > limit) {
        nd_abort_import(builder, ND_ERROR_LIMIT, "it has more than %llu %s, which is the limit",
                        (unsigned long long)limit, what);
    }
}

void nd_count_vertices(nd_model_builder *builder, uint64_t count) {
    if (!builder->geometry_only) {
        builder->vertex_count += count;
        nd_check_limit(builder, builder->vertex_count, ND_MAX_MODEL_VERTICES, "vertices");
    }
}

static void *allocate_in(nd_model_builder *builder, nd_blocks *blocks, uint64_t count,
                         size_t item_size) {
    builder->byte_count += count * item_size + ND_CACHE_LINE;
    nd_check_limit(builder, builder->byte_count, ND_MAX_MODEL_BYTES, "bytes of data");
    nd_check_allocated(builder, nd_reserve_more(blocks, 1));
    void *block = nd_allocate(count * item_size);
    nd_check_allocated(builder, block);
    return nd_push(blocks, block);
}

void *nd_keep(nd_model_builder *builder, uint64_t count, size_t item_size) {
    return allocate_in(builder, &builder->arrays->blocks, count, item_size);
}

void *nd_scratch(nd_model_builder *builder, uint64_t count, size_t item_size) {
    return allocate_in(builder, &builder->scratch, count, item_size);
}

const char *nd_keep_string(nd_model_builder *builder, const char *text) {
    size_t size = strlen(text) + 1;
    return size > 1 ? memcpy(nd_keep(builder, size, 1), text, size) : "";
}

void nd_free_blocks(nd_blocks *blocks) {
    for (uint32_t i = 0; i < blocks->count; i++) {
        nd_deallocate(blocks->items[i]);
    }
    nd_free(blocks);
}

char *nd_join_path(nd_model_builder *builder, const char *folder, const char *name) {
    size_t size = strlen(folder) + strlen(name) + 1;
    char *path = nd_scratch(builder, size, 1);
    snprintf(path, size, "%s%s", folder, name);
    return path;
}

char *nd_folder_of(nd_model_builder *builder, const char *path) {
    char *folder = nd_join_path(builder, "", path), *slash = strrchr(folder, '/');
    *(slash ? slash + 1 : folder) = '\0';
    return folder;
}

nd_file_bytes nd_read_beside(nd_model_builder *builder, const char *name) {
    name += strncmp(name, "./", 2) == 0 ? 2 : 0;
    const char *path = nd_join_path(builder, nd_folder_of(builder, builder->path), name);
    nd_file_bytes bytes =
        builder->read ? builder->read(builder->context, path) : (nd_file_bytes){0};
    if (bytes.start) {
        (void)nd_append(builder, &builder->arrays->files, nd_keep_string(builder, path));
    }
    return bytes;
}

nd_model_material nd_plain_material(void) {
    const nd_model_texture none = {.image = ND_MODEL_NONE, .mipmaps = true};
    return (nd_model_material){.name = "",
                               .color = {1, 1, 1, 1},
                               .texture = none,
                               .emission_texture = none,
                               .alpha_cutoff = 0.5f};
}

uint32_t nd_default_material(nd_model_builder *builder) {
    if (builder->default_material == ND_MODEL_NONE) {
        nd_model_material material = nd_plain_material();
        material.is_default = true;
        builder->default_material = nd_append(builder, &builder->arrays->materials, material);
    }
    return builder->default_material;
}

nd_model_node nd_plain_node(const char *name, uint32_t parent) {
    return (nd_model_node){.name = name,
                           .parent = parent,
                           .rotation = {0, 0, 0, 1},
                           .scale = {1, 1, 1},
                           .local = {{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1}},
                           .mesh = ND_MODEL_NONE,
                           .skin = ND_MODEL_NONE};
}
