// The parts of a glTF material that Nadir draws: base colour, alpha, emission and sides.
#include "gltf_materials.h"

#include "image.h"

#include <stdio.h>

// The OpenGL constants that a glTF sampler uses.
enum {
    NEAREST = 9728,
    LINEAR = 9729,
    CLAMP_TO_EDGE = 33071,
    MIRRORED_REPEAT = 33648
};

static uint32_t add_image(nd_gltf *gltf, nd_gltf_object *image) {
    nd_model_builder *builder = gltf->builder;
    if (image->model_index == ND_MODEL_NONE) {
        const char *uri = nd_json_string(builder, image->json, "uri", NULL);
        nd_file_bytes file =
            uri ? nd_gltf_read_uri(gltf, uri)
                : nd_gltf_read_view(
                      gltf, nd_gltf_require(gltf, ND_GLTF_BUFFER_VIEWS, image->json, "bufferView"));
        char numbered[32];
        snprintf(numbered, sizeof numbered, "image %u", image->index);
        bool is_file = uri && strncmp(uri, "data:", strlen("data:")) != 0;
        image->model_index = nd_add_image(
            builder, is_file ? uri : nd_json_string(builder, image->json, "name", numbered), file);
    }
    return image->model_index;
}

static nd_texture_wrap read_wrap(nd_gltf *gltf, const cJSON *sampler, const char *key) {
    uint32_t code = nd_json_whole(gltf->builder, sampler, key, 0);
    return code == CLAMP_TO_EDGE     ? ND_WRAP_CLAMP
           : code == MIRRORED_REPEAT ? ND_WRAP_MIRROR
                                     : ND_WRAP_REPEAT;
}

// `info` is a material's reference to a texture. If it is NULL, `texture` is left as it is.
static void read_texture(nd_gltf *gltf, const cJSON *info, nd_model_texture *texture) {
    const cJSON *json = info ? nd_gltf_require(gltf, ND_GLTF_TEXTURES, info, "index")->json : NULL;
    nd_gltf_object *image = nd_gltf_find(gltf, ND_GLTF_IMAGES, json, "source"),
                   *found = nd_gltf_find(gltf, ND_GLTF_SAMPLERS, json, "sampler");
    if (image) {
        const cJSON *sampler = found ? found->json : NULL;
        uint32_t minifying = nd_json_whole(gltf->builder, sampler, "minFilter", 0);
        *texture = (nd_model_texture){
            .image = add_image(gltf, image),
            .wrap_u = read_wrap(gltf, sampler, "wrapS"),
            .wrap_v = read_wrap(gltf, sampler, "wrapT"),
            .nearest = nd_json_whole(gltf->builder, sampler, "magFilter", 0) == NEAREST,
            .mipmaps = minifying != NEAREST && minifying != LINEAR};
    }
}

// Where a material keeps its base colour. The older specular-glossiness model calls it "diffuse".
typedef struct base_color {
    const cJSON *owner, *texture;
    const char *factor_key;
} base_color;

static base_color find_base_color(const cJSON *material) {
    const cJSON *metallic = nd_json_member(material, "pbrMetallicRoughness"),
                *glossy = nd_gltf_extension(material, "KHR_materials_pbrSpecularGlossiness");
    return glossy ? (base_color){glossy, nd_json_member(glossy, "diffuseTexture"), "diffuseFactor"}
                  : (base_color){metallic, nd_json_member(metallic, "baseColorTexture"),
                                 "baseColorFactor"};
}

// Reads what only drawing needs.
static void read_look(nd_gltf *gltf, const cJSON *json, nd_model_material *material) {
    nd_model_builder *builder = gltf->builder;
    read_texture(gltf, find_base_color(json).texture, &material->texture);
    read_texture(gltf, nd_json_member(json, "emissiveTexture"), &material->emission_texture);
    nd_json_floats(builder, json, "emissiveFactor", material->emission, 3);
    float strength = nd_json_float(
        builder, nd_gltf_extension(json, "KHR_materials_emissive_strength"), "emissiveStrength", 1);
    for (int i = 0; i < 3; i++) {
        material->emission[i] *= strength;
    }
    const char *mode = nd_json_string(builder, json, "alphaMode", "");
    material->alpha_mode = strcmp(mode, "BLEND") == 0  ? ND_ALPHA_BLEND
                           : strcmp(mode, "MASK") == 0 ? ND_ALPHA_MASK
                                                       : ND_ALPHA_OPAQUE;
    material->alpha_cutoff = nd_json_float(builder, json, "alphaCutoff", material->alpha_cutoff);
    material->unlit = nd_gltf_extension(json, "KHR_materials_unlit");
}

uint32_t nd_gltf_material(nd_gltf *gltf, nd_gltf_object *material) {
    nd_model_builder *builder = gltf->builder;
    if (!material) {
        return nd_default_material(builder);
    }
    if (material->model_index == ND_MODEL_NONE) {
        const cJSON *json = material->json;
        nd_model_material result = nd_plain_material();
        base_color base = find_base_color(json);
        result.name = nd_keep_string(builder, nd_json_string(builder, json, "name", ""));
        result.double_sided = nd_json_boolean(builder, json, "doubleSided");
        result.extras = nd_json_extras(builder, json);
        nd_json_floats(builder, base.owner, base.factor_key, result.color, 4);
        if (!builder->geometry_only) {
            read_look(gltf, json, &result);
        }
        material->model_index = nd_append(builder, &builder->arrays->materials, result);
    }
    return material->model_index;
}

nd_uv_mapping nd_gltf_uv_mapping(nd_gltf *gltf, const nd_gltf_object *material) {
    nd_model_builder *builder = gltf->builder;
    const cJSON *json = material ? material->json : NULL, *info = find_base_color(json).texture;
    info = info ? info : nd_json_member(json, "emissiveTexture");
    const cJSON *transform = nd_gltf_extension(info, "KHR_texture_transform");
    float offset[2] = {0, 0}, scale[2] = {1, 1};
    double sine, cosine;
    nd_json_floats(builder, transform, "offset", offset, 2);
    nd_json_floats(builder, transform, "scale", scale, 2);
    nd_sin_cos(nd_json_float(builder, transform, "rotation", 0), &sine, &cosine);
    return (nd_uv_mapping){
        nd_json_whole(builder, transform, "texCoord", nd_json_whole(builder, info, "texCoord", 0)),
        {{(float)cosine * scale[0], (float)sine * scale[1], offset[0]},
         {(float)-sine * scale[0], (float)cosine * scale[1], offset[1]}}};
}
