// A glTF file's container, extensions, nodes and skins.
#include "gltf.h"

#include "assimp_model.h"
#include "gltf_accessors.h"
#include "gltf_clips.h"
#include "gltf_meshes.h"
#include "model_transform.h"

// A GLB file is a header of "glTF", a version and the file's size, and then chunks. A chunk is its
// size, its type and its data. The sizes here are in bytes.
#define GLB_HEADER_SIZE 12
#define GLB_CHUNK_HEADER_SIZE 8

// The extensions that a file may require. Blender requires KHR_lights_punctual of any scene that it
// exports with lights, which Nadir tells from empties but does not draw.
static const char *const known_extensions[] = {"KHR_draco_mesh_compression",
                                               "KHR_lights_punctual",
                                               "KHR_materials_emissive_strength",
                                               "KHR_materials_pbrSpecularGlossiness",
                                               "KHR_materials_unlit",
                                               "KHR_mesh_quantization",
                                               "KHR_texture_transform"};

static _Noreturn void reject_extension(nd_model_builder *builder, const char *name) {
    nd_reject(builder, "it uses the extension \"%.80s\", which Nadir lacks: export it without that",
              name);
}

static void check_required_extensions(nd_gltf *gltf) {
    for (const cJSON *item = nd_json_first(gltf->builder, gltf->root, "extensionsRequired"); item;
         item = item->next) {
        const char *name = item->type == cJSON_String ? item->valuestring : "";
        bool is_known = false;
        for (size_t i = 0; i < sizeof known_extensions / sizeof *known_extensions; i++) {
            is_known |= strcmp(name, known_extensions[i]) == 0;
        }
        if (!is_known) {
            reject_extension(gltf->builder, name);
        }
    }
}

static void read_pose(nd_model_builder *builder, const cJSON *json, nd_model_node *node) {
    if (nd_json_floats(builder, json, "matrix", node->local.m, 16)) {
        nd_decompose_local(node);
        return;
    }
    float at[3] = {0, 0, 0}, turn[4] = {0, 0, 0, 1}, scale[3] = {1, 1, 1};
    nd_json_floats(builder, json, "translation", at, 3);
    nd_json_floats(builder, json, "rotation", turn, 4);
    nd_json_floats(builder, json, "scale", scale, 3);
    node->translation = (nd_vec3){at[0], at[1], at[2]};
    node->rotation = (nd_quat){turn[0], turn[1], turn[2], turn[3]};
    node->scale = (nd_vec3){scale[0], scale[1], scale[2]};
    nd_compose_local(node);
}

// Gives a node its mesh, and its morph weights: its own, or else the mesh's, or else zeros.
static void attach_mesh(nd_gltf *gltf, const cJSON *json, nd_gltf_object *mesh,
                        nd_model_node *node) {
    nd_model_builder *builder = gltf->builder;
    nd_model_arrays *arrays = builder->arrays;
    node->mesh = nd_gltf_mesh(gltf, mesh);
    node->first_weight = arrays->weights.count;
    node->weight_count = arrays->meshes.items[node->mesh].target_count;
    if (node->weight_count > 0) {
        float *weights = nd_scratch(builder, node->weight_count, sizeof *weights);
        if (!nd_json_floats(builder, json, "weights", weights, node->weight_count)) {
            nd_json_floats(builder, mesh->json, "weights", weights, node->weight_count);
        }
        for (uint32_t i = 0; i < node->weight_count; i++) {
            (void)nd_append(builder, &arrays->weights, weights[i]);
        }
    }
}

// Appends a node and its descendants, depth first. The limit on depth also stops a loop of nodes.
static void add_subtree(nd_gltf *gltf, nd_gltf_object *source, uint32_t parent, int depth) {
    nd_model_builder *builder = gltf->builder;
    nd_model_arrays *arrays = builder->arrays;
    const cJSON *json = source->json;
    if (depth >= ND_MAX_MODEL_DEPTH) {
        nd_reject(builder, "its nodes are over %d deep, or form a loop", ND_MAX_MODEL_DEPTH);
    }
    nd_check_limit(builder, arrays->nodes.count + 1, ND_MAX_MODEL_NODES, "nodes");
    // A file need not require this extension, but without it all copies but one would be lost.
    if (nd_gltf_extension(json, "EXT_mesh_gpu_instancing")) {
        reject_extension(builder, "EXT_mesh_gpu_instancing");
    }
    nd_model_node node =
        nd_plain_node(nd_keep_string(builder, nd_json_string(builder, json, "name", "")), parent);
    read_pose(builder, json, &node);
    node.extras = nd_json_extras(builder, json);
    node.is_camera_or_light =
        nd_json_member(json, "camera") || nd_gltf_extension(json, "KHR_lights_punctual");
    nd_gltf_object *mesh = nd_gltf_find(gltf, ND_GLTF_MESHES, json, "mesh");
    if (mesh) {
        attach_mesh(gltf, json, mesh, &node);
    }
    uint32_t index = source->model_index = nd_append(builder, &arrays->nodes, node);
    for (const cJSON *child = nd_json_first(builder, json, "children"); child;
         child = child->next) {
        add_subtree(gltf, nd_gltf_resolve(gltf, ND_GLTF_NODES, child, "children"), index,
                    depth + 1);
    }
    arrays->nodes.items[index].descendants = arrays->nodes.count - index - 1;
}

