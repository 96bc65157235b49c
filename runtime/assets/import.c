// Imports a mesh file: validates it, has assimp read it, and flattens the scene's node hierarchy
// into a list, with each node's rotation and scale baked into its triangles.
#include "array.h"
#include "assimp_library.h"
#include "errors.h"
#include "nadir/shape.h"
#include "polygon.h"
#include "validation.h"

#include <float.h>
#include <math.h>

// Limits the recursion through a scene's hierarchy, so that no file can overflow the stack.
#define MAX_NODE_DEPTH 256

static const struct {
    const char *extension;
    nd_validator *validate;
} formats[] = {{"gltf", nd_validate_gltf},
               {"glb", nd_validate_glb},
               {"obj", nd_validate_obj},
               {"stl", nd_validate_stl}};

// An affine transform, as the first three rows of a 4x4 matrix. cglm is not used here, because its
// results vary with the processor and collision geometry must not.
typedef struct transform {
    double rows[3][4];
} transform;

// The state of one import.
typedef struct importer {
    const struct aiScene *scene;
    ND_ARRAY(nd_asset_node) nodes;
    ND_ARRAY(nd_vec3) polygon; // Scratch space for the corners of the current face.
    uint64_t triangle_count;   // The total over all nodes so far.
    nd_error *error;
} importer;

// Returns the matrix product of a parent's transform and its child's local transform `m`.
static transform compose(const transform *parent, const struct aiMatrix4x4 *m) {
    const double matrix[4][4] = {{m->a1, m->a2, m->a3, m->a4},
                                 {m->b1, m->b2, m->b3, m->b4},
                                 {m->c1, m->c2, m->c3, m->c4},
                                 {0, 0, 0, 1}};
    transform product = {0};
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 4; column++) {
            for (int k = 0; k < 4; k++) {
                product.rows[row][column] += parent->rows[row][k] * matrix[k][column];
            }
        }
    }
    return product;
}

// A transform with a negative determinant is a reflection, and reverses the winding of triangles.
static bool is_reflection(const transform *t) {
    double determinant = 0;
    for (int i = 0; i < 3; i++) {
        int j = (i + 1) % 3, k = (i + 2) % 3;
        determinant +=
            t->rows[0][i] * (t->rows[1][j] * t->rows[2][k] - t->rows[1][k] * t->rows[2][j]);
    }
    return determinant < 0;
}

// Applies the rotation and scale of `t` to a vertex. Fails if the result is not a finite float.
static bool transform_vertex(importer *state, const transform *t, struct aiVector3D v,
                             nd_vec3 *corner) {
    double transformed[3];
    for (int i = 0; i < 3; i++) {
        transformed[i] = t->rows[i][0] * v.x + t->rows[i][1] * v.y + t->rows[i][2] * v.z;
        if (!(fabs(transformed[i]) <= FLT_MAX)) {
            return nd_fail(state->error, ND_ERROR_ARGUMENT,
                           "a vertex of '%.60s' is NaN or infinite, not a finite number",
                           state->nodes.items[state->nodes.count - 1].name);
        }
    }
    *corner = (nd_vec3){(float)transformed[0], (float)transformed[1], (float)transformed[2]};
    return true;
}

// Appends a mesh's faces to `node`, as triangles. Points and lines are skipped.
static bool add_mesh(importer *state, const transform *t, const struct aiMesh *mesh,
                     nd_asset_node *node) {
    bool flipped = is_reflection(t);
    for (const struct aiFace *face = mesh->mFaces; face && face < mesh->mFaces + mesh->mNumFaces;
         face++) {
        unsigned count = face->mNumIndices;
        if (!nd_clear_and_resize(&state->polygon, count)) {
            return nd_out_of_memory(state->error);
        }
        for (unsigned k = 0; count >= 3 && k < count; k++) {
            unsigned index = face->mIndices[flipped ? (count - k) % count : k];
            if (index >= mesh->mNumVertices || !mesh->mVertices) {
                return nd_fail(state->error, ND_ERROR_ARGUMENT,
                               "a triangle has the bad vertex index %u", index);
            }
            if (!transform_vertex(state, t, mesh->mVertices[index], &state->polygon.items[k])) {
                return false;
            }
        }
        nd_triangulate(state->polygon.items, count,
                       node->corners + 3 * (size_t)node->triangle_count);
        node->triangle_count += count >= 3 ? count - 2 : 0;
    }
    return true;
}

