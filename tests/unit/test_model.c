// Tests of the model importer: what it makes of materials, textures, vertex arrays and clips.
#include "nadir/model.h"
#include "support.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// A PNG of two pixels: opaque red, then blue with an alpha of 128.
static const unsigned char png[] = {
    137, 80,  78,  71,  13,  10,  26,  10, 0,   0,   0,   13,  73, 72,  68,  82, 0,   0,
    0,   2,   0,   0,   0,   1,   8,   6,  0,   0,   0,   244, 34, 127, 138, 0,  0,   0,
    14,  73,  68,  65,  84,  120, 156, 99, 248, 207, 192, 0,   66, 13,  0,   15, 122, 3,
    126, 119, 233, 127, 151, 0,   0,   0,  0,   73,  69,  78,  68, 174, 66,  96, 130};

// The files that a model under test can refer to.
typedef struct folder {
    const char *mtl;
    const float *numbers; // A glTF buffer.
    size_t byte_count;
} folder;

static nd_file_bytes read_file(void *context, const char *path) {
    const folder *files = context;
    if (strcmp(path, "art/skins/a b.png") == 0) {
        return (nd_file_bytes){(const char *)png, sizeof png};
    }
    if (strcmp(path, "art/skins/a.mtl") == 0) {
        return (nd_file_bytes){files->mtl, strlen(files->mtl)};
    }
    return strcmp(path, "art/a+.bin") == 0
               ? (nd_file_bytes){(const char *)files->numbers, files->byte_count}
               : (nd_file_bytes){0};
}

static nd_model *import(const char *path, const char *text, folder files, nd_error *error) {
    return nd_import_model(path, (nd_file_bytes){text, strlen(text)}, read_file, &files, error);
}

// Imports a glTF file whose members are `members`, with ' for ". Its one buffer view is `numbers`,
// and its first accessor is a triangle that faces +Z.
static nd_model *import_gltf(const char *members, const char *accessors) {
    static const float numbers[] = {
        0,    0, 0, 1, 0, 0, 0, 1, 0, // From byte 0: positions.
        0,    0, 1, 0, 0, 1,          // From byte 36: texture coordinates.
        0.5f, 2,                      // From byte 60: key times.
        1,    2, 3, 4, 5, 6,          // From byte 68: key values.
    };
    char text[2048];
    snprintf(text, sizeof text,
             "{'asset':{'version':'2.0'},'buffers':[{'uri':'a+.bin','byteLength':%zu}],"
             "'bufferViews':[{'buffer':0,'byteLength':%zu}],'accessors':["
             "{'bufferView':0,'componentType':5126,'type':'VEC3','count':3},%s],%s}",
             sizeof numbers, sizeof numbers, accessors, members);
    for (char *at = text; (at = strchr(at, '\''));) {
        *at = '"';
    }
    nd_error error = {0};
    nd_model *model = import("art/a.gltf", text, (folder){NULL, numbers, sizeof numbers}, &error);
    assert_string_equal(error.message, "");
    return model;
}

static void assert_floats(const void *actual, const float *expected, size_t count) {
    assert_non_null(actual);
    for (size_t i = 0; i < count; i++) {
        assert_float_equal(((const float *)actual)[i], expected[i], 2e-3);
    }
}

#define ASSERT_FLOATS(actual, ...)                                                                 \
    assert_floats(actual, (const float[]){__VA_ARGS__},                                            \
                  sizeof(float[]){__VA_ARGS__} / sizeof(float))

