// Turns glTF primitives into indexed triangles, with vertex arrays of one fixed type each.
#include "gltf_meshes.h"

#include "draco.h"
#include "gltf_accessors.h"
#include "gltf_materials.h"
#include "nadir/shape.h"

#include <stdio.h>

enum {
    MODE_TRIANGLES = 4,
    MODE_STRIP = 5,
    MODE_FAN = 6
}; // Lower modes are points and lines.

// Returns the accessor of an attribute such as "TEXCOORD_0", or NULL.
static nd_gltf_object *find_numbered(nd_gltf *gltf, const cJSON *attributes, const char *prefix,
                                     uint32_t set) {
    char name[32];
    snprintf(name, sizeof name, "%s_%u", prefix, set);
    return nd_gltf_find(gltf, ND_GLTF_ACCESSORS, attributes, name);
}

// Returns NULL if `attributes` has none of that name.
static const nd_vec3 *read_vectors(nd_gltf *gltf, const cJSON *attributes, const char *name,
                                   uint32_t count) {
    nd_gltf_object *accessor = nd_gltf_find(gltf, ND_GLTF_ACCESSORS, attributes, name);
    return accessor ? (const nd_vec3 *)nd_gltf_floats(gltf, accessor, count, 3, name) : NULL;
}

// Lists the triangles of a strip or a fan.
static const uint32_t *unroll(nd_model_builder *builder, uint32_t mode, const uint32_t *indices,
                              uint32_t triangle_count) {
    uint32_t *triangles = nd_keep(builder, triangle_count, 3 * sizeof *triangles);
    for (uint32_t i = 0; i < triangle_count; i++) {
        triangles[3 * i] = indices[mode == MODE_FAN ? 0 : i + i % 2];
        triangles[3 * i + 1] = indices[mode == MODE_FAN ? i + 1 : i + 1 - i % 2];
        triangles[3 * i + 2] = indices[i + 2];
    }
    return triangles;
}

static void read_triangles(nd_gltf *gltf, const cJSON *json, uint32_t mode,
                           nd_model_primitive *primitive) {
    nd_model_builder *builder = gltf->builder;
    const nd_gltf_object *accessor = nd_gltf_find(gltf, ND_GLTF_ACCESSORS, json, "indices");
    uint32_t count = accessor ? nd_gltf_layout(gltf, accessor).count : primitive->vertex_count;
    if (mode == MODE_TRIANGLES && count % 3 != 0) {
        nd_reject(builder, "a mesh has a number of indices that is not a multiple of 3");
    }
    primitive->triangle_count = mode == MODE_TRIANGLES ? count / 3 : count > 2 ? count - 2 : 0;
    nd_check_limit(builder, primitive->triangle_count, ND_MAX_MESH_TRIANGLES, "triangles");
    uint32_t *indices =
        accessor ? nd_gltf_indices(gltf, accessor) : nd_keep(builder, count, sizeof *indices);
    for (uint32_t i = 0; i < count; i++) {
        indices[i] = accessor ? indices[i] : i;
        if (indices[i] >= primitive->vertex_count) {
            nd_reject(builder, "a triangle has the bad vertex index %u, past the last vertex",
                      indices[i]);
        }
    }
    primitive->indices = mode == MODE_TRIANGLES
                             ? indices
                             : unroll(builder, mode, indices, primitive->triangle_count);
}

static const float *read_uvs(nd_gltf *gltf, const cJSON *attributes, nd_uv_mapping mapping,
                             uint32_t count) {
    nd_gltf_object *accessor = find_numbered(gltf, attributes, "TEXCOORD", mapping.set);
    const float *uvs = accessor ? nd_gltf_floats(gltf, accessor, count, 2, "TEXCOORD") : NULL;
    const float *u = mapping.rows[0], *v = mapping.rows[1];
    if (!uvs || (u[0] == 1 && u[1] == 0 && u[2] == 0 && v[0] == 0 && v[1] == 1 && v[2] == 0)) {
        return uvs;
    }
    float *mapped = nd_keep(gltf->builder, count, 2 * sizeof *mapped);
    for (size_t i = 0; i < 2 * (size_t)count; i += 2) {
        mapped[i] = u[0] * uvs[i] + u[1] * uvs[i + 1] + u[2];
        mapped[i + 1] = v[0] * uvs[i] + v[1] * uvs[i + 1] + v[2];
    }
    return mapped;
}

static const float *read_colors(nd_gltf *gltf, const cJSON *attributes, uint32_t count) {
    nd_gltf_object *accessor = find_numbered(gltf, attributes, "COLOR", 0);
    if (!accessor || nd_gltf_layout(gltf, accessor).width != 3) {
        return accessor ? nd_gltf_floats(gltf, accessor, count, 4, "COLOR_0") : NULL;
    }
    const float *rgb = nd_gltf_floats(gltf, accessor, count, 3, "COLOR_0");
    float *rgba = nd_keep(gltf->builder, count, 4 * sizeof *rgba);
    for (size_t i = 0; i < 4 * (size_t)count; i++) {
        rgba[i] = i % 4 < 3 ? rgb[i / 4 * 3 + i % 4] : 1;
    }
    return rgba;
}

// Replaces the weakest of a vertex's four influences, if the new one is stronger.
static void add_influence(uint16_t joints[4], float weights[4], uint16_t joint, float weight) {
    int weakest = 0;
    for (int k = 1; k < 4; k++) {
        weakest = weights[k] < weights[weakest] ? k : weakest;
    }
    if (weight > weights[weakest]) {
        joints[weakest] = joint;
        weights[weakest] = weight;
    }
}

