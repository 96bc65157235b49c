// Casts rays against each kind of shape, in the shape's local space.
#include "shape_ray.h"

#include "tree_search.h"
#include "triangle_shape.h"

typedef struct local_ray {
    nd_vec3 origin, direction;
    float distance;    // The maximum distance, shortened by each hit.
    nd_vec3 normal;    // The normal of the nearest hit so far.
    uint32_t subshape; // The triangle or the part of that hit.
} local_ray;

// The distance at which a ray from outside enters a sphere at the origin, or a negative number for
// a miss. With y set to zero, this serves for the side of a cylinder too. Working from the ray's
// nearest point keeps the precision when the radius is small compared with the distance.
static float sphere_entry(nd_vec3 origin, nd_vec3 direction, float radius) {
    float length_squared = nd_length_squared(direction);
    if (length_squared < 1e-12f) {
        return -1;
    }
    float nearest = -nd_dot(origin, direction) / length_squared;
    float half_chord_squared =
        radius * radius - nd_length_squared(nd_add_scaled(origin, direction, nearest));
    return half_chord_squared < 0 || nearest < 0
               ? -1
               : nd_max(nearest - sqrtf(half_chord_squared / length_squared), 0);
}

// The vector from the nearest point of a capsule's segment to `point`.
static nd_vec3 from_core(nd_vec3 point, float half_length) {
    return (nd_vec3){point.x, point.y - nd_clamp(point.y, -half_length, half_length), point.z};
}

// Casts at a capsule or a sphere. Like each cast_at function, returns whether it shortened the ray.
static bool cast_at_capsule(const nd_convex *convex, local_ray *ray) {
    float radius = convex->radius, half_length = -convex->vertices[0].y;
    nd_vec3 origin = ray->origin, direction = ray->direction;
    if (nd_length_squared(from_core(origin, half_length)) < radius * radius) {
        return false;
    }
    float entry = FLT_MAX;
    for (int i = 0; i < convex->vertex_count; i++) {
        float cap = sphere_entry(nd_sub(origin, convex->vertices[i]), direction, radius);
        entry = cap >= 0 ? nd_min(entry, cap) : entry;
    }
    if (half_length > 0) {
        float side = sphere_entry((nd_vec3){origin.x, 0, origin.z},
                                  (nd_vec3){direction.x, 0, direction.z}, radius);
        entry = side >= 0 && fabsf(origin.y + side * direction.y) <= half_length
                    ? nd_min(entry, side)
                    : entry;
    }
    if (entry > ray->distance) {
        return false;
    }
    ray->distance = entry;
    ray->normal = nd_normalize_or(from_core(nd_add_scaled(origin, direction, entry), half_length),
                                  nd_negate(direction));
    return true;
}

// The ray is inside the polyhedron between the last plane that it enters and the first that it
// leaves.
static bool cast_at_polyhedron(const nd_convex *convex, local_ray *ray) {
    float entry = -FLT_MAX, exit = ray->distance;
    int face = 0;
    for (int i = 0; i < convex->face_count; i++) {
        float height = nd_plane_distance(convex->planes[i], ray->origin);
        float approach = -nd_dot(convex->planes[i].normal, ray->direction);
        if (approach > 0) {
            face = height / approach > entry ? i : face;
            entry = nd_max(entry, height / approach);
        } else if (height > 0) {
            return false;
        } else if (approach < 0) {
            exit = nd_min(exit, height / approach);
        }
    }
    if (entry < 0 || entry > exit) {
        return false;
    }
    ray->distance = entry;
    ray->normal = convex->planes[face].normal;
    return true;
}

