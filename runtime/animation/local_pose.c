// Samples clips, as the glTF specification defines, and blends the resulting poses.
#include "local_pose.h"

#include "slerp.h"

#include <string.h>

size_t nd_local_pose_size(const nd_model *model) {
    return model->node_count * sizeof(nd_node_transform) + model->weight_count * sizeof(float);
}

nd_local_pose nd_local_pose_in(const nd_model *model, void *memory, int index) {
    void *start = (char *)memory + (size_t)index * nd_local_pose_size(model);
    nd_node_transform *nodes = start;
    return (nd_local_pose){nodes, (float *)(nodes + model->node_count)};
}

// Where a time falls among a channel's keys.
typedef struct key_interval {
    uint32_t key;   // The last key at or before the time, or the first key if there is none.
    float fraction; // How far the time is toward the next key. It is 0 outside the keys' range.
} key_interval;

static key_interval find_interval(const nd_model_channel *channel, float time) {
    const float *times = channel->times;
    uint32_t last = channel->key_count - 1;
    if (time >= times[last] || time < times[0]) {
        return (key_interval){time < times[0] ? 0 : last, 0};
    }
    uint32_t key = 0;
    for (uint32_t count = last; count > 1; count -= count / 2) {
        key += times[key + count / 2] <= time ? count / 2 : 0;
    }
    return (key_interval){key, nd_clamp((time - times[key]) / (times[key + 1] - times[key]), 0, 1)};
}

// Evaluates a cubic Hermite spline. Each key is an in-tangent, a value and an out-tangent.
static void sample_spline(const nd_model_channel *channel, key_interval at, float *out) {
    size_t width = channel->width;
    const float *from = channel->values + (3 * (size_t)at.key + 1) * width;
    if (at.fraction == 0) {
        memcpy(out, from, width * sizeof *out);
        return;
    }
    const float *out_tangent = from + width, *in_tangent = from + 2 * width, *to = from + 3 * width;
    float t = at.fraction, s = 1 - t, seconds = channel->times[at.key + 1] - channel->times[at.key];
    for (size_t i = 0; i < width; i++) {
        out[i] = from[i] + t * t * (3 - 2 * t) * (to[i] - from[i]) +
                 seconds * t * s * (s * out_tangent[i] - t * in_tangent[i]);
    }
}

// Writes the channel's value, which is `channel->width` floats.
static void sample_numbers(const nd_model_channel *channel, key_interval at, float *out) {
    if (channel->interpolation == ND_INTERPOLATION_CUBIC) {
        sample_spline(channel, at, out);
        return;
    }
    const float *from = channel->values + (size_t)at.key * channel->width;
    bool moves = at.fraction > 0 && channel->interpolation == ND_INTERPOLATION_LINEAR;
    const float *to = moves ? from + channel->width : from;
    for (uint32_t i = 0; i < channel->width; i++) {
        out[i] = from[i] + (to[i] - from[i]) * at.fraction;
    }
}

static nd_quat quat_from(const float *v) {
    return (nd_quat){v[0], v[1], v[2], v[3]};
}

static nd_quat sample_rotation(const nd_model_channel *channel, key_interval at) {
    nd_quat q;
    if (channel->interpolation == ND_INTERPOLATION_LINEAR && at.fraction > 0) {
        const float *from = channel->values + 4 * (size_t)at.key;
        q = nd_slerp(quat_from(from), quat_from(from + 4), at.fraction);
    } else {
        float numbers[4] = {0};
        sample_numbers(channel, at, numbers);
        q = quat_from(numbers);
    }
    // A spline can pass through zero, which is no rotation.
    float squared = nd_quat_dot(q, q);
    return squared >= FLT_MIN && squared <= FLT_MAX ? nd_quat_normalize(q) : ND_IDENTITY;
}

static nd_vec3 sample_vector(const nd_model_channel *channel, key_interval at) {
    float numbers[3] = {0};
    sample_numbers(channel, at, numbers);
    return (nd_vec3){numbers[0], numbers[1], numbers[2]};
}

void nd_sample_clip(const nd_model *model, uint32_t clip, float time, nd_local_pose pose) {
    for (uint32_t i = 0; i < model->node_count; i++) {
        const nd_model_node *node = &model->nodes[i];
        pose.nodes[i] = (nd_node_transform){node->rotation, node->translation, node->scale};
    }
    for (uint32_t i = 0; i < model->weight_count; i++) {
        pose.weights[i] = model->weights[i];
    }
    uint32_t count = clip == ND_MODEL_NONE ? 0 : model->clips[clip].channel_count;
    for (uint32_t i = 0; i < count; i++) {
        const nd_model_channel *channel = &model->clips[clip].channels[i];
        key_interval at = find_interval(channel, time);
        nd_node_transform *node = &pose.nodes[channel->node];
        switch (channel->path) {
        case ND_CHANNEL_TRANSLATION:
            node->translation = sample_vector(channel, at);
            break;
        case ND_CHANNEL_ROTATION:
            node->rotation = sample_rotation(channel, at);
            break;
        case ND_CHANNEL_SCALE:
            node->scale = sample_vector(channel, at);
            break;
        case ND_CHANNEL_WEIGHTS:
            sample_numbers(channel, at, pose.weights + model->nodes[channel->node].first_weight);
            break;
        }
    }
}

void nd_blend_poses(const nd_model *model, nd_local_pose pose, nd_local_pose other,
                    float fraction) {
    for (uint32_t i = 0; i < model->node_count; i++) {
        nd_node_transform *node = &pose.nodes[i];
        node->rotation = nd_slerp(node->rotation, other.nodes[i].rotation, fraction);
        node->translation = nd_lerp(node->translation, other.nodes[i].translation, fraction);
        node->scale = nd_lerp(node->scale, other.nodes[i].scale, fraction);
    }
    for (uint32_t i = 0; i < model->weight_count; i++) {
        pose.weights[i] += (other.weights[i] - pose.weights[i]) * fraction;
    }
}
