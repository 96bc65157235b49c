// Poses, culls and sorts the primitives of a frame's models.
#include "model_draws.h"

#include <cglm/cglm.h>

typedef struct sphere {
    vec3 center;
    float radius;
} sphere;

// The instance whose nodes are being added.
typedef struct collector {
    nd_model_draws *out;
    nd_model_cache *cache;
    const nd_camera_matrices *camera;
    const nd_model_instance *instance;
    const nd_cached_model *cached;
    mat4 to_camera; // From the model to the camera's position.
    float alpha;
    bool is_seen, casts_shadow; // Whether the instance may appear in the picture, or in shadows.
    // The skin whose joints were last put in the table, or ND_MODEL_NONE, and their first texel.
    uint32_t skin, first_joint;
    nd_texel least[3], most[3]; // The range of each element over those joints' matrices.
} collector;

// A node's morph targets that have any weight, as a range of the table.
typedef struct morph_range {
    uint32_t first, count;
} morph_range;

static void load_node_matrix(const nd_model_instance *instance, uint32_t node, mat4 matrix) {
    memcpy(matrix,
           instance->node_matrices ? instance->node_matrices + 16 * (size_t)node
                                   : instance->model->nodes[node].rest.m,
           sizeof(mat4));
}

static void store_rows(mat4 matrix, nd_texel rows[3]) {
    mat4 transposed;
    glm_mat4_transpose_to(matrix, transposed);
    memcpy(rows, transposed, 3 * sizeof *rows);
}

static bool is_mirrored(nd_texel rows[3]) {
    vec3 across;
    glm_vec3_cross(rows[1].values, rows[2].values, across);
    return glm_vec3_dot(rows[0].values, across) < 0;
}

// Returns a sphere that holds `bounds` after an affine transform. Gershgorin's theorem bounds how
// much the matrix stretches. The bound is exact for a rotation with a uniform scale.
static sphere transform_sphere(nd_texel rows[3], sphere bounds) {
    float *x = rows[0].values, *y = rows[1].values, *z = rows[2].values;
    float xy = fabsf(glm_vec3_dot(x, y)), yz = fabsf(glm_vec3_dot(y, z)),
          zx = fabsf(glm_vec3_dot(z, x));
    float squared_stretch = glm_vec3_max((vec3){
        glm_vec3_norm2(x) + xy + zx, glm_vec3_norm2(y) + xy + yz, glm_vec3_norm2(z) + yz + zx});
    return (sphere){{glm_vec3_dot(x, bounds.center) + x[3], glm_vec3_dot(y, bounds.center) + y[3],
                     glm_vec3_dot(z, bounds.center) + z[3]},
                    bounds.radius * sqrtf(squared_stretch)};
}

// Returns a sphere that holds `bounds` after skinning, by interval arithmetic. A vertex's matrix is
// a weighted mean of the joints', so each of its elements is within their range. The sphere is
// generous, but costs the same for any number of joints.
static sphere skin_sphere(collector *from, sphere bounds) {
    vec4 reach = {0, 0, 0, 1}, range;
    glm_vec3_abs(bounds.center, reach);
    glm_vec3_adds(reach, bounds.radius, reach);
    nd_texel middle[3];
    vec3 spread;
    for (int i = 0; i < 3; i++) {
        glm_vec4_lerp(from->least[i].values, from->most[i].values, 0.5f, middle[i].values);
        glm_vec4_sub(from->most[i].values, from->least[i].values, range);
        spread[i] = glm_vec4_dot(range, reach) / 2;
    }
    bounds = transform_sphere(middle, bounds);
    bounds.radius += glm_vec3_norm(spread);
    return bounds;
}