// Keeps each vertex's four strongest influences, out of all the sets, and scales them to sum to 1.
// A vertex with no weight follows the skin's first joint.
static void read_influences(nd_gltf *gltf, const cJSON *attributes, nd_model_primitive *primitive) {
    uint32_t count = primitive->vertex_count;
    uint16_t *joints = nd_keep(gltf->builder, count, 4 * sizeof *joints);
    float *weights = nd_keep(gltf->builder, count, 4 * sizeof *weights);
    for (uint32_t set = 0; find_numbered(gltf, attributes, "JOINTS", set); set++) {
        nd_gltf_object *weight_accessor = find_numbered(gltf, attributes, "WEIGHTS", set);
        if (!weight_accessor) {
            nd_reject(gltf->builder, "a mesh has JOINTS_%u but no WEIGHTS_%u", set, set);
        }
        const float *set_weights = nd_gltf_floats(gltf, weight_accessor, count, 4, "WEIGHTS"),
                    *set_joints = nd_gltf_floats(
                        gltf, find_numbered(gltf, attributes, "JOINTS", set), count, 4, "JOINTS");
        for (size_t i = 0; i < 4 * (size_t)count; i++) {
            bool fits = set_joints[i] >= 0 && set_joints[i] < UINT16_MAX;
            add_influence(&joints[i - i % 4], &weights[i - i % 4],
                          fits ? (uint16_t)set_joints[i] : UINT16_MAX, set_weights[i]);
        }
    }
    for (float *w = weights; w < weights + 4 * (size_t)count; w += 4) {
        double sum = (double)w[0] + w[1] + w[2] + w[3];
        for (int k = 0; k < 4; k++) {
            w[k] = sum > 0 ? (float)(w[k] / sum) : k == 0;
        }
    }
    primitive->joints = joints;
    primitive->weights = weights;
}

// A primitive that has fewer targets than its mesh is not moved by the others.
static const nd_morph_target *read_targets(nd_gltf *gltf, const cJSON *json, uint32_t target_count,
                                           uint32_t vertex_count) {
    nd_morph_target *targets = nd_keep(gltf->builder, target_count, sizeof *targets), *to = targets;
    for (const cJSON *target = nd_json_first(gltf->builder, json, "targets"); target;
         target = target->next, to++) {
        to->positions = read_vectors(gltf, target, "POSITION", vertex_count);
        if (!gltf->builder->geometry_only) {
            to->normals = read_vectors(gltf, target, "NORMAL", vertex_count);
        }
    }
    return targets;
}

static void add_primitive(nd_gltf *gltf, const cJSON *json, uint32_t target_count) {
    nd_model_builder *builder = gltf->builder;
    const cJSON *attributes = nd_json_typed(builder, json, "attributes", cJSON_Object),
                *draco = nd_gltf_extension(json, "KHR_draco_mesh_compression");
    const nd_gltf_object *positions = nd_gltf_find(gltf, ND_GLTF_ACCESSORS, attributes, "POSITION");
    uint32_t mode = nd_json_whole(builder, json, "mode", MODE_TRIANGLES);
    if (mode > MODE_FAN) {
        nd_reject(builder, "a mesh has the unknown \"mode\" %u", mode);
    }
    if (mode < MODE_TRIANGLES || !positions) {
        return;
    }
    uint32_t count = nd_gltf_layout(gltf, positions).count;
    nd_model_primitive primitive = {.vertex_count = count};
    // Primitives may share their vertices, which then count once.
    nd_count_vertices(builder, positions->floats ? 0 : (uint64_t)count * (1 + target_count));
    if (draco) {
        nd_decode_draco(gltf, json, draco, &primitive);
    } else {
        read_triangles(gltf, json, mode, &primitive);
    }
    if (primitive.triangle_count == 0) {
        return;
    }
    nd_gltf_object *material = nd_gltf_find(gltf, ND_GLTF_MATERIALS, json, "material");
    primitive.material = nd_gltf_material(gltf, material);
    primitive.positions = read_vectors(gltf, attributes, "POSITION", count);
    primitive.has_colors = nd_json_member(attributes, "COLOR_0");
    primitive.targets = read_targets(gltf, json, target_count, count);
    if (find_numbered(gltf, attributes, "JOINTS", 0)) {
        read_influences(gltf, attributes, &primitive);
    }
    if (!builder->geometry_only) {
        primitive.normals = read_vectors(gltf, attributes, "NORMAL", count);
        primitive.uvs = read_uvs(gltf, attributes, nd_gltf_uv_mapping(gltf, material), count);
        primitive.colors = read_colors(gltf, attributes, count);
    }
    (void)nd_append(builder, &builder->arrays->primitives, primitive);
}

uint32_t nd_gltf_mesh(nd_gltf *gltf, nd_gltf_object *mesh) {
    nd_model_builder *builder = gltf->builder;
    if (mesh->model_index != ND_MODEL_NONE) {
        return mesh->model_index;
    }
    const cJSON *first = nd_json_first(builder, mesh->json, "primitives");
    nd_model_mesh result = {.first_primitive = builder->arrays->primitives.count};
    for (const cJSON *primitive = first; primitive; primitive = primitive->next) {
        uint32_t count = nd_json_count(nd_json_first(builder, primitive, "targets"));
        result.target_count = count > result.target_count ? count : result.target_count;
    }
    if (!builder->geometry_only) {
        nd_check_limit(builder, result.target_count, ND_MAX_MORPH_TARGETS,
                       "morph targets in one mesh");
    }
    for (const cJSON *primitive = first; primitive; primitive = primitive->next) {
        add_primitive(gltf, primitive, result.target_count);
    }
    result.primitive_count = builder->arrays->primitives.count - result.first_primitive;
    return mesh->model_index = nd_append(builder, &builder->arrays->meshes, result);
}
