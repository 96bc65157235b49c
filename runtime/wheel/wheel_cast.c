// Casts a wheel against triangles, polyhedra and round shapes. Points are relative to where the hub
// starts.
#include "wheel_cast.h"

#include "subshape_search.h"
#include "triangle_edges.h"

// A cast against a round shape has converged when the normal changes by less than this, in radians.
#define NORMAL_PRECISION 1e-5f
#define MAX_ROUND_STEPS 16
// A cast that has not converged counts only if it ends within this many radii of the surface.
#define MAX_ROUND_GAP 0.02f

// An edge counts as this many radii lower than it is. Rounding could otherwise put a seam ahead of
// the flat faces beside it, with a normal that leans.
#define EDGE_HANDICAP 1e-4f

typedef struct wheel_search {
    const nd_wheel_shape *wheel;
    nd_wheel_hit *hit;
    float reach; // The hit's distance, but not below 0, for the search to cull by.
    bool found;
} wheel_search;

// Replaces `*best` with a nearer hit that the wheel can stand on.
static bool offer(const nd_wheel_shape *wheel, float distance, nd_vec3 normal, nd_wheel_hit *best) {
    if (distance >= best->distance || distance < -wheel->radius ||
        nd_dot(normal, wheel->strut) < ND_MIN_STRUT_COSINE) {
        return false;
    }
    best->distance = distance;
    best->normal = normal;
    return true;
}

// Returns how far a wheel moves to touch a plane that is `height` below its hub, and sets `*point`
// to where it does.
ND_INLINE float drop_on_plane(const nd_wheel_shape *wheel, nd_vec3 normal, float height,
                              nd_vec3 *point) {
    nd_vec3 to_hub = nd_contact_to_hub(wheel, normal);
    float distance = (height - nd_dot(to_hub, normal)) / nd_dot(normal, wheel->strut);
    *point = nd_negate(nd_add_scaled(to_hub, wheel->strut, distance));
    return distance;
}

// Casts a wheel at an edge and its two ends. In the wheel's axes, with X stretched until the wheel
// is a sphere, that is a ray along -Y against a capsule.
static bool drop_on_edge(const nd_wheel_shape *wheel, nd_vec3 from, nd_vec3 to,
                         nd_wheel_hit *best) {
    float radius = wheel->radius, squared = radius * radius;
    nd_vec3 x = nd_scale(wheel->axle, radius / wheel->half_width), y = wheel->strut,
            z = nd_cross(wheel->axle, y);
    nd_vec3 a = {nd_dot(from, x), nd_dot(from, y), nd_dot(from, z)},
            b = {nd_dot(to, x), nd_dot(to, y), nd_dot(to, z)}, edge = nd_sub(b, a);
    if (nd_min(a.x, b.x) > radius || nd_max(a.x, b.x) < -radius || nd_min(a.z, b.z) > radius ||
        nd_max(a.z, b.z) < -radius) {
        return false;
    }
    // Seen from above, the edge passes `aside` from the hub. It cuts the sphere in a circle, which
    // touches the edge where the edge's slope is a tangent.
    float run_squared = edge.x * edge.x + edge.z * edge.z, along = edge.y > 0 ? 1 : 0;
    if (run_squared > 1e-10f * edge.y * edge.y) {
        float run = sqrtf(run_squared), aside = (a.x * edge.z - a.z * edge.x) / run;
        if (aside * aside >= squared) {
            return false;
        }
        float ahead = sqrtf((squared - aside * aside) / nd_length_squared(edge)) * edge.y;
        along = nd_clamp((ahead * run - a.x * edge.x - a.z * edge.z) / run_squared, 0, 1);
    }
    nd_vec3 point = nd_add_scaled(a, edge, along);
    float height_squared = squared - point.x * point.x - point.z * point.z;
    if (height_squared <= 0) {
        return false;
    }
    float height = sqrtf(height_squared);
    nd_vec3 normal = nd_add_scaled(nd_add_scaled(nd_scale(y, height), x, -point.x), z, -point.z);
    return offer(wheel, EDGE_HANDICAP * radius - point.y - height, nd_normalize_or(normal, y),
                 best);
}

static bool drop_on_triangle(const nd_wheel_shape *wheel, const nd_subshape *triangle,
                             nd_wheel_hit *best) {
    nd_vec3 normal = triangle->normal, point;
    const nd_vec3 *corners = triangle->corners;
    if (nd_dot(normal, wheel->strut) < ND_MIN_STRUT_COSINE) {
        return false;
    }
    float distance = drop_on_plane(wheel, normal, -nd_dot(normal, corners[0]), &point);
    if (distance >= best->distance) {
        return false;
    }
    nd_triangle_edges edges = nd_triangle_edges_of(corners);
    if (nd_edges_surround(&edges, normal, point)) {
        return offer(wheel, distance, normal, best);
    }
    bool found = false;
    for (int k = 0; k < 3; k++) {
        found |= drop_on_edge(wheel, corners[k], corners[(k + 1) % 3], best);
    }
    return found;
}