// Whether a node is an empty: one with no meshes that the file's author named, to mark a position.
// Nodes that assimp added or named are excluded. So are cameras and lights, which assimp links to
// their nodes by name.
static bool is_empty_node(const struct aiScene *scene, const struct aiNode *node) {
    const char *name = node->mName.data;
    bool empty = node->mNumMeshes == 0 && name[0] && strncmp(name, "nodes[", 6) != 0 &&
                 !strstr(name, ND_ENCODED_NAME_PREFIX) && !strstr(name, ND_MAIN_FILE_PREFIX) &&
                 (node != scene->mRootNode || (strcmp(name, "ROOT") != 0 && name[0] != '<'));
    for (unsigned i = 0; i < scene->mNumCameras; i++) {
        empty &= strcmp(scene->mCameras[i]->mName.data, name) != 0;
    }
    for (unsigned i = 0; i < scene->mNumLights; i++) {
        empty &= strcmp(scene->mLights[i]->mName.data, name) != 0;
    }
    return empty;
}

// Returns x^(1 / 2.4), for 0.003 <= x <= 1, with the same bits on every system. The result y has
// y^16 = x^5 y^4, and each pass of that as a fixed-point iteration gains two bits.
static float gamma_encode(double x) {
    double y = 1;
    for (int i = 0; i < 20; i++) {
        y = sqrt(sqrt(x * sqrt(sqrt(x)) * y));
    }
    return (float)y;
}

// The sRGB transfer function, clamped to the range from 0 to 1.
static float to_srgb(float linear) {
    linear = linear > 0 ? fminf(linear, 1) : 0;
    return linear < 0.0031308f ? 12.92f * linear : fminf(1.055f * gamma_encode(linear) - 0.055f, 1);
}

// Returns one of a transform's axes as a unit vector, or zero if the axis is degenerate.
static nd_vec3 unit_axis(const transform *t, int column) {
    double x = t->rows[0][column], y = t->rows[1][column], z = t->rows[2][column],
           length = sqrt(x * x + y * y + z * z);
    return length > 0 && isfinite(length)
               ? (nd_vec3){(float)(x / length), (float)(y / length), (float)(z / length)}
               : (nd_vec3){0, 0, 0};
}

// Appends one node to the list, with the triangles of all its meshes. `t` is its scene transform.
static bool add_node(importer *state, const struct aiNode *source, const transform *t) {
    uint64_t triangles = 0;
    for (unsigned i = 0; i < source->mNumMeshes; i++) {
        const struct aiMesh *mesh = state->scene->mMeshes[source->mMeshes[i]];
        for (unsigned k = 0; mesh->mFaces && k < mesh->mNumFaces; k++) {
            triangles += mesh->mFaces[k].mNumIndices >= 3 ? mesh->mFaces[k].mNumIndices - 2 : 0;
        }
    }
    if (!(fabs(t->rows[0][3]) + fabs(t->rows[1][3]) + fabs(t->rows[2][3]) <= FLT_MAX)) {
        return nd_fail(state->error, ND_ERROR_ARGUMENT,
                       "the position of '%.60s' is NaN or infinite", source->mName.data);
    }
    if ((state->triangle_count += triangles) > ND_MAX_MESH_TRIANGLES) {
        return nd_fail(state->error, ND_ERROR_ARGUMENT, "it has more than %d triangles",
                       ND_MAX_MESH_TRIANGLES);
    }
    if (!nd_reserve_more(&state->nodes, 1)) {
        return nd_out_of_memory(state->error);
    }
    nd_asset_node *node = &state->nodes.items[state->nodes.count++];
    *node = (nd_asset_node){
        nd_decode_node_name(source->mName.data),
        {t->rows[0][3], t->rows[1][3], t->rows[2][3]},
        unit_axis(t, 1),
        unit_axis(t, 2),
        .corners = source->mNumMeshes > 0 ? nd_allocate(3 * triangles * sizeof(nd_vec3)) : NULL};
    bool ok = (node->name && (node->corners || source->mNumMeshes == 0)) ||
              nd_out_of_memory(state->error);
    for (unsigned i = 0; ok && i < source->mNumMeshes; i++) {
        const struct aiMesh *mesh = state->scene->mMeshes[source->mMeshes[i]];
        struct aiColor4D color;
        if (i == 0 && mesh->mMaterialIndex < state->scene->mNumMaterials &&
            nd_material_base_color(state->scene->mMaterials[mesh->mMaterialIndex], &color)) {
            node->color = (nd_color){to_srgb(color.r), to_srgb(color.g), to_srgb(color.b), 0};
            node->has_color = true;
        }
        ok = add_mesh(state, t, mesh, node);
    }
    return ok;
}

