// Composes the transforms of a model's nodes, parents first, and moves nodes to their targets.
#include "node_matrices.h"

#include "slerp.h"

static nd_vec3 column(const nd_model_matrix *matrix, size_t index) {
    const float *m = matrix->m + 4 * index;
    return (nd_vec3){m[0], m[1], m[2]};
}

static nd_model_matrix from_columns(nd_vec3 x, nd_vec3 y, nd_vec3 z, nd_vec3 origin) {
    return (nd_model_matrix){
        {x.x, x.y, x.z, 0, y.x, y.y, y.z, 0, z.x, z.y, z.z, 0, origin.x, origin.y, origin.z, 1}};
}

static nd_model_matrix from_transform(nd_node_transform t) {
    nd_mat3 axes = nd_matrix(t.rotation);
    return from_columns(nd_scale(axes.x, t.scale.x), nd_scale(axes.y, t.scale.y),
                        nd_scale(axes.z, t.scale.z), t.translation);
}

// Returns the product of two affine transforms: `b` followed by `a`.
static inline nd_model_matrix multiply(const nd_model_matrix *a, const nd_model_matrix *b) {
    nd_model_matrix product;
    for (size_t c = 0; c < 16; c += 4) {
        for (size_t r = 0; r < 4; r++) {
            product.m[c + r] = a->m[r] * b->m[c] + a->m[4 + r] * b->m[c + 1] +
                               a->m[8 + r] * b->m[c + 2] + a->m[12 + r] * b->m[c + 3];
        }
    }
    return product;
}

static nd_model_matrix placement_matrix(const nd_placed_model *placed) {
    return from_transform((nd_node_transform){placed->rotation, placed->offset, placed->scale});
}

nd_model_matrix nd_rest_matrix(const nd_placed_model *placed, uint32_t node) {
    nd_model_matrix placement = placement_matrix(placed);
    return multiply(&placement, &placed->model->nodes[node].rest);
}

// Returns the rotation that takes X along a matrix's first axis, and Y into the plane of its first
// two. That ignores the matrix's scale, and any mirroring.
static nd_quat rotation_of(const nd_model_matrix *matrix) {
    nd_vec3 x = nd_normalize_or(column(matrix, 0), (nd_vec3){1, 0, 0});
    nd_vec3 z = nd_normalize_or(nd_cross(x, column(matrix, 1)), nd_perpendicular(x));
    nd_vec3 y = nd_cross(z, x);
    // Each row is the quaternion times one of its components. The longest is the most accurate.
    const nd_quat rows[] = {{1 + x.x - y.y - z.z, x.y + y.x, x.z + z.x, y.z - z.y},
                            {x.y + y.x, 1 - x.x + y.y - z.z, y.z + z.y, z.x - x.z},
                            {x.z + z.x, y.z + z.y, 1 - x.x - y.y + z.z, x.y - y.x},
                            {y.z - z.y, z.x - x.z, x.y - y.x, 1 + x.x + y.y + z.z}};
    nd_quat best = rows[0];
    for (int i = 1; i < 4; i++) {
        best = nd_quat_dot(rows[i], rows[i]) > nd_quat_dot(best, best) ? rows[i] : best;
    }
    return nd_quat_normalize(best);
}

nd_pose nd_node_pose(const nd_placed_model *placed, uint32_t node, const nd_model_matrix *matrix) {
    nd_model_matrix rest = nd_rest_matrix(placed, node);
    return (nd_pose){{matrix->m[12], matrix->m[13], matrix->m[14]},
                     nd_quat_multiply(rotation_of(matrix), nd_quat_inverse(rotation_of(&rest)))};
}

static void move_to_target(const nd_placed_model *placed, const nd_node_target *target,
                           nd_model_matrix *matrix) {
    nd_quat present = nd_node_pose(placed, target->node, matrix).rotation;
    nd_quat wanted =
        nd_quat_multiply(target->has_rotation ? target->rotation : present, target->turn);
    nd_quat change = nd_quat_normalize(
        nd_quat_multiply(nd_slerp(present, wanted, target->weight), nd_quat_inverse(present)));
    float scale = 1 + (target->scale - 1) * target->weight;
    nd_vec3 axes[3], origin = column(matrix, 3);
    for (size_t i = 0; i < 3; i++) {
        axes[i] = nd_scale(nd_rotate(change, column(matrix, i)), scale);
    }
    origin = target->has_position ? nd_lerp(origin, target->position, target->weight) : origin;
    *matrix = from_columns(axes[0], axes[1], axes[2], origin);
}

void nd_find_node_matrices(const nd_placed_model *placed, nd_local_pose pose,
                           const nd_node_target *targets, uint32_t target_count,
                           nd_model_matrix *matrices) {
    const nd_model *model = placed->model;
    nd_model_matrix placement = placement_matrix(placed);
    for (uint32_t i = 0, next = 0; i < model->node_count; i++) {
        uint32_t parent = model->nodes[i].parent;
        nd_model_matrix local = from_transform(pose.nodes[i]);
        matrices[i] = multiply(parent == ND_MODEL_NONE ? &placement : &matrices[parent], &local);
        if (next < target_count && targets[next].node == i) {
            move_to_target(placed, &targets[next++], &matrices[i]);
        }
    }
}
