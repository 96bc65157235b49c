// Compounds: convex parts under one tree, weighed together.
#include "digest.h"
#include "failure.h"
#include "shape_data.h"

// How many convex parts there are once nested compounds are opened, or 0 if a part is at fault.
static size_t count_parts(const nd_part *parts, uint32_t count, nd_error *error) {
    size_t total = 0;
    for (uint32_t i = 0; i < count; i++) {
        float squared = nd_quat_dot(parts[i].rotation, parts[i].rotation);
        if (!parts[i].shape || nd_is_surface(parts[i].shape) ||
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

// Each part's inertia is moved to the common centre by the parallel axis theorem.
static void weigh(nd_shape *shape) {
    const nd_part *end = shape->compound.parts + shape->compound.count;
    for (const nd_part *part = shape->compound.parts; part < end; part++) {
        shape->volume += part->shape->volume;
        shape->center =
            nd_lerp(shape->center, center_of(part), part->shape->volume / shape->volume);
    }
    shape->inner_radius = FLT_MAX;
    for (const nd_part *part = shape->compound.parts; part < end; part++) {
        nd_vec3 d = nd_sub(center_of(part), shape->center);
        nd_sym3 own = nd_sym_rotate(&part->shape->inertia, part->rotation), *sum = &shape->inertia;
        float share = part->shape->volume / shape->volume;
        sum->xx += share * (own.xx + d.y * d.y + d.z * d.z);
        sum->yy += share * (own.yy + d.x * d.x + d.z * d.z);
        sum->zz += share * (own.zz + d.x * d.x + d.y * d.y);
        sum->xy += share * (own.xy - d.x * d.y);
        sum->xz += share * (own.xz - d.x * d.z);
        sum->yz += share * (own.yz - d.y * d.z);
        shape->inner_radius = nd_min(shape->inner_radius, part->shape->inner_radius);
        shape->turning_radius =
            nd_max(shape->turning_radius, nd_length(d) + part->shape->turning_radius);
        shape->outer_radius = nd_max(shape->outer_radius, nd_length(d) + part->shape->outer_radius);
    }
    nd_shape_finish_inertia(shape);
}

static void build_tree(nd_shape *shape) {
    shape->bounds = ND_EMPTY_BOUNDS;
    shape->digest = nd_digest_word(ND_DIGEST_START, shape->kind);
    for (uint32_t i = 0; i < shape->compound.count; i++) {
        const nd_part *part = &shape->compound.parts[i];
        nd_bounds bounds =
            nd_bounds_shift(nd_shape_bounds(part->shape, part->rotation), part->position);
        nd_tree_stage(&shape->compound.tree, i, bounds);
        shape->bounds = nd_bounds_union(shape->bounds, bounds);
        nd_quat q = part->rotation;
        shape->digest =
            nd_digest_vector(nd_digest_word(shape->digest, part->shape->digest), part->position);
        shape->digest =
            nd_digest_number(nd_digest_vector(shape->digest, (nd_vec3){q.x, q.y, q.z}), q.w);
    }
    nd_tree_finish(&shape->compound.tree);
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
    for (uint32_t i = 0; ok && i < total; i++) { // Nesting adds places up.
        ok = nd_check_points("part", &shape->compound.parts[i].position, 1, error);
    }
    if (!ok) {
        nd_shape_release(shape);
        return NULL;
    }
    build_tree(shape);
    weigh(shape);
    return shape;
}