// Adds the default scene, or else the first. A file with no scene gives every node that it has.
static void add_scene(nd_gltf *gltf) {
    nd_model_builder *builder = gltf->builder;
    if (gltf->counts[ND_GLTF_SCENES] > 0) {
        const nd_gltf_object *scene = nd_gltf_find(gltf, ND_GLTF_SCENES, gltf->root, "scene");
        scene = scene ? scene : &gltf->objects[ND_GLTF_SCENES][0];
        for (const cJSON *root = nd_json_first(builder, scene->json, "nodes"); root;
             root = root->next) {
            add_subtree(gltf, nd_gltf_resolve(gltf, ND_GLTF_NODES, root, "nodes"), ND_MODEL_NONE,
                        0);
        }
        return;
    }
    nd_gltf_object *nodes = gltf->objects[ND_GLTF_NODES],
                   *end = nodes + gltf->counts[ND_GLTF_NODES];
    for (const nd_gltf_object *node = nodes; node < end; node++) {
        for (const cJSON *child = nd_json_first(builder, node->json, "children"); child;
             child = child->next) {
            nd_gltf_resolve(gltf, ND_GLTF_NODES, child, "children")->is_child = true;
        }
    }
    for (nd_gltf_object *node = nodes; node < end; node++) {
        if (!node->is_child) {
            add_subtree(gltf, node, ND_MODEL_NONE, 0);
        }
    }
}

// Marks the joints of every skin, whether or not a mesh uses it.
static void mark_joints(nd_gltf *gltf) {
    for (uint32_t i = 0; i < gltf->counts[ND_GLTF_SKINS]; i++) {
        const cJSON *skin = gltf->objects[ND_GLTF_SKINS][i].json;
        for (const cJSON *joint = nd_json_first(gltf->builder, skin, "joints"); joint;
             joint = joint->next) {
            uint32_t node = nd_gltf_resolve(gltf, ND_GLTF_NODES, joint, "joints")->model_index;
            if (node != ND_MODEL_NONE) {
                gltf->builder->arrays->nodes.items[node].is_joint = true;
            }
        }
    }
}

// Returns the model's index of a skin, which is added on first use.
static uint32_t add_skin(nd_gltf *gltf, nd_gltf_object *skin) {
    nd_model_builder *builder = gltf->builder;
    if (skin->model_index != ND_MODEL_NONE) {
        return skin->model_index;
    }
    const cJSON *joint = nd_json_first(builder, skin->json, "joints");
    uint32_t count = nd_json_count(joint);
    nd_check_limit(builder, count, builder->geometry_only ? UINT16_MAX : ND_MAX_SKIN_JOINTS,
                   "bones (joints) in one skin");
    nd_gltf_object *binds =
        nd_gltf_find(gltf, ND_GLTF_ACCESSORS, skin->json, "inverseBindMatrices");
    uint32_t stored = binds ? nd_gltf_layout(gltf, binds).count : 0; // There may be spare ones.
    const float *numbers =
        binds ? nd_gltf_floats(gltf, binds, stored > count ? stored : count, 16, "a skin") : NULL;
    uint32_t *joints = nd_keep(builder, count, sizeof *joints);
    nd_model_matrix *matrices = nd_keep(builder, count, sizeof *matrices);
    for (uint32_t i = 0; joint; joint = joint->next, i++) {
        joints[i] = nd_gltf_resolve(gltf, ND_GLTF_NODES, joint, "joints")->model_index;
        if (joints[i] == ND_MODEL_NONE) {
            nd_reject(builder, "skin %u has a joint that is not in the scene", skin->index);
        }
        matrices[i] = nd_plain_node("", 0).local;
        if (numbers) {
            memcpy(matrices[i].m, numbers + 16 * i, sizeof matrices[i].m);
        }
    }
    nd_model_skin result = {count, joints, matrices};
    return skin->model_index = nd_append(builder, &builder->arrays->skins, result);
}

