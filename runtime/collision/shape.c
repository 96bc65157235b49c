// A shape's reference counting, and the derived properties and accessors that all kinds share.
#include "errors.h"
#include "hash.h"
#include "shape_data.h"

nd_shape *nd_shape_allocate(nd_shape_kind kind, size_t extra, nd_error *error) {
    nd_shape *shape = nd_allocate(sizeof *shape + extra);
    if (!shape) {
        nd_out_of_memory(error);
        return NULL;
    }
    shape->kind = kind;
    atomic_init(&shape->references, 1);
    return shape;
}

nd_shape *nd_shape_retain(nd_shape *shape) {
    if (shape) {
        atomic_fetch_add_explicit(&shape->references, 1, memory_order_relaxed);
    }
    return shape;
}

void nd_shape_release(nd_shape *shape) {
    if (!shape || atomic_fetch_sub(&shape->references, 1) > 1) {
        return;
    }
    if (nd_shape_describe(shape).first_form == shape) {
        nd_surface_map_free(&shape->surfaces);
    }
    nd_deallocate(shape->given_indices);
    if (shape->kind == ND_SHAPE_MESH) {
        nd_free(&shape->mesh.vertices);
        nd_free(&shape->mesh.triangles);
        nd_free(&shape->mesh.vertex_triangle_starts);
        nd_free(&shape->mesh.vertex_triangles);
        nd_free(&shape->mesh.adjacency);
        nd_free(&shape->mesh.open_triangles);
        nd_free(&shape->mesh.packs);
        nd_tree_free(&shape->mesh.tree);
    } else if (shape->kind == ND_SHAPE_HEIGHTFIELD) {
        nd_deallocate(shape->heightfield.first_form ? NULL : shape->heightfield.holes);
        nd_shape_release(shape->heightfield.first_form);
    } else if (shape->kind == ND_SHAPE_COMPOUND) {
        for (uint32_t i = 0; i < shape->compound.count; i++) {
            nd_shape_release(shape->compound.parts[i].shape);
        }
        nd_tree_free(&shape->compound.tree);
    }
    nd_deallocate(shape);
}

void nd_shape_finish_convex(nd_shape *shape) {
    const nd_convex *convex = &shape->convex;
    shape->digest = nd_hash_number(nd_hash_word(ND_HASH_SEED, shape->kind), convex->radius);
    nd_bounds core = ND_EMPTY_BOUNDS;
    for (int i = 0; i < convex->vertex_count; i++) {
        nd_vec3 vertex = convex->vertices[i];
        core = nd_bounds_include(core, vertex);
        shape->rotation_radius =
            nd_max(shape->rotation_radius, nd_length(nd_sub(vertex, shape->center)));
        shape->digest = nd_hash_vector(shape->digest, vertex);
    }
    shape->bounds = nd_bounds_grow(core, convex->radius);
    shape->inner_radius = convex->face_count > 0 ? FLT_MAX : convex->radius;
    for (int i = 0; i < convex->face_count; i++) {
        shape->inner_radius =
            nd_min(shape->inner_radius, -nd_plane_distance(convex->planes[i], shape->center));
    }
    if (convex->cylinder_radius > 0) {
        shape->digest = nd_hash_number(shape->digest, convex->cylinder_radius);
        shape->bounds.high.x = shape->bounds.high.z = convex->cylinder_radius;
        shape->bounds.low = nd_negate(shape->bounds.high);
        shape->inner_radius = nd_min_component(shape->bounds.high);
        shape->rotation_radius =
            nd_length((nd_vec3){convex->cylinder_radius, shape->bounds.high.y, 0});
    }
    shape->outer_radius = shape->rotation_radius + convex->radius;
    shape->inertia = nd_make_inertia(shape->inertia.tensor);
}

void nd_shape_finish_triangles(nd_shape *shape) {
    shape->outer_radius = shape->rotation_radius =
        nd_length(nd_vec3_max(nd_abs(shape->bounds.low), nd_abs(shape->bounds.high)));
}

nd_bounds nd_shape_bounds(const nd_shape *shape, nd_quat rotation) {
    if (shape->kind == ND_SHAPE_SPHERE) {
        return shape->bounds;
    }
    nd_mat3 m = nd_matrix(rotation);
    if (shape->kind == ND_SHAPE_CAPSULE) {
        nd_vec3 tip = nd_abs(nd_scale(m.y, shape->rotation_radius));
        return nd_bounds_grow((nd_bounds){nd_negate(tip), tip}, shape->convex.radius);
    }
    nd_vec3 middle = nd_apply(&m, nd_scale(nd_add(shape->bounds.low, shape->bounds.high), 0.5f));
    nd_mat3 absolute = {nd_abs(m.x), nd_abs(m.y), nd_abs(m.z)};
    nd_vec3 half = nd_apply(&absolute, nd_scale(nd_bounds_size(shape->bounds), 0.5f));
    return (nd_bounds){nd_sub(middle, half), nd_add(middle, half)};
}

bool nd_check_points(const char *name, const nd_vec3 *points, uint32_t count, nd_error *error) {
    for (uint32_t i = 0; i < count; i++) {
        if (!nd_is_within(points[i], ND_MAX_SIZE)) {
            return nd_fail(error, ND_ERROR_ARGUMENT,
                           "each %s must be within %g m of the origin, got (%g, %g, %g)", name,
                           ND_MAX_SIZE, points[i].x, points[i].y, points[i].z);
        }
    }
    return true;
}

nd_shape_info nd_shape_describe(const nd_shape *shape) {
    const nd_shape *first =
        shape->kind == ND_SHAPE_HEIGHTFIELD ? shape->heightfield.first_form : NULL;
    return (nd_shape_info){shape->kind,   shape->bounds.low, shape->bounds.high,   shape->volume,
                           shape->digest, shape->center,     first ? first : shape};
}

uint32_t nd_shape_surfaces(const nd_shape *shape, nd_surface *const **surfaces) {
    *surfaces = shape->surfaces.palette.items;
    return shape->surfaces.palette.count;
}

uint32_t nd_shape_parts(const nd_shape *shape, const nd_part **parts) {
    bool compound = shape->kind == ND_SHAPE_COMPOUND;
    *parts = compound ? shape->compound.parts : NULL;
    return compound ? shape->compound.count : 0;
}
