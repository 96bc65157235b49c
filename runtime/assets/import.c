// Flattening a scene's tree of nodes into a list, each with its triangles in place.
#include "array.h"
#include "assimp_library.h"
#include "failure.h"
#include "nadir/shape.h"
#include "polygon.h"
#include "vetting.h"

#include <float.h>
#include <math.h>
#include <strings.h>

#define DEEPEST_NODE 256

static const struct {
    const char *extension;
    nd_vetter *vet;
} formats[] = {
    {"gltf", nd_vet_gltf}, {"glb", nd_vet_glb}, {"obj", nd_vet_obj}, {"stl", nd_vet_stl}};

// The first three rows of a matrix. cglm's results vary with the processor, and collision must not.
typedef struct transform {
    double rows[3][4];
} transform;

typedef struct flattening {
    const struct aiScene *scene;
    ND_ARRAY(nd_asset_node) nodes;
    ND_ARRAY(nd_vec3) ring; // Of one polygon.
    uint64_t triangles;
    nd_error *error;
} flattening;

static transform compose(const transform *parent, const struct aiMatrix4x4 *m) {
    const double own[4][4] = {{m->a1, m->a2, m->a3, m->a4},
                              {m->b1, m->b2, m->b3, m->b4},
                              {m->c1, m->c2, m->c3, m->c4},
                              {0, 0, 0, 1}};
    transform both = {0};
    for (int i = 0; i < 3 * 4 * 4; i++) {
        both.rows[i / 16][i / 4 % 4] += parent->rows[i / 16][i % 4] * own[i % 4][i / 4 % 4];
    }
    return both;
}

static bool mirrors(const transform *t) {
    double volume = 0;
    for (int i = 0; i < 3; i++) {
        int j = (i + 1) % 3, k = (i + 2) % 3;
        volume += t->rows[0][i] * (t->rows[1][j] * t->rows[2][k] - t->rows[1][k] * t->rows[2][j]);
    }
    return volume < 0;
}

static bool add_corner(flattening *f, const transform *t, struct aiVector3D v, nd_vec3 *corner) {
    double turned[3];
    for (int i = 0; i < 3; i++) {
        turned[i] = t->rows[i][0] * v.x + t->rows[i][1] * v.y + t->rows[i][2] * v.z;
        if (!(fabs(turned[i]) <= FLT_MAX)) {
            return nd_fail(f->error, ND_ERROR_ARGUMENT,
                           "a vertex of '%.60s' is NaN or infinite, not a finite number",
                           f->nodes.items[f->nodes.count - 1].name);
        }
    }
    *corner = (nd_vec3){(float)turned[0], (float)turned[1], (float)turned[2]};
    return true;
}

// Points and lines are left out.
static bool add_mesh(flattening *f, const transform *t, const struct aiMesh *mesh,
                     nd_asset_node *node) {
    bool flipped = mirrors(t);
    for (const struct aiFace *face = mesh->mFaces; face && face < mesh->mFaces + mesh->mNumFaces;
         face++) {
        unsigned count = face->mNumIndices;
        if (!nd_refill(&f->ring, count)) {
            return nd_out_of_memory(f->error);
        }
        for (unsigned k = 0; count >= 3 && k < count; k++) {
            unsigned index = face->mIndices[flipped ? (count - k) % count : k];
            if (index >= mesh->mNumVertices || !mesh->mVertices) {
                return nd_fail(f->error, ND_ERROR_ARGUMENT,
                               "a triangle has the bad vertex index %u", index);
            }
            if (!add_corner(f, t, mesh->mVertices[index], &f->ring.items[k])) {
                return false;
            }
        }
        nd_triangulate(f->ring.items, count, node->corners + 3 * (size_t)node->triangle_count);
        node->triangle_count += count >= 3 ? count - 2 : 0;
    }
    return true;
}

// assimp makes up names for nodes that have none, and gives a camera or a light its node's.
static bool is_empty(const struct aiScene *scene, const struct aiNode *node) {
    const char *name = node->mName.data;
    bool plain = node->mNumMeshes == 0 && name[0] && strncmp(name, "nodes[", 6) != 0 &&
                 !strstr(name, ND_OBJECT_MARK) && !strstr(name, ND_MAIN_FILE) &&
                 (node != scene->mRootNode || (strcmp(name, "ROOT") != 0 && name[0] != '<'));
    for (unsigned i = 0; i < scene->mNumCameras; i++) {
        plain &= strcmp(scene->mCameras[i]->mName.data, name) != 0;
    }
    for (unsigned i = 0; i < scene->mNumLights; i++) {
        plain &= strcmp(scene->mLights[i]->mName.data, name) != 0;
    }
    return plain;
}

static float to_srgb(float linear) {
    linear = linear > 0 ? fminf(linear, 1) : 0;
    return linear < 0.0031308f ? 12.92f * linear
                               : fminf(1.055f * powf(linear, 1 / 2.4f) - 0.055f, 1);
}

static nd_vec3 axis_of(const transform *t, int column) {
    double x = t->rows[0][column], y = t->rows[1][column], z = t->rows[2][column],
           length = sqrt(x * x + y * y + z * z);
    return length > 0 && isfinite(length)
               ? (nd_vec3){(float)(x / length), (float)(y / length), (float)(z / length)}
               : (nd_vec3){0, 0, 0};
}

