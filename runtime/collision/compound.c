// Creates compounds: convex parts under one tree, with their combined mass properties.
#include "errors.h"
#include "hash.h"
#include "shape_data.h"

// Validates the parts, and counts the convex parts that remain once nested compounds are flattened.
// Returns 0 on an error.
static size_t count_parts(const nd_part *parts, uint32_t count, nd_error *error) {
    size_t total = 0;
    for (uint32_t i = 0; i < count; i++) {
        float squared = nd_quat_dot(parts[i].rotation, parts[i].rotation);
        if (!parts[i].shape || nd_is_triangle_shape(parts[i].shape) ||
            !(squared > 1e-20f && squared < 1e20f)) {
            return nd_fail(
                error, ND_ERROR_ARGUMENT,
                "each part needs a rotation and a solid shape: not a mesh or a heightfield");
        }
        if (!nd_check_points("part", &parts[i].position, 1, error)) {
            return 0;
        }
        total += nd_is_convex(parts[i].shape) ? 1 : parts[i].shape->compound.count;
    }
    if (total < 1 || total > ND_MAX_COMPOUND_PARTS) {
        return nd_fail(error, ND_ERROR_ARGUMENT, "a compound needs from 1 to %d parts, got %zu",
                       ND_MAX_COMPOUND_PARTS, total);
    }
    return total;
}

// Writes the convex parts to `next`, in the new compound's space, and retains their shapes.
static void flatten(nd_part *next, const nd_part *parts, uint32_t count) {
    for (const nd_part *outer = parts; outer < parts + count; outer++) {
        nd_quat rotation = nd_quat_normalize(outer->rotation);
        nd_part whole = {outer->shape, ND_ZERO, ND_IDENTITY};
        const nd_part *inner = nd_is_convex(outer->shape) ? &whole : outer->shape->compound.parts;
        for (uint32_t i = nd_is_convex(outer->shape) ? 1 : outer->shape->compound.count; i > 0;
             i--, inner++) {
            *next++ = (nd_part){nd_shape_retain(inner->shape),
                                nd_add(outer->position, nd_rotate(rotation, inner->position)),
                                nd_quat_normalize(nd_quat_multiply(rotation, inner->rotation))};
        }
    }
}

static nd_vec3 center_of(const nd_part *part) {
    return nd_add(part->position, nd_rotate(part->rotation, part->shape->center));
}

// Each part's inertia is moved to the common centre of mass by the parallel axis theorem.
static void compute_mass_properties(nd_shape *shape) {
    const nd_part *end = shape->compound.parts + shape->compound.count;
    for (const nd_part *part = shape->compound.parts; part < end; part++) {
        shape->volume += part->shape->volume;
        shape->center =
            nd_lerp(shape->center, center_of(part), part->shape->volume / shape->volume);
    }
    shape->inner_radius = FLT_MAX;
    for (const nd_part *part = shape->compound.parts; part < end; part++) {
        nd_vec3 offset = nd_sub(center_of(part), shape->center);
        nd_sym3 inertia = nd_sym_rotate(&part->shape->inertia, part->rotation),
                *sum = &shape->inertia;
        float mass_fraction = part->shape->volume / shape->volume;
        sum->xx += mass_fraction * (inertia.xx + offset.y * offset.y + offset.z * offset.z);
        sum->yy += mass_fraction * (inertia.yy + offset.x * offset.x + offset.z * offset.z);
        sum->zz += mass_fraction * (inertia.zz + offset.x * offset.x + offset.y * offset.y);
        sum->xy += mass_fraction * (inertia.xy - offset.x * offset.y);
        sum->xz += mass_fraction * (inertia.xz - offset.x * offset.z);
        sum->yz += mass_fraction * (inertia.yz - offset.y * offset.z);
        shape->inner_radius = nd_min(shape->inner_radius, part->shape->inner_radius);
        shape->rotation_radius =
            nd_max(shape->rotation_radius, nd_length(offset) + part->shape->rotation_radius);
        shape->outer_radius =
            nd_max(shape->outer_radius, nd_length(offset) + part->shape->outer_radius);
    }
    nd_shape_finish_inertia(shape);
}

// Builds the tree, and computes the shape's bounds and digest on the way.
static void build_tree(nd_shape *shape) {
    shape->bounds = ND_EMPTY_BOUNDS;
    shape->digest = nd_hash_word(ND_HASH_SEED, shape->kind);
    for (uint32_t i = 0; i < shape->compound.count; i++) {
        const nd_part *part = &shape->compound.parts[i];
        nd_bounds bounds =
            nd_bounds_shift(nd_shape_bounds(part->shape, part->rotation), part->position);
        nd_tree_stage_leaf(&shape->compound.tree, i, bounds);
        shape->bounds = nd_bounds_union(shape->bounds, bounds);
        nd_quat q = part->rotation;
        shape->digest =
            nd_hash_vector(nd_hash_word(shape->digest, part->shape->digest), part->position);
        shape->digest =
            nd_hash_number(nd_hash_vector(shape->digest, (nd_vec3){q.x, q.y, q.z}), q.w);
    }
    nd_tree_build_staged(&shape->compound.tree);
}

nd_shape *nd_compound_create(const nd_part *parts, uint32_t count, nd_error *error) {
    uint32_t total = (uint32_t)count_parts(parts, count, error);
    nd_shape *shape =
        total > 0 ? nd_shape_allocate(ND_SHAPE_COMPOUND, total * sizeof *parts, error) : NULL;
    if (!shape) {
        return NULL;
    }
    flatten((nd_part *)(shape + 1), parts, count);
    shape->compound = (nd_compound){(nd_part *)(shape + 1), total, ND_EMPTY_TREE};
    bool ok = nd_tree_reserve(&shape->compound.tree, total, total) || nd_out_of_memory(error);
    // Nested offsets add up, so the flattened positions are checked again.
    for (uint32_t i = 0; ok && i < total; i++) {
        ok = nd_check_points("part", &shape->compound.parts[i].position, 1, error);
    }
    if (!ok) {
        nd_shape_release(shape);
        return NULL;
    }
    build_tree(shape);
    compute_mass_properties(shape);
    return shape;
}
