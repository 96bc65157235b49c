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

static nd_sym3 tensor_of(const nd_part *part) {
    return nd_sym_rotate(&part->shape->inertia.tensor, part->rotation);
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
    nd_sym3 tensor = {0};
    for (const nd_part *part = shape->compound.parts; part < end; part++) {
        nd_vec3 offset = nd_sub(center_of(part), shape->center);
        tensor =
            nd_add_inertia(tensor, tensor_of(part), offset, part->shape->volume / shape->volume);
        shape->inner_radius = nd_min(shape->inner_radius, part->shape->inner_radius);
        shape->rotation_radius =
            nd_max(shape->rotation_radius, nd_length(offset) + part->shape->rotation_radius);
        shape->outer_radius =
            nd_max(shape->outer_radius, nd_length(offset) + part->shape->outer_radius);
    }
    shape->inertia = nd_make_inertia(tensor);
}

// Validates the densities, which may be NULL, and sets `any` to whether any convex part gets one.
static bool check_densities(const nd_part *parts, const float *densities, uint32_t count, bool *any,
                            nd_error *error) {
    *any = false;
    for (uint32_t i = 0; i < count; i++) {
        float density = densities ? densities[i] : 0;
        if (!nd_check_range("a part's density", density, 0, ND_MAX_DENSITY, error)) {
            return false;
        }
        *any |=
            density > 0 || (!nd_is_convex(parts[i].shape) && parts[i].shape->compound.densities);
    }
    return true;
}

// Writes the convex parts' densities to `next`. One in a nested compound that has a density of its
// own keeps it.
static void flatten_densities(float *next, const nd_part *parts, const float *densities,
                              uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        const nd_compound *inner = nd_is_convex(parts[i].shape) ? NULL : &parts[i].shape->compound;
        for (uint32_t k = 0; k < (inner ? inner->count : 1); k++) {
            float own = inner && inner->densities ? inner->densities[k] : 0;
            *next++ = own > 0 || !densities ? own : densities[i];
        }
    }
}

// Sums the parts that have a density apart from those that do not, so that a body can combine the
// two for any density of its own.
static void apply_densities(nd_shape *shape, const float *densities) {
    nd_compound *compound = &shape->compound;
    compound->densities = densities;
    for (uint32_t i = 0; i < compound->count; i++) {
        const nd_part *part = &compound->parts[i];
        bool given = densities[i] > 0;
        nd_mass_distribution own = {(double)part->shape->volume * (given ? densities[i] : 1),
                                    center_of(part), tensor_of(part)},
                             *sum = given ? &compound->given_mass : &compound->other_volume;
        *sum = nd_combine_masses(*sum, own);
        shape->digest = nd_hash_number(shape->digest, densities[i]);
    }
}

// Notes which of the given parts each convex part came from, if flattening has changed their
// number.
static bool note_given_parts(nd_shape *shape, const nd_part *parts, uint32_t count) {
    if (shape->compound.count == count) {
        return true;
    }
    uint32_t *next = shape->given_indices = nd_allocate(shape->compound.count * sizeof *next);
    for (uint32_t i = 0; next && i < count; i++) {
        for (uint32_t k = nd_subshape_count(parts[i].shape); k > 0; k--) {
            *next++ = i;
        }
    }
    return next != NULL;
}

// Gives the convex parts their surfaces. One in a nested compound that has a surface keeps it.
static bool add_surfaces(nd_shape *shape, const nd_part *parts, nd_surface *const *surfaces,
                         uint32_t count, nd_error *error) {
    nd_surface **flat = (nd_surface **)nd_allocate(shape->compound.count * sizeof(nd_surface *));
    if (!flat) {
        return nd_out_of_memory(error);
    }
    bool any = false;
    for (uint32_t i = 0, next = 0; i < count; i++) {
        const nd_shape *part = parts[i].shape;
        for (uint32_t k = 0; k < nd_subshape_count(part); k++, next++) {
            nd_surface *own = nd_surface_of_entry(&part->surfaces, nd_surface_entry(part, k));
            flat[next] = own || !surfaces ? own : surfaces[i];
            any |= flat[next] != NULL;
        }
    }
    bool ok =
        !any || nd_surface_map_build(&shape->surfaces, flat, NULL, shape->compound.count, error);
    nd_deallocate((void *)flat);
    return ok;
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

nd_shape *nd_compound_create_with_surfaces(const nd_part *parts, const float *densities,
                                           nd_surface *const *surfaces, uint32_t count,
                                           nd_error *error) {
    uint32_t total = (uint32_t)count_parts(parts, count, error);
    bool has_densities;
    if (total == 0 || !check_densities(parts, densities, count, &has_densities, error)) {
        return NULL;
    }
    size_t part_size = sizeof *parts + (has_densities ? sizeof *densities : 0);
    nd_shape *shape = nd_shape_allocate(ND_SHAPE_COMPOUND, total * part_size, error);
    if (!shape) {
        return NULL;
    }
    nd_part *flat_parts = (nd_part *)(shape + 1);
    flatten(flat_parts, parts, count);
    shape->compound = (nd_compound){flat_parts, total, .tree = ND_EMPTY_TREE};
    bool ok = (nd_tree_reserve(&shape->compound.tree, total, total) &&
               note_given_parts(shape, parts, count)) ||
              nd_out_of_memory(error);
    ok = ok && add_surfaces(shape, parts, surfaces, count, error);
    // Nested offsets add up, so the flattened positions are checked again.
    for (uint32_t i = 0; ok && i < total; i++) {
        ok = nd_check_points("part", &shape->compound.parts[i].position, 1, error);
    }
    if (!ok) {
        nd_shape_release(shape);
        return NULL;
    }
    build_tree(shape);
    shape->digest = nd_surface_map_hash(&shape->surfaces, shape->digest);
    compute_mass_properties(shape);
    if (has_densities) {
        float *flat_densities = (float *)(flat_parts + total);
        flatten_densities(flat_densities, parts, densities, count);
        apply_densities(shape, flat_densities);
    }
    return shape;
}

nd_shape *nd_compound_create_with_densities(const nd_part *parts, const float *densities,
                                            uint32_t count, nd_error *error) {
    return nd_compound_create_with_surfaces(parts, densities, NULL, count, error);
}

nd_shape *nd_compound_create(const nd_part *parts, uint32_t count, nd_error *error) {
    return nd_compound_create_with_densities(parts, NULL, count, error);
}