static bool add_node(flattening *f, const struct aiNode *source, const transform *t) {
    uint64_t faces = 0;
    for (unsigned i = 0; i < source->mNumMeshes; i++) {
        const struct aiMesh *mesh = f->scene->mMeshes[source->mMeshes[i]];
        for (unsigned k = 0; mesh->mFaces && k < mesh->mNumFaces; k++) {
            faces += mesh->mFaces[k].mNumIndices >= 3 ? mesh->mFaces[k].mNumIndices - 2 : 0;
        }
    }
    if (!(fabs(t->rows[0][3]) + fabs(t->rows[1][3]) + fabs(t->rows[2][3]) <= FLT_MAX)) {
        return nd_fail(f->error, ND_ERROR_ARGUMENT, "the position of '%.60s' is NaN or infinite",
                       source->mName.data);
    }
    if ((f->triangles += faces) > ND_MAX_MESH_TRIANGLES) {
        return nd_fail(f->error, ND_ERROR_ARGUMENT, "it has more than %d triangles",
                       ND_MAX_MESH_TRIANGLES);
    }
    if (!nd_reserve_more(&f->nodes, 1)) {
        return nd_out_of_memory(f->error);
    }
    nd_asset_node *node = &f->nodes.items[f->nodes.count++];
    *node = (nd_asset_node){
        nd_own_name(source->mName.data),
        {t->rows[0][3], t->rows[1][3], t->rows[2][3]},
        axis_of(t, 1),
        axis_of(t, 2),
        .corners = source->mNumMeshes > 0 ? nd_allocate(3 * faces * sizeof(nd_vec3)) : NULL};
    bool ok =
        (node->name && (node->corners || source->mNumMeshes == 0)) || nd_out_of_memory(f->error);
    for (unsigned i = 0; ok && i < source->mNumMeshes; i++) {
        const struct aiMesh *mesh = f->scene->mMeshes[source->mMeshes[i]];
        struct aiColor4D color;
        if (i == 0 && mesh->mMaterialIndex < f->scene->mNumMaterials &&
            nd_base_color(f->scene->mMaterials[mesh->mMaterialIndex], &color)) {
            node->color = (nd_color){to_srgb(color.r), to_srgb(color.g), to_srgb(color.b)};
            node->has_color = true;
        }
        ok = add_mesh(f, t, mesh, node);
    }
    return ok;
}

static bool add_tree(flattening *f, const struct aiNode *node, const transform *parent, int depth) {
    transform own = compose(parent, &node->mTransformation);
    bool ok = depth < DEEPEST_NODE ||
              nd_fail(f->error, ND_ERROR_ARGUMENT, "its nodes are over %d deep", DEEPEST_NODE);
    uint32_t place = f->nodes.count;
    bool listed = ok && (node->mNumMeshes > 0 || is_empty(f->scene, node));
    ok = ok && (!listed || add_node(f, node, &own));
    for (unsigned i = 0; ok && i < node->mNumChildren; i++) {
        ok = add_tree(f, node->mChildren[i], &own, depth + 1);
    }
    if (ok && listed) {
        f->nodes.items[place].descendants = f->nodes.count - place - 1;
    }
    return ok;
}

static const struct aiScene *vet_and_read(nd_scene_source source, nd_error *error) {
    const char *dot = strrchr(source.path, '.');
    nd_vetter *vet = NULL;
    for (size_t i = 0; dot && i < sizeof formats / sizeof *formats; i++) {
        if (strcasecmp(dot + 1, formats[i].extension) == 0) {
            vet = formats[i].vet;
            source.extension = formats[i].extension;
        }
    }
    if (!vet || source.file.size == 0) {
        nd_set_error(error, ND_ERROR_ARGUMENT,
                     vet ? "the file is empty"
                         : "a mesh file must end with .gltf, .glb, .obj or .stl");
        return NULL;
    }
    char *text = NULL;
    size_t size = 0;
    FILE *tidy = open_memstream(&text, &size);
    bool ok = tidy ? vet(source.file, tidy, error) && (!ferror(tidy) || nd_out_of_memory(error))
                   : nd_out_of_memory(error);
    ok = tidy && (fclose(tidy) == 0 || nd_out_of_memory(error)) && ok;
    source.file = (nd_file_bytes){text, size};
    const struct aiScene *scene = ok ? nd_read_scene(&source, error) : NULL;
    free(text);
    return scene;
}

bool nd_import_asset(const char *path, nd_file_bytes file, nd_file_reader *read, void *context,
                     nd_asset *asset, nd_error *error) {
    nd_error cause = {0};
    flattening f = {vet_and_read((nd_scene_source){path, NULL, file, read, context}, &cause),
                    .error = &cause};
    const transform identity = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};
    bool ok = f.scene && (!f.scene->mRootNode || add_tree(&f, f.scene->mRootNode, &identity, 0));
    nd_release_scene(f.scene);
    nd_free(&f.ring);
    nd_asset made = {f.nodes.items, f.nodes.count};
    if (ok) {
        *asset = made;
    } else {
        nd_asset_free(&made);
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
