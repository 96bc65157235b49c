// Rays against spheres, capsules, polyhedra and meshes, each in the shape's own frame.
#include "shape_ray.h"

#include "tree_search.h"

typedef struct local_ray {
    nd_vec3 origin, direction;
    float distance; // Shortened by each hit.
    nd_vec3 normal;
} local_ray;

// Where a ray from outside enters a ball or circle about zero, or a negative number. It works from
// the ray's nearest point, which keeps its precision when the radius is small beside the distance.
static float entry_to_round(nd_vec3 origin, nd_vec3 direction, float radius) {
    float speed = nd_length_squared(direction);
    if (speed < 1e-12f) {
        return -1;
    }
    float nearest = -nd_dot(origin, direction) / speed;
    float inside = radius * radius - nd_length_squared(nd_add_scaled(origin, direction, nearest));
    return inside < 0 || nearest < 0 ? -1 : nd_max(nearest - sqrtf(inside / speed), 0);
}

// From the nearest point of a capsule's core to `point`.
static nd_vec3 from_core(nd_vec3 point, float half_length) {
    return (nd_vec3){point.x, point.y - nd_clamp(point.y, -half_length, half_length), point.z};
}

static bool cast_at_round(const nd_convex *convex, local_ray *ray) {
    float radius = convex->radius, half_length = -convex->vertices[0].y;
    nd_vec3 origin = ray->origin, direction = ray->direction;
    if (nd_length_squared(from_core(origin, half_length)) < radius * radius) {
        return false;
    }
    float entry = FLT_MAX;
    for (int i = 0; i < convex->vertex_count; i++) {
        float cap = entry_to_round(nd_sub(origin, convex->vertices[i]), direction, radius);
        entry = cap >= 0 ? nd_min(entry, cap) : entry;
    }
    if (half_length > 0) {
        float side = entry_to_round((nd_vec3){origin.x, 0, origin.z},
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

// The ray is inside between the last plane it enters and the first it leaves.
static bool cast_at_polyhedron(const nd_convex *convex, local_ray *ray) {
    float entry = -FLT_MAX, exit = ray->distance;
    int face = 0;
    for (int i = 0; i < convex->face_count; i++) {
        float height = nd_plane_distance(convex->planes[i], ray->origin);
        float descent = -nd_dot(convex->planes[i].normal, ray->direction);
        if (descent > 0) {
            face = height / descent > entry ? i : face;
            entry = nd_max(entry, height / descent);
        } else if (height > 0) {
            return false;
        } else if (descent < 0) {
            exit = nd_min(exit, height / descent);
        }
    }
    if (entry < 0 || entry > exit) {
        return false;
    }
    ray->distance = entry;
    ray->normal = convex->planes[face].normal;
    return true;
}

// Each vertex is projected along the ray in the same way whichever triangle asks, so a ray cannot
// slip between two triangles (Woop, Benthin and Wald, Watertight Ray/Triangle Intersection).
static bool cast_at_mesh(const nd_mesh *mesh, local_ray *ray) {
    nd_vec3 across = nd_perpendicular(ray->direction), up = nd_cross(across, ray->direction);
    uint32_t nearest = ND_NONE;
    nd_ray_search search;
    nd_ray_search_begin(&search, &mesh->tree, ray->origin, ray->direction);
    for (uint32_t index; nd_ray_search_next(&search, ray->distance, &index);) {
        const nd_triangle *triangle = &mesh->triangles.items[index];
        double x[3], y[3], depth[3];
        for (int k = 0; k < 3; k++) {
            nd_vec3 corner = nd_sub(mesh->vertices.items[triangle->corners[k]], ray->origin);
            x[k] = nd_dot(corner, across);
            y[k] = nd_dot(corner, up);
            depth[k] = nd_dot(corner, ray->direction);
        }
        // Barycentric weights, unscaled. All are positive only within the triangle, seen from its
        // front.
        double u = x[1] * y[2] - y[1] * x[2], v = x[2] * y[0] - y[2] * x[0],
               w = x[0] * y[1] - y[0] * x[1];
        if (u < 0 || v < 0 || w < 0 || u + v + w == 0) {
            continue;
        }
        float distance = (float)((u * depth[0] + v * depth[1] + w * depth[2]) / (u + v + w));
        if (distance >= 0 && distance <= ray->distance) {
            ray->distance = distance;
            nearest = index;
        }
    }
    if (nearest != ND_NONE) {
        ray->normal = mesh->triangles.items[nearest].normal;
    }
    return nearest != ND_NONE;
}

bool nd_shape_raycast(const nd_shape *shape, const nd_pose *pose, nd_point origin,
                      nd_vec3 direction, double *distance, nd_vec3 *normal) {
    // A ray from afar is brought close in doubles first, since the rest is in floats.
    double reach = 2 * nd_largest(nd_upper(nd_abs(shape->bounds.low), nd_abs(shape->bounds.high)));
    double skip = nd_dot(nd_between(origin, pose->position), direction) * (1 - 1e-6) - reach;
    skip = skip > 0 ? floor(skip) : 0;
    nd_point start = {origin.x + skip * direction.x, origin.y + skip * direction.y,
                      origin.z + skip * direction.z};
    nd_mat3 rotation = nd_matrix(pose->rotation);
    local_ray ray = {nd_apply_transposed(&rotation, nd_between(pose->position, start)),
                     nd_apply_transposed(&rotation, direction),
                     .distance = (float)(*distance - skip)};
    bool hit = shape->kind == ND_SHAPE_MESH   ? cast_at_mesh(&shape->mesh, &ray)
               : shape->convex.face_count > 0 ? cast_at_polyhedron(&shape->convex, &ray)
                                              : cast_at_round(&shape->convex, &ray);
    if (hit) {
        *distance = skip + ray.distance;
        *normal = nd_apply(&rotation, ray.normal);
    }
    return hit;
}
