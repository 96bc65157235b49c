// Imports a model: has the reader for its format fill the arrays, and then adds what no format
// stores, which is the rest pose, the bounds and any missing normals.
#include "assimp_library.h"
#include "assimp_model.h"
#include "clock.h"
#include "errors.h"
#include "gltf.h"
#include "json.h"
#include "maths.h"
#include "model_import.h"
#include "model_transform.h"
#include "nadir/shape.h"

#include <stdatomic.h>

// `model` is first, so a pointer to it can be cast back.
typedef struct owned_model {
    nd_model model;
    nd_model_arrays arrays;
    atomic_uint references;
} owned_model;

// assimp and cJSON each keep one error for the whole process, so threads take turns to import. The
// flag needs no setting up, as a mutex would. A thread that waits tries again after this many
// seconds, which is short beside an import.
static atomic_flag is_importing = ATOMIC_FLAG_INIT;
#define RETRY_SECONDS 0.001

static uint64_t last_id; // Guarded by `is_importing`.

static const struct {
    const char *extension;
    void (*read)(nd_model_builder *builder);
} formats[] = {
    {".gltf", nd_read_gltf}, {".glb", nd_read_glb}, {".obj", nd_read_obj}, {".stl", nd_read_stl}};

static void read_by_extension(nd_model_builder *builder) {
    const char *dot = strrchr(builder->path, '.');
    for (size_t i = 0; dot && i < sizeof formats / sizeof *formats; i++) {
        if (nd_equal_ignoring_case(dot, formats[i].extension)) {
            if (builder->file.size == 0) {
                nd_reject(builder, "the file is empty");
            }
            formats[i].read(builder);
            return;
        }
    }
    nd_reject(builder, "a mesh file must end with .gltf, .glb, .obj or .stl");
}

// Returns a copy of a vertex array with an item for each corner of each triangle, or NULL for NULL.
static void *copy_for_each_corner(nd_model_builder *builder, const nd_model_primitive *primitive,
                                  const void *items, size_t item_size) {
    size_t count = 3 * (size_t)primitive->triangle_count;
    char *copy = items ? nd_keep(builder, count, item_size) : NULL;
    for (size_t i = 0; copy && i < count; i++) {
        memcpy(copy + i * item_size, (const char *)items + primitive->indices[i] * item_size,
               item_size);
    }
    return copy;
}

// Gives each triangle vertices of its own, with the triangle's normal.
static void add_flat_normals(nd_model_builder *builder, nd_model_primitive *p,
                             uint32_t target_count) {
    uint32_t count = 3 * p->triangle_count;
    if (count > p->vertex_count) {
        nd_count_vertices(builder, (uint64_t)(count - p->vertex_count) * (1 + target_count));
    }
    p->positions = copy_for_each_corner(builder, p, p->positions, sizeof(nd_vec3));
    p->uvs = copy_for_each_corner(builder, p, p->uvs, sizeof(float[2]));
    p->colors = copy_for_each_corner(builder, p, p->colors, sizeof(float[4]));
    p->joints = copy_for_each_corner(builder, p, p->joints, sizeof(uint16_t[4]));
    p->weights = copy_for_each_corner(builder, p, p->weights, sizeof(float[4]));
    nd_morph_target *targets = nd_keep(builder, target_count, sizeof *targets);
    for (uint32_t i = 0; i < target_count; i++) {
        targets[i].positions =
            copy_for_each_corner(builder, p, p->targets[i].positions, sizeof(nd_vec3));
    }
    nd_vec3 *normals = nd_keep(builder, count, sizeof *normals);
    uint32_t *indices = nd_keep(builder, count, sizeof *indices);
    for (uint32_t i = 0; i < count; i++) {
        const nd_vec3 *corners = &p->positions[i - i % 3];
        nd_vec3 area = nd_cross(nd_sub(corners[1], corners[0]), nd_sub(corners[2], corners[0]));
        normals[i] = nd_is_within(area, FLT_MAX) ? nd_normalize_or(area, ND_UP) : ND_UP;
        indices[i] = i;
    }
    p->targets = targets;
    p->normals = normals;
    p->indices = indices;
    p->vertex_count = count;
}

static void add_missing_normals(nd_model_builder *builder) {
    nd_model_arrays *arrays = builder->arrays;
    for (uint32_t i = 0; i < arrays->meshes.count; i++) {
        const nd_model_mesh *mesh = &arrays->meshes.items[i];
        for (uint32_t k = 0; k < mesh->primitive_count; k++) {
            nd_model_primitive *primitive = &arrays->primitives.items[mesh->first_primitive + k];
            if (!primitive->normals) {
                add_flat_normals(builder, primitive, mesh->target_count);
            }
        }
    }
}

static nd_model_mesh mesh_of(const nd_model *model, uint32_t node) {
    uint32_t mesh = model->nodes[node].mesh;
    return mesh == ND_MODEL_NONE ? (nd_model_mesh){0} : model->meshes[mesh];
}

// A mesh counts again for each node that shows it.
static void check_triangle_count(nd_model_builder *builder, const nd_model *model) {
    uint64_t count = 0;
    for (uint32_t i = 0; i < model->node_count; i++) {
        nd_model_mesh mesh = mesh_of(model, i);
        for (uint32_t k = 0; k < mesh.primitive_count; k++) {
            count += model->primitives[mesh.first_primitive + k].triangle_count;
        }
        nd_check_limit(builder, count, ND_MAX_MESH_TRIANGLES, "triangles");
    }
}

