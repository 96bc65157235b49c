// Node transforms, skinning and morphing at rest, as the glTF 2.0 specification defines them.
#include "model_transform.h"

#include "maths.h"

// A quaternion whose squared length is this near 1 goes into a matrix as it was written. Files give
// a few digits, and normalising those would change the last bits of geometry that recordings hold.
#define UNIT_TOLERANCE 1e-3f

void nd_compose_local(nd_model_node *node) {
    float squared = nd_quat_dot(node->rotation, node->rotation);
    nd_quat unit = squared > FLT_MIN ? nd_quat_normalize(node->rotation) : ND_IDENTITY;
    nd_mat3 turn = nd_matrix(fabsf(squared - 1) <= UNIT_TOLERANCE ? node->rotation : unit);
    nd_vec3 x = nd_scale(turn.x, node->scale.x), y = nd_scale(turn.y, node->scale.y),
            z = nd_scale(turn.z, node->scale.z), at = node->translation;
    node->rotation = unit;
    node->local = (nd_model_matrix){
        {x.x, x.y, x.z, 0, y.x, y.y, y.z, 0, z.x, z.y, z.z, 0, at.x, at.y, at.z, 1}};
}

// Shepperd's method. Each row of the table is the quaternion times four times one of its own
// components, and the row of the largest component is the most precise.
static nd_quat rotation_of_axes(nd_vec3 x, nd_vec3 y, nd_vec3 z) {
    const float rows[4][4] = {{1 + x.x - y.y - z.z, x.y + y.x, x.z + z.x, y.z - z.y},
                              {x.y + y.x, 1 - x.x + y.y - z.z, y.z + z.y, z.x - x.z},
                              {x.z + z.x, y.z + z.y, 1 - x.x - y.y + z.z, x.y - y.x},
                              {y.z - z.y, z.x - x.z, x.y - y.x, 1 + x.x + y.y + z.z}};
    int best = 3;
    for (int i = 0; i < 3; i++) {
        best = rows[i][i] > rows[best][best] ? i : best;
    }
    return nd_quat_normalize((nd_quat){rows[best][0], rows[best][1], rows[best][2], rows[best][3]});
}

void nd_decompose_local(nd_model_node *node) {
    const float *m = node->local.m;
    nd_vec3 x = {m[0], m[1], m[2]}, y = {m[4], m[5], m[6]}, z = {m[8], m[9], m[10]};
    float mirror = nd_dot(nd_cross(x, y), z) < 0 ? -1 : 1;
    node->translation = (nd_vec3){m[12], m[13], m[14]};
    node->scale = (nd_vec3){mirror * nd_length(x), nd_length(y), nd_length(z)};
    node->rotation = rotation_of_axes(nd_normalize_or(nd_scale(x, mirror), (nd_vec3){1, 0, 0}),
                                      nd_normalize_or(y, (nd_vec3){0, 1, 0}),
                                      nd_normalize_or(z, (nd_vec3){0, 0, 1}));
}

static nd_affine multiply(const nd_affine *left, const nd_model_matrix *right) {
    nd_affine product = {0};
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 4; column++) {
            for (int k = 0; k < 3; k++) {
                product.rows[row][column] += left->rows[row][k] * right->m[4 * column + k];
            }
        }
        product.rows[row][3] += left->rows[row][3];
    }
    return product;
}

void nd_rest_transforms(const nd_model *model, nd_affine *transforms) {
    const nd_affine identity = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};
    for (uint32_t i = 0; i < model->node_count; i++) {
        uint32_t parent = model->nodes[i].parent;
        transforms[i] = multiply(parent == ND_MODEL_NONE ? &identity : &transforms[parent],
                                 &model->nodes[i].local);
    }
}

bool nd_is_reflection(const nd_affine *transform) {
    const double(*rows)[4] = transform->rows;
    double determinant = 0;
    for (int i = 0; i < 3; i++) {
        int j = (i + 1) % 3, k = (i + 2) % 3;
        determinant += rows[0][i] * (rows[1][j] * rows[2][k] - rows[1][k] * rows[2][j]);
    }
    return determinant < 0;
}

// Applies the rotation and scale of `transform`, without its translation.
static nd_point apply_linear(const nd_affine *transform, nd_point v) {
    const double(*rows)[4] = transform->rows;
    return (nd_point){rows[0][0] * v.x + rows[0][1] * v.y + rows[0][2] * v.z,
                      rows[1][0] * v.x + rows[1][1] * v.y + rows[1][2] * v.z,
                      rows[2][0] * v.x + rows[2][1] * v.y + rows[2][2] * v.z};
}

static nd_point apply_matrix(const nd_model_matrix *matrix, nd_point v) {
    const float *m = matrix->m;
    return (nd_point){m[0] * v.x + m[4] * v.y + m[8] * v.z + m[12],
                      m[1] * v.x + m[5] * v.y + m[9] * v.z + m[13],
                      m[2] * v.x + m[6] * v.y + m[10] * v.z + m[14]};
}

nd_point nd_rest_vertex(const nd_model *model, const nd_affine *transforms, uint32_t node,
                        const nd_model_primitive *primitive, uint32_t vertex) {
    const nd_model_node *owner = &model->nodes[node];
    nd_vec3 stored = primitive->positions[vertex];
    nd_point morphed = {stored.x, stored.y, stored.z};
    for (uint32_t i = 0; i < owner->weight_count; i++) {
        float weight = model->weights[owner->first_weight + i];
        if (weight != 0 && primitive->targets[i].positions) {
            morphed = nd_offset(morphed, nd_scale(primitive->targets[i].positions[vertex], weight));
        }
    }
    if (owner->skin == ND_MODEL_NONE) {
        return apply_linear(&transforms[node], morphed);
    }
    const nd_model_skin *skin = &model->skins[owner->skin];
    const double(*origin)[4] = transforms[node].rows;
    nd_point sum = {0, 0, 0};
    for (size_t k = 4 * (size_t)vertex; k < 4 * (size_t)vertex + 4; k++) {
        uint32_t joint = primitive->joints[k];
        double weight = primitive->weights[k];
        if (weight > 0) {
            const nd_affine *bone = &transforms[skin->joints[joint]];
            nd_point moved = apply_linear(bone, apply_matrix(&skin->inverse_binds[joint], morphed));
            sum.x += weight * (moved.x + (bone->rows[0][3] - origin[0][3]));
            sum.y += weight * (moved.y + (bone->rows[1][3] - origin[1][3]));
            sum.z += weight * (moved.z + (bone->rows[2][3] - origin[2][3]));
        }
    }
    return sum;
}