// The ray enters a cylinder either through the cap that it is moving toward, or through the side.
static bool cast_at_cylinder(const nd_convex *convex, local_ray *ray) {
    float half = convex->vertices[1].y;
    nd_vec3 origin = ray->origin, direction = ray->direction,
            normal = {0, origin.y > 0 ? 1 : -1, 0};
    float entry = direction.y * normal.y < 0 ? (normal.y * half - origin.y) / direction.y : -1;
    nd_vec3 at = nd_add_scaled(origin, direction, entry);
    if (entry < 0 ||
        !(at.x * at.x + at.z * at.z <= convex->cylinder_radius * convex->cylinder_radius)) {
        bool outside = origin.x * origin.x + origin.z * origin.z >=
                       convex->cylinder_radius * convex->cylinder_radius;
        entry = outside
                    ? sphere_entry((nd_vec3){origin.x, 0, origin.z},
                                   (nd_vec3){direction.x, 0, direction.z}, convex->cylinder_radius)
                    : -1;
        at = nd_add_scaled(origin, direction, entry);
        entry = fabsf(at.y) <= half ? entry : -1;
        normal = nd_normalize_or((nd_vec3){at.x, 0, at.z}, normal);
    }
    if (entry < 0 || entry > ray->distance) {
        return false;
    }
    ray->distance = entry;
    ray->normal = normal;
    return true;
}

// Casts at four triangles, projected onto the two `ray_axes`, which are perpendicular to the ray. A
// vertex is projected in the same way for every triangle that uses it, so a ray cannot slip between
// two triangles (Woop, Benthin and Wald, Watertight Ray/Triangle Intersection).
ND_INLINE bool cast_at_pack(const nd_triangle_pack *pack, const nd_vec3 ray_axes[2],
                            local_ray *ray) {
    nd_vec3x4 corners[3];
    nd_float4 x[3], y[3];
#pragma GCC unroll 3
    for (int k = 0; k < 3; k++) {
        corners[k] = nd_vec3x4_sub(pack->corners[k], nd_vec3x4_of(ray->origin));
        x[k] = nd_vec3x4_dot(corners[k], nd_vec3x4_of(ray_axes[0]));
        y[k] = nd_vec3x4_dot(corners[k], nd_vec3x4_of(ray_axes[1]));
    }
    // Rounding preserves the order of two products, so this test in floats rejects no hit that the
    // test in doubles would find.
    unsigned lanes = nd_mask4_bits((pack->indices >= 0) & (x[1] * y[2] >= y[1] * x[2]) &
                                   (x[2] * y[0] >= y[2] * x[0]) & (x[0] * y[1] >= y[0] * x[1]));
    bool hit = false;
    for (; lanes != 0; lanes &= lanes - 1) {
        int i = __builtin_ctz(lanes);
        // Unnormalised barycentric weights. All three are positive only within the triangle, as
        // seen from its front.
        double weights[3], sum = 0, depth = 0;
#pragma GCC unroll 3
        for (int k = 0; k < 3; k++) {
            int a = (k + 1) % 3, b = (k + 2) % 3;
            weights[k] = (double)x[a][i] * y[b][i] - (double)y[a][i] * x[b][i];
            sum += weights[k];
            depth += weights[k] * nd_dot(nd_vec3x4_lane(&corners[k], i), ray->direction);
        }
        if (weights[0] < 0 || weights[1] < 0 || weights[2] < 0 || sum == 0) {
            continue;
        }
        float distance = (float)(depth / sum);
        if (distance >= 0 && distance <= ray->distance) {
            ray->distance = distance;
            ray->normal = nd_vec3x4_lane(&pack->normal, i);
            ray->subshape = (uint32_t)pack->indices[i];
            hit = true;
        }
    }
    return hit;
}