static nd_bounds bounds_of_node(nd_model_builder *builder, const nd_model *model,
                                const nd_affine *transforms, uint32_t node) {
    nd_bounds bounds = ND_EMPTY_BOUNDS;
    nd_model_mesh mesh = mesh_of(model, node);
    const double(*rows)[4] = transforms[node].rows;
    for (uint32_t k = 0; k < mesh.primitive_count; k++) {
        const nd_model_primitive *primitive = &model->primitives[mesh.first_primitive + k];
        for (uint32_t i = 0; i < 3 * primitive->triangle_count; i++) {
            nd_point p = nd_rest_vertex(model, transforms, node, primitive, primitive->indices[i]);
            if (!(fabs(p.x) + fabs(p.y) + fabs(p.z) <= FLT_MAX / 2)) {
                nd_reject(builder, "a vertex of '%.60s' is NaN or infinite, not a finite number",
                          model->nodes[node].name);
            }
            bounds = nd_bounds_include(
                bounds,
                nd_to_vec3((nd_point){p.x + rows[0][3], p.y + rows[1][3], p.z + rows[2][3]}));
        }
    }
    return bounds;
}

static void add_rest_pose_and_bounds(nd_model_builder *builder, nd_model *model) {
    nd_affine *transforms = nd_scratch(builder, model->node_count, sizeof *transforms);
    nd_rest_transforms(model, transforms);
    nd_bounds all = ND_EMPTY_BOUNDS;
    for (uint32_t i = 0; i < model->node_count; i++) {
        nd_model_node *node = &builder->arrays->nodes.items[i];
        for (int k = 0; k < 16; k++) {
            double value = k % 4 < 3 ? transforms[i].rows[k % 4][k / 4] : k == 15;
            if (!(fabs(value) <= FLT_MAX / 2)) {
                nd_reject(builder, "the transform of '%.60s' is NaN or infinite", node->name);
            }
            node->rest.m[k] = (float)value;
        }
        nd_bounds own = bounds_of_node(builder, model, transforms, i);
        node->low = own.low;
        node->high = own.high;
        all = nd_bounds_union(all, own);
    }
    if (all.low.x <= all.high.x) {
        model->low = all.low;
        model->high = all.high;
    }
}

static nd_model view_of(const nd_model_arrays *a) {
    return (nd_model){.nodes = a->nodes.items,
                      .meshes = a->meshes.items,
                      .primitives = a->primitives.items,
                      .materials = a->materials.items,
                      .images = a->images.items,
                      .skins = a->skins.items,
                      .clips = a->clips.items,
                      .weights = a->weights.items,
                      .files = a->files.items,
                      .node_count = a->nodes.count,
                      .mesh_count = a->meshes.count,
                      .primitive_count = a->primitives.count,
                      .material_count = a->materials.count,
                      .image_count = a->images.count,
                      .skin_count = a->skins.count,
                      .clip_count = a->clips.count,
                      .weight_count = a->weights.count,
                      .file_count = a->files.count,
                      .id = ++last_id};
}

// Returns false if the import jumped out with an error.
static bool try_to_build(nd_model_builder *builder, nd_model *model) {
    if (setjmp(builder->on_failure)) {
        return false;
    }
    read_by_extension(builder);
    *model = view_of(builder->arrays);
    check_triangle_count(builder, model);
    add_rest_pose_and_bounds(builder, model);
    if (!builder->geometry_only) {
        add_missing_normals(builder);
    }
    return true;
}

static void free_import_state(nd_model_builder *builder) {
    nd_release_scene(builder);
    nd_release_json(builder);
    nd_free_blocks(&builder->scratch);
    free(builder->text.main.bytes);
    free(builder->text.mtl.bytes);
    nd_free(&builder->text.object_names);
    nd_free(&builder->text.materials);
}

nd_model *nd_build_model(nd_model_builder *builder) {
    owned_model *owned = nd_allocate(sizeof *owned);
    if (!owned) {
        nd_out_of_memory(builder->error);
        return NULL;
    }
    atomic_init(&owned->references, 1);
    builder->arrays = &owned->arrays;
    builder->default_material = ND_MODEL_NONE;
    while (atomic_flag_test_and_set(&is_importing)) {
        nd_sleep(RETRY_SECONDS);
    }
    bool ok = try_to_build(builder, &owned->model);
    free_import_state(builder);
    atomic_flag_clear(&is_importing);
    if (!ok) {
        nd_model_release(&owned->model);
    }
    return ok ? &owned->model : NULL;
}

nd_model *nd_import_model(const char *path, nd_file_bytes file, nd_file_reader *read, void *context,
                          nd_error *error) {
    return nd_build_model(&(nd_model_builder){path, file, read, context, .error = error});
}

nd_model *nd_model_retain(const nd_model *model) {
    if (model) {
        atomic_fetch_add(&((owned_model *)model)->references, 1);
    }
    return (nd_model *)model;
}

void nd_model_release(const nd_model *model) {
    owned_model *owned = (owned_model *)model;
    if (!owned || atomic_fetch_sub(&owned->references, 1) > 1) {
        return;
    }
    nd_model_arrays *arrays = &owned->arrays;
    nd_free(&arrays->nodes);
    nd_free(&arrays->meshes);
    nd_free(&arrays->primitives);
    nd_free(&arrays->materials);
    nd_free(&arrays->images);
    nd_free(&arrays->skins);
    nd_free(&arrays->clips);
    nd_free(&arrays->weights);
    nd_free(&arrays->files);
    nd_free_blocks(&arrays->blocks);
    nd_deallocate(owned);
}