// The wheel and the result are in the polyhedron's axes, in which the hub is at `hub`. The last of
// the faces' planes that the wheel reaches is the only face that it can land on.
static bool drop_on_polyhedron(const nd_wheel_shape *wheel, const nd_convex *convex, nd_vec3 hub,
                               nd_wheel_hit *best) {
    float farthest = -FLT_MAX;
    nd_vec3 landing = ND_ZERO;
    int face = -1;
    for (int i = 0; i < convex->face_count; i++) {
        nd_plane plane = convex->planes[i];
        if (nd_dot(plane.normal, wheel->strut) >= ND_MIN_STRUT_COSINE) {
            nd_vec3 point;
            float distance =
                drop_on_plane(wheel, plane.normal, nd_plane_distance(plane, hub), &point);
            if (distance > farthest) {
                farthest = distance;
                landing = point;
                face = i;
            }
        }
    }
    if (face < 0 || farthest >= best->distance) {
        return false;
    }
    if (nd_is_over_face(convex, face, nd_add(hub, landing))) {
        return offer(wheel, farthest, convex->planes[face].normal, best);
    }
    bool found = false;
    for (int i = 0; i < convex->edge_count; i++) {
        nd_edge edge = convex->edges[i];
        if (nd_max(nd_dot(convex->planes[edge.faces[0]].normal, wheel->strut),
                   nd_dot(convex->planes[edge.faces[1]].normal, wheel->strut)) >=
            ND_MIN_STRUT_COSINE) {
            found |= drop_on_edge(wheel, nd_sub(convex->vertices[edge.ends[0]], hub),
                                  nd_sub(convex->vertices[edge.ends[1]], hub), best);
        }
    }
    return found;
}

// Returns the plane that touches a sphere, a capsule or a cylinder where it is nearest to `point`.
// The axis of the last two is Y.
static nd_plane tangent_plane(const nd_convex *convex, nd_vec3 point) {
    float half_length = fabsf(convex->vertices[0].y), radius = convex->cylinder_radius;
    nd_vec3 radial = {point.x, 0, point.z}, core = nd_limit_length(radial, radius);
    core.y = nd_clamp(point.y, -half_length, half_length);
    // A point inside a cylinder leaves by the nearer of the side and a cap.
    nd_vec3 way_out = radius - nd_length(radial) < half_length - fabsf(point.y)
                          ? nd_normalize_or(radial, ND_UP)
                          : (nd_vec3){0, point.y < 0 ? -1 : 1, 0};
    nd_vec3 normal = nd_normalize_or(nd_sub(point, core), way_out);
    float across = sqrtf(normal.x * normal.x + normal.z * normal.z);
    return (nd_plane){normal, convex->radius + half_length * fabsf(normal.y) + radius * across};
}

// Drops the wheel on a tangent plane, and then takes the tangent plane that faces the wheel there,
// until the two agree. The wheel stands in as a sphere of its own radius that touches the plane at
// the same point, which is exact in the wheel's plane and converges from one side across it.
static bool drop_on_round_shape(const nd_wheel_shape *wheel, const nd_convex *convex, nd_vec3 hub,
                                nd_wheel_hit *best) {
    nd_plane plane = tangent_plane(convex, nd_add_scaled(hub, wheel->strut, wheel->radius));
    for (int step = 1; nd_dot(plane.normal, wheel->strut) >= ND_MIN_STRUT_COSINE; step++) {
        nd_vec3 point;
        float distance = drop_on_plane(wheel, plane.normal, nd_plane_distance(plane, hub), &point);
        if (distance >= best->distance) {
            return false;
        }
        point = nd_add(hub, point);
        nd_plane next = tangent_plane(convex, nd_add_scaled(point, plane.normal, wheel->radius));
        if (nd_is_within(nd_sub(next.normal, plane.normal), NORMAL_PRECISION)) {
            return offer(wheel, distance, plane.normal, best);
        }
        if (step == MAX_ROUND_STEPS) {
            return nd_plane_distance(tangent_plane(convex, point), point) <
                       MAX_ROUND_GAP * wheel->radius &&
                   offer(wheel, distance, plane.normal, best);
        }
        plane = next;
    }
    return false;
}

static bool drop_on_convex(const nd_wheel_shape *wheel, const nd_subshape *subshape,
                           nd_wheel_hit *best) {
    nd_wheel_shape local = {nd_apply_transposed(&subshape->axes, wheel->strut),
                            nd_apply_transposed(&subshape->axes, wheel->axle), wheel->radius,
                            wheel->half_width};
    const nd_convex *convex = subshape->convex;
    bool found = convex->face_count > 0
                     ? drop_on_polyhedron(&local, convex, subshape->origin, best)
                     : drop_on_round_shape(&local, convex, subshape->origin, best);
    if (found) {
        best->normal = nd_apply(&subshape->axes, best->normal);
    }
    return found;
}

static void visit(void *context, const nd_subshape *subshape) {
    wheel_search *search = context;
    if (subshape->convex ? drop_on_convex(search->wheel, subshape, search->hit)
                         : drop_on_triangle(search->wheel, subshape, search->hit)) {
        search->hit->subshape = subshape->index;
        search->reach = nd_max(search->hit->distance, 0);
        search->found = true;
    }
}

bool nd_cast_wheel(const nd_shape *shape, const nd_pose *pose, nd_point hub,
                   const nd_wheel_shape *wheel, nd_wheel_hit *hit) {
    wheel_search search = {wheel, hit, nd_max(hit->distance, 0), false};
    nd_capsule path = {{ND_ZERO, nd_scale(wheel->strut, -search.reach)},
                       nd_max(wheel->radius, wheel->half_width)};
    nd_visit_subshapes(shape, pose, hub,
                       &(nd_subshape_search){path, &search.reach, wheel->strut, .visit = visit,
                                             .context = &search});
    return search.found;
}