// A mesh with no joint weights at all is left as a rigid mesh, as other importers leave it.
static void attach_skin(nd_gltf *gltf, nd_gltf_object *skin, nd_model_node *node) {
    nd_model_builder *builder = gltf->builder;
    const nd_model_mesh *mesh = &builder->arrays->meshes.items[node->mesh];
    uint32_t skinned = 0, joints_needed = 0;
    for (uint32_t k = 0; k < mesh->primitive_count; k++) {
        const nd_model_primitive *p = &builder->arrays->primitives.items[mesh->first_primitive + k];
        skinned += p->joints != NULL;
        for (size_t i = 0; p->joints && i < 4 * (size_t)p->vertex_count; i++) {
            joints_needed = p->joints[i] >= joints_needed ? p->joints[i] + 1u : joints_needed;
        }
    }
    if (skinned == 0) {
        return;
    }
    node->skin = add_skin(gltf, skin);
    if (skinned < mesh->primitive_count) {
        nd_reject(builder, "'%.60s' has a skin, but some of its triangles have no joints",
                  node->name);
    }
    if (joints_needed > builder->arrays->skins.items[node->skin].joint_count) {
        nd_reject(builder, "a vertex of '%.60s' uses joint %u, which its skin does not have",
                  node->name, joints_needed - 1);
    }
    // The mesh ignores its node's transform. Unless other nodes need that, it is cleared, so that
    // it does not move the origin of a shape or a model that is made of this node alone.
    if (node->descendants == 0 && !node->is_joint) {
        nd_model_node plain = nd_plain_node("", 0);
        node->local = plain.local;
        nd_decompose_local(node);
    }
}

static void add_skins(nd_gltf *gltf) {
    mark_joints(gltf);
    for (uint32_t i = 0; i < gltf->counts[ND_GLTF_NODES]; i++) {
        const nd_gltf_object *source = &gltf->objects[ND_GLTF_NODES][i];
        if (source->model_index != ND_MODEL_NONE) {
            nd_model_node *node = &gltf->builder->arrays->nodes.items[source->model_index];
            nd_gltf_object *skin = nd_gltf_find(gltf, ND_GLTF_SKINS, source->json, "skin");
            if (skin && node->mesh != ND_MODEL_NONE) {
                attach_skin(gltf, skin, node);
            }
        }
    }
}

static void read_document(nd_model_builder *builder, nd_file_bytes text, nd_file_bytes binary) {
    nd_gltf gltf = {builder, nd_parse_json(builder, text), .binary_chunk = binary};
    // glTF 1.0 keeps its objects by name, and its version may be missing or a number.
    const cJSON *meshes = nd_json_member(gltf.root, "meshes");
    if (meshes && meshes->type == cJSON_Object) {
        nd_read_gltf_1(builder, "gltf");
        return;
    }
    const char *version =
        nd_json_string(builder, nd_json_member(gltf.root, "asset"), "version", "");
    if (version[0] != '2') {
        nd_reject(builder, "it is not glTF 2.0: its \"asset\" has the \"version\" \"%.20s\"",
                  version);
    }
    check_required_extensions(&gltf);
    nd_gltf_index_lists(&gltf);
    add_scene(&gltf);
    add_skins(&gltf);
    if (!builder->geometry_only) {
        nd_gltf_add_clips(&gltf);
    }
}

void nd_read_gltf(nd_model_builder *builder) {
    if (memchr(builder->file.start, '\0', builder->file.size)) {
        nd_reject(builder, "it is not UTF-8 text: save it as UTF-8, or name a binary glTF .glb");
    }
    read_document(builder, builder->file, (nd_file_bytes){0});
}

// Takes the next chunk from the front of `rest`. Its `start` is NULL if there is none.
static nd_file_bytes take_chunk(nd_model_builder *builder, nd_file_bytes *rest) {
    if (rest->size < GLB_CHUNK_HEADER_SIZE) {
        return (nd_file_bytes){0};
    }
    nd_file_bytes chunk = {rest->start + GLB_CHUNK_HEADER_SIZE, nd_uint32_at(rest->start)};
    size_t available = rest->size - GLB_CHUNK_HEADER_SIZE;
    if (chunk.size > available) {
        nd_reject(builder, "a chunk has %zu of its %zu bytes: the file is cut off", available,
                  chunk.size);
    }
    size_t padded = chunk.size + -chunk.size % 4;
    padded = padded < available ? padded : available;
    *rest = (nd_file_bytes){chunk.start + padded, available - padded};
    return chunk;
}

void nd_read_glb(nd_model_builder *builder) {
    nd_file_bytes file = builder->file;
    if (memcmp(file.start, "glTF", file.size < 4 ? file.size : 4) != 0) {
        nd_reject(builder, "it is not a binary glTF file");
    }
    if (file.size < GLB_HEADER_SIZE + GLB_CHUNK_HEADER_SIZE ||
        file.size < nd_uint32_at(file.start + 8)) {
        nd_reject(builder, "it has only %zu bytes: the file is cut off", file.size);
    }
    if (nd_uint32_at(file.start + 4) == 1) {
        nd_read_gltf_1(builder, "glb");
        return;
    }
    nd_file_bytes rest = {file.start + GLB_HEADER_SIZE, file.size - GLB_HEADER_SIZE};
    nd_file_bytes text = take_chunk(builder, &rest);
    bool has_buffer = rest.size >= GLB_CHUNK_HEADER_SIZE && memcmp(rest.start + 4, "BIN", 3) == 0;
    read_document(builder, text, has_buffer ? take_chunk(builder, &rest) : (nd_file_bytes){0});
}