static void a_gltf_material_keeps_its_colours_texture_and_sides(void **state) {
    (void)state;
    nd_model *model = import_gltf(
        "'nodes':[{'mesh':0}],'meshes':[{'primitives':["
        "{'attributes':{'POSITION':0,'TEXCOORD_1':1,'COLOR_0':0},'material':0},"
        "{'attributes':{'POSITION':0}}]}],"
        "'materials':[{'doubleSided':true,'alphaMode':'MASK','alphaCutoff':0.25,"
        "'emissiveFactor':[1,0.5,0],"
        "'extensions':{'KHR_materials_emissive_strength':{'emissiveStrength':4}},"
        "'pbrMetallicRoughness':{'baseColorFactor':[0.1,0.2,0.3,0.4],'baseColorTexture':"
        "{'index':0,'texCoord':1,'extensions':{'KHR_texture_transform':"
        "{'offset':[10,20],'scale':[2,3],'rotation':1.5707963}}}}}],"
        "'textures':[{'source':0,'sampler':0}],'images':[{'uri':'skins/a%20b.png'}],"
        "'samplers':[{'wrapS':33071,'wrapT':33648,'magFilter':9728,'minFilter':9729}]",
        "{'bufferView':0,'byteOffset':36,'componentType':5126,'type':'VEC2','count':3}");
    const nd_model_primitive *first = &model->primitives[0];
    const nd_model_material *material = &model->materials[first->material];
    ASSERT_FLOATS(material->color, 0.1f, 0.2f, 0.3f, 0.4f);
    ASSERT_FLOATS(material->emission, 4, 2, 0);
    assert_true(material->double_sided && material->alpha_mode == ND_ALPHA_MASK);
    assert_float_equal(material->alpha_cutoff, 0.25, 0);
    nd_model_texture texture = material->texture;
    assert_true(texture.wrap_u == ND_WRAP_CLAMP && texture.wrap_v == ND_WRAP_MIRROR);
    assert_true(texture.nearest && !texture.mipmaps);
    assert_true(model->materials[model->primitives[1].material].is_default);
    // The quarter turn takes +u to -v, and +v to +u.
    ASSERT_FLOATS(first->uvs, 10, 20, 10, 18, 13, 20);
    ASSERT_FLOATS(first->colors, 0, 0, 0, 1, 1, 0, 0, 1, 0, 1, 0, 1);
    ASSERT_FLOATS(first->normals, 0, 0, 1, 0, 0, 1, 0, 0, 1);

    uint8_t *pixels = nd_model_decode_image(&model->images[texture.image], NULL);
    assert_memory_equal(pixels, ((uint8_t[]){255, 0, 0, 255, 0, 0, 255, 128}), 8);
    free(pixels);
    assert_int_equal(model->file_count, 2);
    assert_string_equal(model->files[1], "art/a+.bin");
    nd_model_release(model);
}

static void clips_keep_their_keys_and_follow_the_nodes_into_depth_first_order(void **state) {
    (void)state;
    nd_model *model = import_gltf(
        "'nodes':[{'name':'child','mesh':0},"
        "{'children':[0],'matrix':[0,0,-2,0, 0,3,0,0, 4,0,0,0, 5,6,7,1]}],"
        "'meshes':[{'primitives':[{'attributes':{'POSITION':0},'targets':[{'POSITION':0}]}]}],"
        "'animations':[{'samplers':[{'input':1,'output':2,'interpolation':'STEP'},"
        "{'input':1,'output':3,'interpolation':'CUBICSPLINE'},{'input':1,'output':2}],"
        "'channels':[{'sampler':0,'target':{'node':1,'path':'scale'}},"
        "{'sampler':0,'target':{'path':'pointer'}},"
        "{'sampler':1,'target':{'node':0,'path':'weights'}},"
        "{'sampler':2,'target':{'node':0,'path':'translation'}}]}]",
        "{'bufferView':0,'byteOffset':60,'componentType':5126,'type':'SCALAR','count':2},"
        "{'bufferView':0,'byteOffset':68,'componentType':5126,'type':'VEC3','count':2},"
        "{'bufferView':0,'byteOffset':68,'componentType':5126,'type':'SCALAR','count':6}");
    assert_string_equal(model->nodes[1].name, "child");
    assert_true(model->nodes[1].parent == 0 && model->nodes[0].descendants == 1);
    ASSERT_FLOATS(&model->nodes[0].scale, 2, 3, 4);
    ASSERT_FLOATS(&model->nodes[0].rotation, 0, 0.7071f, 0, 0.7071f);
    ASSERT_FLOATS(&model->low, 5, 6, 5);
    ASSERT_FLOATS(&model->high, 5, 9, 7);

    const nd_model_clip *clip = &model->clips[0];
    const nd_model_channel *channels = clip->channels;
    assert_string_equal(clip->name, "clip1");
    assert_true(clip->duration == 2 && clip->channel_count == 3);
    assert_true(channels[0].node == 0 && channels[0].path == ND_CHANNEL_SCALE);
    assert_true(channels[0].interpolation == ND_INTERPOLATION_STEP && channels[0].width == 3);
    assert_true(channels[1].node == 1 && channels[1].path == ND_CHANNEL_WEIGHTS);
    assert_true(channels[1].interpolation == ND_INTERPOLATION_CUBIC && channels[1].width == 1);
    assert_true(channels[2].interpolation == ND_INTERPOLATION_LINEAR);
    ASSERT_FLOATS(channels[1].times, 0.5f, 2);
    ASSERT_FLOATS(channels[1].values, 1, 2, 3, 4, 5, 6);
    nd_model_release(model);
}