// Puts a skin's joint matrices in the table, unless the instance's last skin was the same.
static bool add_joints(collector *from, uint32_t skin_index) {
    const nd_model_skin *skin = &from->instance->model->skins[skin_index];
    nd_model_draws *out = from->out;
    if (from->skin == skin_index) {
        return true;
    }
    if (!nd_reserve_more(&out->table, 3 * (size_t)skin->joint_count)) {
        return false;
    }
    from->skin = skin_index;
    from->first_joint = out->table.count;
    for (int row = 0; row < 3; row++) {
        glm_vec4_broadcast(FLT_MAX, from->least[row].values);
        glm_vec4_broadcast(-FLT_MAX, from->most[row].values);
    }
    for (uint32_t i = 0; i < skin->joint_count; i++) {
        mat4 joint, inverse_bind;
        load_node_matrix(from->instance, skin->joints[i], joint);
        memcpy(inverse_bind, skin->inverse_binds[i].m, sizeof inverse_bind);
        glm_mul(joint, inverse_bind, joint);
        nd_texel *rows = out->table.items + out->table.count;
        store_rows(joint, rows);
        out->table.count += 3;
        for (int row = 0; row < 3; row++) {
            glm_vec4_minv(from->least[row].values, rows[row].values, from->least[row].values);
            glm_vec4_maxv(from->most[row].values, rows[row].values, from->most[row].values);
        }
    }
    return true;
}

static bool add_morphs(collector *from, const nd_model_node *node, morph_range *morphs) {
    const nd_model_instance *instance = from->instance;
    const float *weights =
        instance->morph_weights ? instance->morph_weights : instance->model->weights;
    nd_model_draws *out = from->out;
    if (!nd_reserve_more(&out->table, node->weight_count)) {
        return false;
    }
    morphs->first = out->table.count;
    for (uint32_t i = 0; i < node->weight_count; i++) {
        float weight = weights[node->first_weight + i];
        if (weight != 0) {
            nd_push(&out->table, ((nd_texel){{(float)i, weight}}));
        }
    }
    morphs->count = out->table.count - morphs->first;
    return true;
}

static sphere morph_sphere(const nd_model_draws *out, const nd_cached_primitive *cached,
                           morph_range morphs) {
    sphere bounds = {{cached->center[0], cached->center[1], cached->center[2]}, cached->radius};
    for (uint32_t i = 0; i < morphs.count; i++) {
        const float *morph = out->table.items[morphs.first + i].values;
        bounds.radius += fabsf(morph[1]) * cached->morph_reach[(uint32_t)morph[0]];
    }
    return bounds;
}

static bool upload_texture(collector *from, nd_model_texture texture) {
    return texture.image == ND_MODEL_NONE ||
           nd_upload_image(from->cache, &from->cached->textures[texture.image],
                           &from->instance->model->images[texture.image]);
}

static bool add_entry(nd_draw_list *list, nd_draw_entry entry) {
    if (!nd_reserve_more(&list->entries, 1)) {
        return false;
    }
    nd_push(&list->entries, entry);
    return true;
}

// A translucent instance is one group, and so is each blended primitive of an opaque instance.
static bool add_translucent(collector *from, nd_draw_entry entry, float distance,
                            uint32_t groups_before) {
    nd_model_draws *out = from->out;
    bool one_surface = from->alpha < 1;
    if (!one_surface || out->groups.count == groups_before) {
        if (!nd_reserve_more(&out->groups, 1)) {
            return false;
        }
        nd_push(&out->groups,
                ((nd_translucent_group){out->translucent.entries.count, 0, 0, one_surface}));
    }
    nd_translucent_group *group = &out->groups.items[out->groups.count - 1];
    group->count++;
    group->distance += (distance - group->distance) / (float)group->count; // The running mean.
    return add_entry(&out->translucent, entry);
}

