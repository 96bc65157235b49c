// Turns glTF animations into clips, with a channel for each property of a node that they move.
#include "gltf_clips.h"

#include "gltf_accessors.h"

#include <stdio.h>

// In the order of nd_channel_path and nd_interpolation.
static const char *const paths[] = {"translation", "rotation", "scale", "weights", NULL};
static const char *const interpolations[] = {"STEP", "LINEAR", "CUBICSPLINE", NULL};

// Returns the index of `name` in a list that ends with NULL, or -1.
static int index_of(const char *const *names, const char *name) {
    for (int i = 0; names[i]; i++) {
        if (strcmp(names[i], name) == 0) {
            return i;
        }
    }
    return -1;
}

static void read_keys(nd_gltf *gltf, const cJSON *sampler, nd_model_channel *channel) {
    nd_model_builder *builder = gltf->builder;
    const char *name = nd_json_string(builder, sampler, "interpolation", "LINEAR");
    int interpolation = index_of(interpolations, name);
    if (interpolation < 0) {
        nd_reject(builder, "an animation has the unknown interpolation \"%.40s\"", name);
    }
    nd_gltf_object *input = nd_gltf_require(gltf, ND_GLTF_ACCESSORS, sampler, "input"),
                   *output = nd_gltf_require(gltf, ND_GLTF_ACCESSORS, sampler, "output");
    channel->interpolation = (nd_interpolation)interpolation;
    channel->key_count = nd_gltf_layout(gltf, input).count;
    uint64_t numbers = (uint64_t)channel->key_count * channel->width *
                       (interpolation == ND_INTERPOLATION_CUBIC ? 3 : 1);
    builder->key_count += numbers;
    nd_check_limit(builder, builder->key_count, ND_MAX_MODEL_KEYS, "numbers in animation keys");
    // Morph weights are stored one to an element, and the other values whole.
    uint32_t width = channel->path == ND_CHANNEL_WEIGHTS ? 1 : channel->width;
    channel->times = nd_gltf_floats(gltf, input, channel->key_count, 1, "an animation's input");
    channel->values = nd_gltf_floats(gltf, output, numbers / width, width, "an animation's output");
    for (uint32_t i = 1; i < channel->key_count; i++) {
        if (channel->times[i] < channel->times[i - 1]) {
            nd_reject(builder, "the key times in accessor %u go backward", input->index);
        }
    }
}

// Returns false for a channel that moves nothing in the scene, such as one that an extension aims
// at a material.
static bool read_channel(nd_gltf *gltf, const cJSON *json, const cJSON *const *samplers,
                         uint32_t sampler_count, nd_model_channel *channel) {
    nd_model_builder *builder = gltf->builder;
    const cJSON *target = nd_json_member(json, "target");
    const nd_gltf_object *node = nd_gltf_find(gltf, ND_GLTF_NODES, target, "node");
    int path = index_of(paths, nd_json_string(builder, target, "path", ""));
    if (!node || node->model_index == ND_MODEL_NONE || path < 0) {
        return false;
    }
    uint32_t sampler = nd_json_as_whole(builder, nd_json_member(json, "sampler"), "sampler");
    if (sampler >= sampler_count) {
        nd_reject(builder, "an animation refers to its sampler %u, which does not exist", sampler);
    }
    uint32_t weight_count = builder->arrays->nodes.items[node->model_index].weight_count;
    *channel = (nd_model_channel){.node = node->model_index,
                                  .path = (nd_channel_path)path,
                                  .width = path == ND_CHANNEL_WEIGHTS    ? weight_count
                                           : path == ND_CHANNEL_ROTATION ? 4
                                                                         : 3};
    if (channel->width > 0) {
        read_keys(gltf, samplers[sampler], channel);
    }
    return channel->key_count > 0;
}

static nd_model_clip read_clip(nd_gltf *gltf, const cJSON *json) {
    nd_model_builder *builder = gltf->builder;
    const cJSON *sampler = nd_json_first(builder, json, "samplers"),
                *channel = nd_json_first(builder, json, "channels");
    uint32_t sampler_count = nd_json_count(sampler);
    const cJSON **samplers = nd_scratch(builder, sampler_count, sizeof(const cJSON *));
    for (uint32_t i = 0; sampler; sampler = sampler->next) {
        samplers[i++] = sampler;
    }
    char numbered[32];
    snprintf(numbered, sizeof numbered, "clip%u", builder->arrays->clips.count + 1);
    const char *name = nd_json_string(builder, json, "name", "");
    nd_model_channel *channels = nd_keep(builder, nd_json_count(channel), sizeof *channels);
    nd_model_clip clip = {nd_keep_string(builder, name[0] ? name : numbered), .channels = channels};
    for (; channel; channel = channel->next) {
        nd_model_channel *added = &channels[clip.channel_count];
        if (read_channel(gltf, channel, samplers, sampler_count, added)) {
            float end = added->times[added->key_count - 1];
            clip.duration = end > clip.duration ? end : clip.duration;
            clip.channel_count++;
        }
    }
    return clip;
}

void nd_gltf_add_clips(nd_gltf *gltf) {
    for (const cJSON *json = nd_json_first(gltf->builder, gltf->root, "animations"); json;
         json = json->next) {
        nd_model_clip clip = read_clip(gltf, json);
        (void)nd_append(gltf->builder, &gltf->builder->arrays->clips, clip);
    }
}
