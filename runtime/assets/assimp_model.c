// Checks a scene that assimp has read, and turns it into a model.
#include "assimp_model.h"

#include "assimp_library.h"
#include "image.h"
#include "maths.h"
#include "model_transform.h"
#include "nadir/shape.h"
#include "polygon.h"
#include "text_filter.h"

// The layout of a binary STL file, in bytes. The header ends with the number of triangles.
#define STL_HEADER_SIZE 84
#define STL_TRIANGLE_SIZE 50

// What has been made of one of assimp's materials.
typedef struct converted_material {
    uint32_t index;             // In the model.
    const nd_mtl_material *mtl; // NULL if no MTL file defines it.
    bool is_converted;
} converted_material;

typedef struct converter {
    nd_model_builder *builder;
    const struct aiScene *scene;
    bool is_obj;
    converted_material *materials; // One for each of the scene's.
    uint64_t triangle_count;
} converter;

// Reads one of a material's textures, if it has one of that type.
static void read_texture(nd_model_builder *builder, const struct aiMaterial *source,
                         enum aiTextureType type, const char *folder, nd_model_texture *texture) {
    struct aiString file = nd_material_string(source, AI_MATKEY_TEXTURE(type, 0));
    if (file.length == 0) {
        return;
    }
    const char *name = nd_join_path(builder, folder, file.data);
    for (uint32_t i = 0; i < builder->arrays->images.count; i++) {
        texture->image =
            strcmp(builder->arrays->images.items[i].name, name) == 0 ? i : texture->image;
    }
    if (texture->image == ND_MODEL_NONE) {
        nd_file_bytes bytes = nd_read_beside(builder, name);
        if (!bytes.start) {
            nd_reject(builder, "cannot read '%.150s', which it refers to", name);
        }
        texture->image = nd_add_image(builder, name, bytes);
    }
    if (nd_material_integer(source, AI_MATKEY_MAPPINGMODE_U(type, 0)) == aiTextureMapMode_Clamp) {
        texture->wrap_u = texture->wrap_v = ND_WRAP_CLAMP;
    }
}

static nd_model_material read_mtl_material(nd_model_builder *builder,
                                           const struct aiMaterial *source,
                                           const nd_mtl_material *mtl) {
    nd_model_material material = nd_plain_material();
    material.name = mtl->name;
    if (mtl->has_color) {
        nd_material_floats(source, AI_MATKEY_COLOR_DIFFUSE, material.color, 3);
    }
    nd_material_floats(source, AI_MATKEY_OPACITY, &material.color[3], 1);
    nd_material_floats(source, AI_MATKEY_COLOR_EMISSIVE, material.emission, 3);
    read_texture(builder, source, aiTextureType_DIFFUSE, mtl->folder, &material.texture);
    read_texture(builder, source, aiTextureType_EMISSIVE, mtl->folder, &material.emission_texture);
    float *emission = material.emission;
    if (material.emission_texture.image != ND_MODEL_NONE &&
        emission[0] + emission[1] + emission[2] == 0) {
        emission[0] = emission[1] = emission[2] = 1;
    }
    // Exporters name the colour texture again as "map_d", to say that its alpha counts.
    bool has_alpha_map = nd_material_string(source, AI_MATKEY_TEXTURE_OPACITY(0)).length > 0;
    material.alpha_mode = material.color[3] < 1 || has_alpha_map ? ND_ALPHA_BLEND : ND_ALPHA_OPAQUE;
    return material;
}

static const converted_material *convert_material(converter *c, unsigned index) {
    nd_model_builder *builder = c->builder;
    converted_material *result = &c->materials[index];
    if (result->is_converted) {
        return result;
    }
    const struct aiMaterial *source = c->scene->mMaterials[index];
    struct aiString name = nd_material_string(source, AI_MATKEY_NAME);
    for (uint32_t i = 0; i < builder->text.materials.count; i++) {
        const nd_mtl_material *mtl = &builder->text.materials.items[i];
        result->mtl = strcmp(mtl->name, name.data) == 0 ? mtl : result->mtl;
    }
    if (result->mtl) {
        nd_model_material material = read_mtl_material(builder, source, result->mtl);
        result->index = nd_append(builder, &builder->arrays->materials, material);
    } else {
        result->index = nd_default_material(builder);
    }
    result->is_converted = true;
    return result;
}

// Returns NULL for NULL.
static const nd_vec3 *copy_vectors(nd_model_builder *builder, const struct aiVector3D *vectors,
                                   uint32_t count) {
    nd_vec3 *copy = vectors ? nd_keep(builder, count, sizeof *copy) : NULL;
    for (uint32_t i = 0; copy && i < count; i++) {
        copy[i] = (nd_vec3){vectors[i].x, vectors[i].y, vectors[i].z};
    }
    return copy;
}