// Lists a draw for each pass that can see `bounds`, after uploading what it needs.
static bool list_draw(collector *from, const nd_model_draw *draw, sphere bounds,
                      uint32_t target_count, uint32_t groups_before) {
    const nd_model *model = from->instance->model;
    const nd_model_material *material = draw->material;
    bool blended = material->alpha_mode == ND_ALPHA_BLEND;
    float most_alpha = from->alpha * (blended ? material->color[3] : 1);
    bool seen = from->is_seen && most_alpha > 0 &&
                nd_sphere_in_frustum(&from->camera->view, bounds.center, bounds.radius);
    bool casts = from->casts_shadow && most_alpha >= ND_SHADOW_ALPHA &&
                 nd_sphere_in_frustum(&from->camera->sun, bounds.center, bounds.radius);
    if (!seen && !casts) {
        return true;
    }
    nd_model_draws *out = from->out;
    uint32_t primitive = (uint32_t)(draw->primitive - model->primitives);
    if (!nd_upload_primitive(&from->cached->primitives[primitive], draw->primitive, target_count) ||
        !upload_texture(from, material->texture) ||
        !upload_texture(from, material->emission_texture) || !nd_reserve_more(&out->draws, 1)) {
        return false;
    }
    nd_draw_entry entry = {model->id << 32 | (uint64_t)primitive << 1 | draw->mirrored,
                           out->draws.count};
    nd_push(&out->draws, *draw);
    bool opaque = seen && from->alpha == 1 && most_alpha >= ND_SOLID_ALPHA;
    bool translucent = seen && (from->alpha < 1 || blended);
    return (!casts || add_entry(&out->shadow, entry)) &&
           (!opaque || add_entry(&out->opaque, entry)) &&
           (!translucent ||
            add_translucent(from, entry, glm_vec3_norm(bounds.center), groups_before));
}

// Fills in a draw's pose, and returns its bounds relative to the camera.
static sphere pose_draw(collector *from, uint32_t node_index, morph_range morphs,
                        nd_model_draw *draw) {
    const nd_model_instance *instance = from->instance;
    uint32_t skin = instance->model->nodes[node_index].skin;
    bool is_tinted = instance->tinted_material == 0 ||
                     instance->tinted_material == draw->primitive->material + 1;
    nd_rgba tint = is_tinted ? instance->tint : (nd_rgba){1, 1, 1, 1};
    nd_pose_record *record = &draw->record;
    record->tint = (nd_texel){{tint.red, tint.green, tint.blue, from->alpha}};
    record->links = (nd_texel){{-1, (float)morphs.first, (float)morphs.count}};
    sphere bounds = morph_sphere(from->out, draw->cached, morphs);
    if (skin != ND_MODEL_NONE && draw->primitive->joints) {
        nd_texel *joints = from->out->table.items + from->first_joint;
        bounds = skin_sphere(from, bounds);
        record->links.values[0] = (float)from->first_joint;
        store_rows(from->to_camera, record->rows);
        draw->mirrored = is_mirrored(record->rows) !=
                         is_mirrored(joints + 3 * (size_t)draw->primitive->joints[0]);
    } else {
        mat4 matrix;
        load_node_matrix(instance, node_index, matrix);
        glm_mul(from->to_camera, matrix, matrix);
        store_rows(matrix, record->rows);
        draw->mirrored = is_mirrored(record->rows);
    }
    return transform_sphere(record->rows, bounds);
}

static bool add_node(collector *from, uint32_t node_index, uint32_t groups_before) {
    const nd_model *model = from->instance->model;
    const nd_model_node *node = &model->nodes[node_index];
    const nd_model_mesh *mesh = &model->meshes[node->mesh];
    morph_range morphs;
    if (!add_morphs(from, node, &morphs) ||
        (node->skin != ND_MODEL_NONE && !add_joints(from, node->skin))) {
        return false;
    }
    for (uint32_t i = 0; i < mesh->primitive_count; i++) {
        const nd_model_primitive *primitive = &model->primitives[mesh->first_primitive + i];
        nd_cached_primitive *cached = &from->cached->primitives[mesh->first_primitive + i];
        nd_model_draw draw = {primitive, &model->materials[primitive->material], cached,
                              .textures = from->cached->textures};
        if (!nd_measure_primitive(cached, primitive, mesh->target_count)) {
            return false;
        }
        sphere bounds = pose_draw(from, node_index, morphs, &draw);
        if (!list_draw(from, &draw, bounds, mesh->target_count, groups_before)) {
            return false;
        }
    }
    return true;
}