// Appends a node and its descendants depth first, skipping those that are neither meshes nor
// empties.
static bool add_subtree(importer *state, const struct aiNode *node, const transform *parent,
                        int depth) {
    transform to_scene = compose(parent, &node->mTransformation);
    bool ok = depth < MAX_NODE_DEPTH || nd_fail(state->error, ND_ERROR_ARGUMENT,
                                                "its nodes are over %d deep", MAX_NODE_DEPTH);
    uint32_t index = state->nodes.count;
    bool listed = ok && (node->mNumMeshes > 0 || is_empty_node(state->scene, node));
    ok = ok && (!listed || add_node(state, node, &to_scene));
    for (unsigned i = 0; ok && i < node->mNumChildren; i++) {
        ok = add_subtree(state, node->mChildren[i], &to_scene, depth + 1);
    }
    if (ok && listed) {
        state->nodes.items[index].descendants = state->nodes.count - index - 1;
    }
    return ok;
}

// Validates the file by its extension, and has assimp read the cleaned copy.
static const struct aiScene *validate_and_read(nd_scene_source source, nd_error *error) {
    const char *dot = strrchr(source.path, '.');
    nd_validator *validate = NULL;
    for (size_t i = 0; dot && i < sizeof formats / sizeof *formats; i++) {
        if (nd_equal_ignoring_case(dot + 1, formats[i].extension)) {
            validate = formats[i].validate;
            source.extension = formats[i].extension;
        }
    }
    if (!validate || source.file.size == 0) {
        nd_set_error(error, ND_ERROR_ARGUMENT,
                     validate ? "the file is empty"
                              : "a mesh file must end with .gltf, .glb, .obj or .stl");
        return NULL;
    }
    nd_text_buffer cleaned = {0};
    bool ok = validate(source.file, &cleaned, error) &&
              (!cleaned.out_of_memory || nd_out_of_memory(error));
    source.file = (nd_file_bytes){cleaned.bytes, cleaned.size};
    const struct aiScene *scene = ok ? nd_read_scene(&source, error) : NULL;
    free(cleaned.bytes);
    return scene;
}

bool nd_import_asset(const char *path, nd_file_bytes file, nd_file_reader *read, void *context,
                     nd_asset *asset, nd_error *error) {
    nd_error cause = {0};
    importer state = {validate_and_read((nd_scene_source){path, NULL, file, read, context}, &cause),
                      .error = &cause};
    const transform identity = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};
    bool ok = state.scene && (!state.scene->mRootNode ||
                              add_subtree(&state, state.scene->mRootNode, &identity, 0));
    nd_release_scene(state.scene);
    nd_free(&state.polygon);
    nd_asset result = {state.nodes.items, state.nodes.count};
    if (ok) {
        *asset = result;
    } else {
        nd_asset_free(&result);
    }
    return ok || nd_fail(error, cause.code, "%s", cause.message);
}

void nd_asset_free(nd_asset *asset) {
    for (uint32_t i = 0; i < asset->count; i++) {
        free(asset->nodes[i].name);
        nd_deallocate(asset->nodes[i].corners);
    }
    nd_deallocate(asset->nodes);
    *asset = (nd_asset){0};
}