static const char obj[] = "mtllib skins\\a.mtl\n"
                          "v 0 0 0 1 0.5 0\nv 1 0 0\nv 0 1 0\n"
                          "vt 0 0\nvt 1 0.25\nvt 0\nvn 0 0.6 0.8\n"
                          "f 1 2 3\n"
                          "usemtl Glass\nf 1//1 2//1 3//1\n"
                          "usemtl Old Wood\nf -3/1 -2/2 -1/3\n";

static void an_obj_file_keeps_its_materials_normals_and_colours(void **state) {
    (void)state;
    const char *mtl = "\xef\xbb\xbf"
                      "newmtl Glass\r\n  Kd 0.5\r\n\tTr 0.75\r\nKe 0 1 0\r\n"
                      "newmtl Old Wood\r\nmap_Kd -s 2 2 1 -o 0.5 0 0 -clamp on a b.png\r\n";
    nd_model *model = import("art/a.obj", obj, (folder){.mtl = mtl}, NULL);
    assert_non_null(model);
    assert_int_equal(model->primitive_count, 3);
    const nd_model_primitive *parts = model->primitives;
    const nd_model_material *glass = &model->materials[parts[1].material],
                            *wood = &model->materials[parts[2].material];
    assert_true(model->materials[parts[0].material].is_default);
    ASSERT_FLOATS(parts[0].normals, 0, 0, 1);
    ASSERT_FLOATS(parts[0].colors, 1, 0.214f, 0, 1, 1, 1, 1, 1); // 0.5 in sRGB is 0.214.
    ASSERT_FLOATS(parts[1].normals, 0, 0.6f, 0.8f);
    ASSERT_FLOATS(glass->color, 0.5f, 0.5f, 0.5f, 0.25f);
    ASSERT_FLOATS(glass->emission, 0, 1, 0);
    assert_true(glass->alpha_mode == ND_ALPHA_BLEND && wood->alpha_mode == ND_ALPHA_OPAQUE);
    ASSERT_FLOATS(wood->color, 1, 1, 1, 1);
    assert_true(model->images[wood->texture.image].width == 2);
    assert_true(wood->texture.wrap_u == ND_WRAP_CLAMP);
    ASSERT_FLOATS(parts[2].uvs, 0.5f, 1, 2.5f, 0.5f, 0.5f, 1);
    nd_model_release(model);
}

static void a_bad_material_library_is_refused_for_a_model_but_not_for_collision(void **state) {
    (void)state;
    folder files = {.mtl = "newmtl Glass\nKd 0,5 0,5 0,5\n"};
    nd_error error;
    assert_null(import("art/a.obj", obj, files, &error));
    assert_non_null(strstr(error.message, "skins/a.mtl: line 2: '0,5' has a decimal comma"));
    nd_asset asset;
    assert_true(nd_import_asset("art/a.obj", (nd_file_bytes){obj, sizeof obj - 1}, read_file,
                                &files, &asset, NULL));
    assert_int_equal(asset.nodes[0].triangle_count, 3);
    nd_asset_free(&asset);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_gltf_material_keeps_its_colours_texture_and_sides),
        cmocka_unit_test(clips_keep_their_keys_and_follow_the_nodes_into_depth_first_order),
        cmocka_unit_test(an_obj_file_keeps_its_materials_normals_and_colours),
        cmocka_unit_test(a_bad_material_library_is_refused_for_a_model_but_not_for_collision),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