// OBJ's v runs up the image, and a model's runs down it.
static const float *copy_uvs(nd_model_builder *builder, const struct aiMesh *mesh,
                             const nd_mtl_material *mtl) {
    const struct aiVector3D *source = mtl ? mesh->mTextureCoords[0] : NULL;
    float *uvs = source ? nd_keep(builder, mesh->mNumVertices, 2 * sizeof *uvs) : NULL;
    for (size_t i = 0; uvs && i < mesh->mNumVertices; i++) {
        uvs[2 * i] = source[i].x * mtl->uv_scale[0] + mtl->uv_offset[0];
        uvs[2 * i + 1] = 1 - (source[i].y * mtl->uv_scale[1] + mtl->uv_offset[1]);
    }
    return uvs;
}

// Ian Taylor's cubic fit of the sRGB transfer function, which is within 0.002 of it.
static float from_srgb(float encoded) {
    float x = nd_clamp(encoded, 0, 1);
    return x * (x * (x * 0.305306011f + 0.682171111f) + 0.012522878f);
}

// OBJ's vertex colours are sRGB. Returns NULL if all are white, as when the file gives none.
static const float *copy_colors(nd_model_builder *builder, const struct aiMesh *mesh) {
    const struct aiColor4D *source = mesh->mColors[0];
    bool is_white = true;
    for (uint32_t i = 0; source && i < mesh->mNumVertices; i++) {
        is_white &= source[i].r == 1 && source[i].g == 1 && source[i].b == 1;
    }
    float *colors = is_white ? NULL : nd_keep(builder, mesh->mNumVertices, 4 * sizeof *colors);
    for (size_t i = 0; colors && i < mesh->mNumVertices; i++) {
        const float color[4] = {from_srgb(source[i].r), from_srgb(source[i].g),
                                from_srgb(source[i].b), 1};
        memcpy(&colors[4 * i], color, sizeof color);
    }
    return colors;
}

// Splits a mesh's polygons into triangles. Points and lines are left out.
static void add_triangles(converter *c, const struct aiMesh *mesh, nd_model_primitive *primitive) {
    uint64_t count = 0;
    unsigned most_corners = 0;
    for (unsigned i = 0; mesh->mFaces && i < mesh->mNumFaces; i++) {
        unsigned corners = mesh->mFaces[i].mNumIndices;
        count += corners >= 3 ? corners - 2 : 0;
        most_corners = corners > most_corners ? corners : most_corners;
    }
    nd_check_limit(c->builder, c->triangle_count += count, ND_MAX_MESH_TRIANGLES, "triangles");
    uint32_t *indices = nd_keep(c->builder, count, 3 * sizeof *indices),
             *polygon = nd_scratch(c->builder, most_corners, sizeof *polygon);
    primitive->indices = indices;
    for (unsigned i = 0; count > 0 && i < mesh->mNumFaces; i++) {
        const struct aiFace *face = &mesh->mFaces[i];
        for (unsigned k = 0; k < face->mNumIndices; k++) {
            polygon[k] = face->mIndices[k];
            if (polygon[k] >= mesh->mNumVertices || !mesh->mVertices) {
                nd_reject(c->builder, "a triangle has the bad vertex index %u", polygon[k]);
            }
        }
        nd_triangulate(primitive->positions, polygon, face->mNumIndices,
                       indices + 3 * (size_t)primitive->triangle_count);
        primitive->triangle_count += face->mNumIndices >= 3 ? face->mNumIndices - 2 : 0;
    }
}

// assimp leaves a zero for a corner that has no normal, in a file where others have one.
static bool has_every_normal(const struct aiMesh *mesh) {
    bool has_all = mesh->mNormals;
    for (uint32_t i = 0; has_all && i < mesh->mNumVertices; i++) {
        has_all = mesh->mNormals[i].x != 0 || mesh->mNormals[i].y != 0 || mesh->mNormals[i].z != 0;
    }
    return has_all;
}

static void add_primitive(converter *c, const struct aiMesh *mesh) {
    nd_model_builder *builder = c->builder;
    nd_count_vertices(builder, mesh->mNumVertices);
    nd_model_primitive primitive = {mesh->mNumVertices,
                                    .positions =
                                        copy_vectors(builder, mesh->mVertices, mesh->mNumVertices)};
    add_triangles(c, mesh, &primitive);
    if (primitive.triangle_count == 0) {
        return;
    }
    if (c->is_obj) {
        const converted_material *material = convert_material(c, mesh->mMaterialIndex);
        primitive.material = material->index;
        primitive.normals = copy_vectors(builder, has_every_normal(mesh) ? mesh->mNormals : NULL,
                                         mesh->mNumVertices);
        primitive.uvs = copy_uvs(builder, mesh, material->mtl);
        primitive.has_colors = builder->text.has_colors;
        primitive.colors = copy_colors(builder, mesh);
    } else {
        primitive.material = nd_default_material(builder);
    }
    (void)nd_append(builder, &builder->arrays->primitives, primitive);
}