static bool cast_at_triangles(const nd_shape *shape, local_ray *ray) {
    nd_vec3 ray_axes[2] = {nd_perpendicular(ray->direction)};
    ray_axes[1] = nd_cross(ray_axes[0], ray->direction);
    bool hit = false;
    if (shape->kind == ND_SHAPE_MESH) {
        nd_ray_search search;
        nd_ray_search_begin(&search, &shape->mesh.tree, ray->origin, ray->direction, 0);
        nd_ray_search_prefetch_leaves(&search, shape->mesh.packs.items, sizeof(nd_triangle_pack));
        for (uint32_t index; nd_ray_search_next(&search, ray->distance, &index);) {
            hit |= cast_at_pack(&shape->mesh.packs.items[index], ray_axes, ray);
        }
        return hit;
    }
    // A heightfield is searched in steps along the ray, each at most one cell wide. The padding
    // allows for rounding.
    float entry = 0, exit = ray->distance, padding = 1e-4f + 1e-6f * shape->outer_radius;
    nd_bounds_clip_ray(nd_bounds_grow(shape->bounds, padding), ray->origin, ray->direction, &entry,
                       &exit);
    float horizontal = nd_max(fabsf(ray->direction.x), fabsf(ray->direction.z));
    int steps = entry > exit ? 0 : 1 + (int)((exit - entry) * horizontal / shape->heightfield.cell);
    float step_length = (exit - entry) / (float)nd_max((float)steps, 1);
    for (int step = 0; step < steps && entry + step_length * (float)step <= ray->distance; step++) {
        nd_vec3 from =
            nd_add_scaled(ray->origin, ray->direction, entry + step_length * (float)step);
        nd_heightfield_search search;
        nd_heightfield_search_begin(
            &search, shape,
            nd_bounds_sweep(nd_bounds_grow((nd_bounds){from, from}, padding),
                            nd_scale(ray->direction, step_length)));
        for (nd_triangle_pack pack; nd_heightfield_search_next_pack(&search, shape, &pack);) {
            hit |= cast_at_pack(&pack, ray_axes, ray);
        }
    }
    return hit;
}

static bool cast_at_convex(const nd_convex *convex, local_ray *ray) {
    return convex->face_count > 0        ? cast_at_polyhedron(convex, ray)
           : convex->cylinder_radius > 0 ? cast_at_cylinder(convex, ray)
                                         : cast_at_capsule(convex, ray);
}

static bool cast_at_compound(const nd_compound *compound, local_ray *ray) {
    bool hit = false;
    nd_ray_search search;
    nd_ray_search_begin(&search, &compound->tree, ray->origin, ray->direction, 0);
    for (uint32_t index; nd_ray_search_next(&search, ray->distance, &index);) {
        const nd_part *part = &compound->parts[index];
        local_ray inner = {nd_unrotate(part->rotation, nd_sub(ray->origin, part->position)),
                           nd_unrotate(part->rotation, ray->direction), .distance = ray->distance};
        if (cast_at_convex(&part->shape->convex, &inner)) {
            ray->distance = inner.distance;
            ray->normal = nd_rotate(part->rotation, inner.normal);
            ray->subshape = index;
            hit = true;
        }
    }
    return hit;
}

bool nd_shape_raycast_subshape(const nd_shape *shape, const nd_pose *pose, nd_point origin,
                               nd_vec3 direction, double *distance, nd_vec3 *normal,
                               uint32_t *subshape) {
    // The tests work in floats, so a distant origin is first moved close to the shape, in doubles.
    double reach =
        2 * nd_max_component(nd_vec3_max(nd_abs(shape->bounds.low), nd_abs(shape->bounds.high)));
    double skip = nd_dot(nd_displacement(origin, pose->position), direction) * (1 - 1e-6) - reach;
    nd_point start = origin;
    if (skip >= 1) {
        skip = (double)(int64_t)skip;
        start = (nd_point){origin.x + skip * direction.x, origin.y + skip * direction.y,
                           origin.z + skip * direction.z};
    } else {
        skip = 0;
    }
    local_ray ray = {nd_displacement(pose->position, start), direction,
                     .distance = (float)(*distance - skip)};
    bool rotated = !nd_quat_is_identity(pose->rotation) && shape->kind != ND_SHAPE_SPHERE;
    nd_mat3 rotation;
    if (rotated) {
        rotation = nd_matrix(pose->rotation);
        ray.origin = nd_apply_transposed(&rotation, ray.origin);
        ray.direction = nd_apply_transposed(&rotation, direction);
    }
    bool hit = nd_is_triangle_shape(shape) ? cast_at_triangles(shape, &ray)
               : nd_is_convex(shape)       ? cast_at_convex(&shape->convex, &ray)
                                           : cast_at_compound(&shape->compound, &ray);
    if (hit) {
        *distance = skip + ray.distance;
        *normal = rotated ? nd_apply(&rotation, ray.normal) : ray.normal;
        *subshape = ray.subshape;
    }
    return hit;
}
