// Imports a file as geometry to collide with: each node's triangles, as they lie at rest.
#include "errors.h"
#include "maths.h"
#include "model_import.h"
#include "model_transform.h"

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
    if (linear <= 0 || linear >= 1) {
        return linear > 0;
    }
    return linear < 0.0031308f ? 12.92f * linear : fminf(1.055f * gamma_encode(linear) - 0.055f, 1);
}

// Returns one of a transform's axes as a unit vector, or zero if the axis is degenerate.
static nd_vec3 unit_axis(const nd_affine *t, int column) {
    double x = t->rows[0][column], y = t->rows[1][column], z = t->rows[2][column],
           length = sqrt(x * x + y * y + z * z);
    return length > 0 && isfinite(length)
               ? (nd_vec3){(float)(x / length), (float)(y / length), (float)(z / length)}
               : (nd_vec3){0, 0, 0};
}

// Fills in the triangles and the colour of a node that has a mesh. Fails only for lack of memory.
static bool add_triangles(const nd_model *model, const nd_affine *transforms, uint32_t index,
                          nd_asset_node *node) {
    const nd_model_node *source = &model->nodes[index];
    const nd_model_mesh *mesh = &model->meshes[source->mesh];
    for (uint32_t k = 0; k < mesh->primitive_count; k++) {
        node->triangle_count += model->primitives[mesh->first_primitive + k].triangle_count;
    }
    nd_vec3 *corner = node->corners = nd_allocate(3 * sizeof *corner * node->triangle_count);
    bool flipped = source->skin == ND_MODEL_NONE && nd_is_reflection(&transforms[index]);
    for (uint32_t k = 0; corner && k < mesh->primitive_count; k++) {
        const nd_model_primitive *primitive = &model->primitives[mesh->first_primitive + k];
        for (uint32_t i = 0; i < 3 * primitive->triangle_count; i++) {
            uint32_t vertex = primitive->indices[flipped ? i - i % 3 + (3 - i % 3) % 3 : i];
            *corner++ = nd_to_vec3(nd_rest_vertex(model, transforms, index, primitive, vertex));
        }
        const nd_model_material *material = &model->materials[primitive->material];
        if (k == 0 && !material->is_default) {
            const float *color = material->color;
            node->color = (nd_color){
                .red = to_srgb(color[0]), .green = to_srgb(color[1]), .blue = to_srgb(color[2])};
            node->has_color = true;
        }
    }
    return corner;
}

bool nd_import_asset(const char *path, nd_file_bytes file, nd_file_reader *read, void *context,
                     nd_asset *asset, nd_error *error) {
    nd_model *model = nd_build_model(
        &(nd_model_builder){path, file, read, context, .geometry_only = true, .error = error});
    if (!model) {
        return false;
    }
    nd_asset result = {model, nd_allocate(model->node_count * sizeof *result.nodes)};
    nd_affine *transforms = nd_allocate(model->node_count * sizeof *transforms);
    bool ok = result.nodes && transforms;
    if (ok) {
        nd_rest_transforms(model, transforms);
    }
    for (uint32_t i = 0; ok && i < model->node_count; i++) {
        const nd_affine *t = &transforms[i];
        result.nodes[i] = (nd_asset_node){.position = {t->rows[0][3], t->rows[1][3], t->rows[2][3]},
                                          .up = unit_axis(t, 1),
                                          .back = unit_axis(t, 2)};
        ok = model->nodes[i].mesh == ND_MODEL_NONE ||
             add_triangles(model, transforms, i, &result.nodes[i]);
    }
    nd_deallocate(transforms);
    if (ok) {
        *asset = result;
    } else {
        nd_asset_free(&result);
    }
    return ok || nd_out_of_memory(error);
}

void nd_asset_free(nd_asset *asset) {
    for (uint32_t i = 0; asset->nodes && i < asset->model->node_count; i++) {
        nd_deallocate(asset->nodes[i].corners);
    }
    nd_deallocate(asset->nodes);
    nd_model_release(asset->model);
    *asset = (nd_asset){0};
}