static void add_subtree(converter *c, const struct aiNode *source, const char *name,
                        uint32_t parent, int depth) {
    nd_model_builder *builder = c->builder;
    nd_model_arrays *arrays = builder->arrays;
    nd_check_limit(builder, depth + 1, ND_MAX_MODEL_DEPTH, "levels of nodes");
    nd_check_limit(builder, arrays->nodes.count + 1, ND_MAX_MODEL_NODES, "nodes");
    nd_model_node node = nd_plain_node(nd_keep_string(builder, name), parent);
    const struct aiMatrix4x4 *m = &source->mTransformation;
    node.local = (nd_model_matrix){{m->a1, m->b1, m->c1, 0, m->a2, m->b2, m->c2, 0, m->a3, m->b3,
                                    m->c3, 0, m->a4, m->b4, m->c4, 1}};
    nd_decompose_local(&node);
    for (unsigned i = 0; i < c->scene->mNumCameras; i++) {
        node.is_camera_or_light |= strcmp(c->scene->mCameras[i]->mName.data, name) == 0;
    }
    if (source->mNumMeshes > 0) {
        nd_model_mesh mesh = {.first_primitive = arrays->primitives.count};
        for (unsigned i = 0; i < source->mNumMeshes; i++) {
            add_primitive(c, c->scene->mMeshes[source->mMeshes[i]]);
        }
        mesh.primitive_count = arrays->primitives.count - mesh.first_primitive;
        node.mesh = nd_append(builder, &arrays->meshes, mesh);
    }
    uint32_t index = nd_append(builder, &arrays->nodes, node);
    for (unsigned i = 0; i < source->mNumChildren; i++) {
        add_subtree(c, source->mChildren[i], source->mChildren[i]->mName.data, index, depth + 1);
    }
    arrays->nodes.items[index].descendants = arrays->nodes.count - index - 1;
}

// Reads an OBJ or STL file. assimp puts its objects under a root of its own, which is left out.
static void add_objects(nd_model_builder *builder, const char *extension, nd_file_bytes file) {
    const nd_filtered_text *text = &builder->text;
    nd_check_allocated(builder, !text->main.out_of_memory && !text->mtl.out_of_memory);
    nd_check_limit(builder, text->triangle_count, ND_MAX_MESH_TRIANGLES, "triangles");
    const struct aiScene *scene =
        nd_read_scene(builder, extension, file, (nd_file_bytes){text->mtl.bytes, text->mtl.size});
    converter c = {builder, scene, .is_obj = strcmp(extension, "obj") == 0,
                   .materials = nd_scratch(builder, scene->mNumMaterials, sizeof *c.materials)};
    for (unsigned i = 0; i < scene->mRootNode->mNumChildren; i++) {
        const struct aiNode *object = scene->mRootNode->mChildren[i];
        const char *name = object->mName.data;
        unsigned long number = strtoul(name, NULL, 10);
        if (object->mNumMeshes > 0) {
            add_subtree(&c, object,
                        number < text->object_names.count ? text->object_names.items[number] : name,
                        ND_MODEL_NONE, 0);
        }
    }
    if (c.triangle_count != text->triangle_count) {
        nd_reject(builder,
                  "only %llu of its %llu triangles could be read: some faces are malformed",
                  (unsigned long long)c.triangle_count, (unsigned long long)text->triangle_count);
    }
}

void nd_read_obj(nd_model_builder *builder) {
    nd_filter_obj(builder);
    add_objects(builder, "obj", (nd_file_bytes){builder->text.main.bytes, builder->text.main.size});
}

// A binary STL file may also start with "solid", so the two kinds are told apart by zero bytes.
// assimp tells them apart by the file's exact size, and so reads a cut-off binary file as text.
void nd_read_stl(nd_model_builder *builder) {
    nd_file_bytes file = builder->file;
    if (!memchr(file.start, '\0', file.size)) {
        nd_filter_stl(builder);
        add_objects(builder, "stl",
                    (nd_file_bytes){builder->text.main.bytes, builder->text.main.size});
        return;
    }
    uint32_t count =
        file.size >= STL_HEADER_SIZE ? nd_uint32_at(file.start + STL_HEADER_SIZE - 4) : 0;
    uint64_t size = STL_HEADER_SIZE + (uint64_t)STL_TRIANGLE_SIZE * count;
    if (file.size < size || file.size >= size + STL_TRIANGLE_SIZE) {
        nd_reject(builder, "its %u triangles need %llu bytes, and it has %zu: the file is %s",
                  count, (unsigned long long)size, file.size,
                  file.size < size ? "cut off, or is not STL" : "damaged");
    }
    builder->text.triangle_count = count;
    add_objects(builder, "stl", (nd_file_bytes){file.start, size});
}

// For a scene with several roots, assimp adds one more and calls it "ROOT".
void nd_read_gltf_1(nd_model_builder *builder, const char *extension) {
    converter c = {builder, nd_read_scene(builder, extension, builder->file, (nd_file_bytes){0}),
                   .is_obj = false};
    const char *name = c.scene->mRootNode->mName.data;
    add_subtree(&c, c.scene->mRootNode, strcmp(name, "ROOT") == 0 ? "" : name, ND_MODEL_NONE, 0);
}