static void compute_instance_matrix(const nd_model_instance *instance, nd_point camera,
                                    mat4 matrix) {
    nd_quat q = instance->pose.rotation;
    nd_point at = instance->pose.position;
    glm_quat_mat4((versor){q.x, q.y, q.z, q.w}, matrix);
    glm_scale(matrix, (vec3){instance->scale.x, instance->scale.y, instance->scale.z});
    glm_vec3_copy(
        (vec3){(float)(at.x - camera.x), (float)(at.y - camera.y), (float)(at.z - camera.z)},
        matrix[3]);
}

static bool add_instance(collector *from, const nd_frame *frame,
                         const nd_model_instance *instance) {
    const nd_model *model = instance->model;
    nd_model_draws *out = from->out;
    from->instance = instance;
    from->cached = nd_cache_model(from->cache, model);
    from->alpha = instance->tint.alpha;
    from->is_seen =
        frame->viewer.generation == 0 || frame->viewer.generation != instance->body.generation;
    from->casts_shadow = !instance->no_shadow;
    from->skin = ND_MODEL_NONE;
    compute_instance_matrix(instance, frame->camera.position, from->to_camera);

    uint32_t groups_before = out->groups.count, draws_before = out->draws.count,
             texels_before = out->table.count;
    uint32_t end =
        instance->node_count > 0 ? instance->first_node + instance->node_count : model->node_count;
    bool ok = from->cached != NULL;
    for (uint32_t i = instance->first_node; ok && i < end; i++) {
        ok = model->nodes[i].mesh == ND_MODEL_NONE || add_node(from, i, groups_before);
    }
    if (out->draws.count == draws_before) {
        out->table.count = texels_before; // The whole instance was culled.
    }
    return ok;
}

static int compare_entries(const void *first, const void *second) {
    const nd_draw_entry *a = first, *b = second;
    return a->key != b->key ? (a->key < b->key ? -1 : 1)
                            : (a->draw > b->draw) - (a->draw < b->draw);
}

static void sort_entries(nd_draw_list *list) {
    if (list->entries.count > 1) {
        qsort(list->entries.items, list->entries.count, sizeof(nd_draw_entry), compare_entries);
    }
}

static bool add_records(nd_model_draws *out, nd_draw_list *list) {
    if (!nd_reserve_more(&out->table, (size_t)list->entries.count * ND_RECORD_TEXELS)) {
        return false;
    }
    list->first_record = out->table.count;
    for (uint32_t i = 0; i < list->entries.count; i++) {
        memcpy(out->table.items + out->table.count,
               &out->draws.items[list->entries.items[i].draw].record, sizeof(nd_pose_record));
        out->table.count += ND_RECORD_TEXELS;
    }
    return true;
}

bool nd_collect_models(nd_model_draws *out, nd_model_cache *cache, const nd_frame *frame,
                       const nd_camera_matrices *camera) {
    out->draws.count = out->groups.count = out->table.count = 0;
    out->shadow.entries.count = out->opaque.entries.count = out->translucent.entries.count = 0;
    collector from = {out, cache, .camera = camera};
    for (uint32_t i = 0; i < frame->model_count; i++) {
        if (!add_instance(&from, frame, &frame->models[i])) {
            return false;
        }
    }
    sort_entries(&out->shadow);
    sort_entries(&out->opaque);
    return add_records(out, &out->shadow) && add_records(out, &out->opaque) &&
           add_records(out, &out->translucent) && nd_reserve_more(&out->table, ND_TABLE_WIDTH);
}

void nd_model_draws_free(nd_model_draws *draws) {
    nd_free(&draws->draws);
    nd_free(&draws->shadow.entries);
    nd_free(&draws->opaque.entries);
    nd_free(&draws->translucent.entries);
    nd_free(&draws->groups);
    nd_free(&draws->table);
}
