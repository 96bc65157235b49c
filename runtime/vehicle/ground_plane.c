// Fits a plane to the ground under a hover rig, by least squares.
//
// Rays go along the body's -Y from each mount, and from near each corner of the hull, so that even
// a rig with one thruster knows the slope under it.
#include "ground_plane.h"

#include "morph.h"
#include "ray_bundle.h"
#include "surface.h"

// The corner rays start this fraction of the way from the hull's middle to its corners.
#define CORNER_FRACTION 0.9f
// A surface that is tilted more than about 73 degrees from the ray is a wall, and not ground.
#define MIN_GROUND_COSINE 0.3f
// Rays start this far above their points, in metres, so that they still find ground that the hull
// rests on or has sunk into.
#define RAY_START_HEIGHT 0.05f
// Regularises the fit: a direction in which the hits spread by less than this fraction of the
// hull's size gets no slope.
#define MIN_SPREAD 1e-2f

// Rays on either side of a ledge look like a steep slope. So the fitted slope may differ from those
// of the surfaces that were hit by no more than this.
#define SLOPE_MARGIN 0.1f
// The fitted plane is never more than this fraction of the rig's height below the highest hit.
#define MAX_GAP_EXCESS 0.3f
// A hull that is near a hollow's centre of curvature has no one nearest point of the ground. The
// curve is measured only if the hull's distance from that centre is at least this fraction of the
// ground's.
#define MIN_RADIUS_FRACTION 0.25f

// What one ray found.
typedef struct ray_reading {
    uint32_t body;    // The body that was hit, or ND_NONE.
    float gap, rate;  // The distance to the ground in metres, and how fast it is growing in m/s.
    nd_vec3 velocity; // The velocity of the ground at the hit, with that of a conveyor.
    nd_vec3 slope;    // The slopes of the gap along X and Z that the surface's normal implies.
    float facing; // The cosine of the surface's tilt from the hull. The normal is `slope` times it.
    uint32_t subshape;
} ray_reading;

// The running sums for a least-squares fit of the gap and its rate, over x and z.
typedef struct fit_sums {
    float count, x, z, xx, xz, zz;
    nd_vec3 gap, rate; // The sums of each value times 1, x and z.
    nd_vec3 velocity;
    nd_bounds slopes; // The range of the readings' slopes.
    ray_reading nearest;
} fit_sums;

// Interprets the hit of a ray from the point `at` of the hull.
static ray_reading read_ground(const nd_scene *scene, const nd_rigid_body *body, nd_vec3 at,
                               nd_vec3 up, nd_ray_hit hit) {
    nd_point mount = nd_offset(body->pose.position,
                               nd_rotate(body->pose.rotation, nd_sub(at, body->local_center)));
    float facing = nd_dot(hit.normal, up), gap = (float)hit.distance - RAY_START_HEIGHT;
    if (hit.body == ND_NONE || facing < MIN_GROUND_COSINE) {
        return (ray_reading){ND_NONE, .gap = INFINITY};
    }
    // A morphing heightfield already has the shape that it will reach at the end of this tick, so
    // the gap is corrected to where the surface is now.
    const nd_rigid_body *ground = &scene->bodies.items[hit.body];
    nd_point point = nd_offset(mount, nd_scale(up, -gap));
    nd_vec3 morph = nd_morph_velocity(scene, ground, point),
            ground_velocity = nd_add(nd_point_velocity(ground, point), morph),
            conveyor = nd_surface_at(scene, ground, hit.subshape).velocity;
    return (ray_reading){
        hit.body,
        gap + nd_dot(morph, hit.normal) / facing * scene->dt,
        nd_dot(nd_sub(nd_point_velocity(body, point), ground_velocity), hit.normal) / facing,
        nd_is_zero(conveyor) ? ground_velocity
                             : nd_add(ground_velocity, nd_project_on_plane(conveyor, hit.normal)),
        nd_scale(nd_unrotate(body->pose.rotation, hit.normal), 1 / facing),
        facing,
        hit.subshape};
}

// Adds a reading to the sums. `offset` is from the middle of the mounts. A mount that is higher
// than the middle reads a larger gap, so its height is subtracted.
static void add_reading(fit_sums *sums, nd_vec3 offset, ray_reading reading) {
    if (reading.body == ND_NONE) {
        return;
    }
    nd_vec3 terms = {1, offset.x, offset.z};
    sums->count++;
    sums->x += offset.x;
    sums->z += offset.z;
    sums->xx += offset.x * offset.x;
    sums->xz += offset.x * offset.z;
    sums->zz += offset.z * offset.z;
    sums->gap = nd_add_scaled(sums->gap, terms, reading.gap - offset.y);
    sums->rate = nd_add_scaled(sums->rate, terms, reading.rate);
    sums->slopes = nd_bounds_include(sums->slopes, reading.slope);
    sums->velocity = nd_add(sums->velocity, reading.velocity);
    sums->nearest = reading.gap < sums->nearest.gap ? reading : sums->nearest;
}

// Solves the normal equations for one value, and clamps its slopes to the range `slopes`.
static nd_plane_fit fit_plane(const fit_sums *sums, nd_vec3 value, nd_vec3 size, nd_bounds slopes) {
    float x = sums->x / sums->count, z = sums->z / sums->count;
    float xx = sums->xx - x * sums->x + MIN_SPREAD * MIN_SPREAD * size.x * size.x,
          zz = sums->zz - z * sums->z + MIN_SPREAD * MIN_SPREAD * size.z * size.z,
          xz = sums->xz - x * sums->z, vx = value.y - x * value.x, vz = value.z - z * value.x;
    float determinant = xx * zz - xz * xz;
    nd_plane_fit result = {0};
    if (determinant > 0) {
        result =
            (nd_plane_fit){0, (vx * zz - vz * xz) / determinant, (vz * xx - vx * xz) / determinant};
    }
    result.along_x = nd_clamp(result.along_x, slopes.low.x, slopes.high.x);
    result.along_z = nd_clamp(result.along_z, slopes.low.z, slopes.high.z);
    result.middle = value.x / sums->count - result.along_x * x - result.along_z * z;
    return result;
}

// Returns the gap at the middle of the mounts that one reading implies, given the plane's slopes.
static float gap_at_middle(nd_plane_fit plane, nd_vec3 offset, float gap) {
    return gap - offset.y - plane.along_x * offset.x - plane.along_z * offset.z;
}

static nd_vec3 corner_of(nd_bounds hull, int corner, float y) {
    nd_vec3 size = nd_bounds_size(hull), center = nd_lerp(hull.low, hull.high, 0.5f);
    return (nd_vec3){center.x + size.x * CORNER_FRACTION * (corner & 1 ? 0.5f : -0.5f), y,
                     center.z + size.z * CORNER_FRACTION * (corner & 2 ? 0.5f : -0.5f)};
}

// Sets the plane's `bend` and `normal`, from the corner rays.
//
// The plane's own slopes are those of the ground under the middle of the rays, which on a curve
// differ from those under the centre of mass. Over a sphere or a cylinder, the normal's X and Z
// vary linearly across the hull, as m + K p at an offset p from the middle of the corners. The
// corners' gaps give m, and their normals give the curvature K, by central differences. A point at
// offset p and height h is then nearest to the ground whose normal n solves n = m + K (p - h n).
static void measure_curve(nd_ground_plane *plane, const nd_rigid_body *body,
                          const ray_reading corners[4], nd_bounds slopes) {
    nd_bounds hull = body->settings.shape->bounds;
    nd_vec3 half = nd_scale(nd_bounds_size(hull), CORNER_FRACTION / 2), normals[4];
    float gap = 0, facing = 0;
    for (int i = 0; i < 4; i++) {
        if (corners[i].body == ND_NONE) {
            return;
        }
        normals[i] = nd_scale(corners[i].slope, corners[i].facing);
        gap += corners[i].gap / 4;
        facing += corners[i].facing / 4;
    }
    nd_vec3 across = nd_add(nd_sub(normals[1], normals[0]), nd_sub(normals[3], normals[2])),
            along = nd_add(nd_sub(normals[2], normals[0]), nd_sub(normals[3], normals[1]));
    if (nd_is_zero(across) && nd_is_zero(along)) {
        plane->normal = normals[0];
        return;
    }
    nd_vec3 k_x = nd_scale(across, 1 / (4 * half.x)), k_z = nd_scale(along, 1 / (4 * half.z)),
            p = nd_sub(body->local_center, nd_lerp(hull.low, hull.high, 0.5f));
    float diagonal = corners[3].gap - corners[0].gap, other = corners[1].gap - corners[2].gap;
    nd_vec3 slope = {nd_clamp((diagonal + other) / (4 * half.x), slopes.low.x, slopes.high.x), 0,
                     nd_clamp((diagonal - other) / (4 * half.z), slopes.low.z, slopes.high.z)},
            m = nd_add_scaled(nd_add_scaled(nd_scale(slope, facing), k_x, p.x), k_z, p.z);
    // The last term is how far the ground curves away between the corners and their middle.
    float h = gap + body->local_center.y - plane->middle.y -
              (k_x.x * half.x * half.x + k_z.z * half.z * half.z) / 2;
    float xx = 1 + h * k_x.x, xz = h * k_z.x, zx = h * k_x.z, zz = 1 + h * k_z.z,
          determinant = xx * zz - xz * zx;
    if (xx + zz <= 0 || determinant < MIN_RADIUS_FRACTION * MIN_RADIUS_FRACTION) {
        return;
    }
    nd_vec3 n = {(m.x * zz - m.z * xz) / determinant, 0, (m.z * xx - m.x * zx) / determinant};
    n.y = sqrtf(nd_max(1 - nd_length_squared(n), MIN_GROUND_COSINE * MIN_GROUND_COSINE));
    plane->normal = nd_normalize_or(n, ND_UP);
    plane->bend = sqrtf(nd_length_squared(across) + nd_length_squared(along)) / 4;
}

// Casts a rig's rays a bundle at a time: one from each thruster, and then one from each corner.
typedef struct rig_rays {
    const nd_scene *scene;
    const nd_thruster_record *thrusters;
    const nd_rigid_body *body;
    uint32_t next_thruster; // The first thruster whose ray has not been cast, or ND_NONE.
    int next_corner;        // Likewise, from 0 to 4.
    float corner_height;
    nd_ray_bundle bundle;
    uint32_t next_hit; // The first of the bundle's hits that has not been read.
    nd_ray_hit hits[ND_MAX_BUNDLE_RAYS];
} rig_rays;

static nd_ray_hit next_hit(rig_rays *rays) {
    nd_ray_bundle *bundle = &rays->bundle;
    if (rays->next_hit == bundle->count) {
        for (bundle->count = 0; bundle->count < ND_MAX_BUNDLE_RAYS && rays->next_corner < 4;) {
            nd_vec3 at;
            if (rays->next_thruster != ND_NONE) {
                at = rays->thrusters[rays->next_thruster].settings.at;
                rays->next_thruster = rays->thrusters[rays->next_thruster].next;
            } else {
                at = corner_of(rays->body->settings.shape->bounds, rays->next_corner++,
                               rays->corner_height);
            }
            at.y += RAY_START_HEIGHT;
            bundle->starts[bundle->count++] = nd_sub(at, rays->body->local_center);
        }
        nd_cast_ray_bundle(rays->scene, bundle, rays->hits);
        rays->next_hit = 0;
    }
    return rays->hits[rays->next_hit++];
}

nd_ground_plane nd_sense_ground(const nd_scene *scene, nd_thruster_store *store, nd_hover_rig *rig,
                                float *gap_rates) {
    const nd_rigid_body *body = &scene->bodies.items[rig->body];
    nd_thruster_record *thrusters = store->thrusters.items;
    nd_vec3 up = nd_rotate(body->pose.rotation, ND_UP);
    nd_ground_plane plane = {0};
    for (uint32_t i = rig->first_thruster; i != ND_NONE; i = thrusters[i].next) {
        plane.middle =
            nd_add_scaled(plane.middle, thrusters[i].settings.at, 1 / (float)rig->thruster_count);
    }
    rig_rays rays = {scene,
                     thrusters,
                     body,
                     rig->first_thruster,
                     .corner_height = plane.middle.y,
                     .bundle = {body->pose, rig->settings.range + RAY_START_HEIGHT,
                                rig->settings.ground_layers, .ignored = rig->body}};
    fit_sums sums = {.slopes = ND_EMPTY_BOUNDS, .nearest = {ND_NONE, .gap = INFINITY}};
    for (uint32_t i = rig->first_thruster; i != ND_NONE; i = thrusters[i].next) {
        ray_reading reading =
            read_ground(scene, body, thrusters[i].settings.at, up, next_hit(&rays));
        add_reading(&sums, nd_sub(thrusters[i].settings.at, plane.middle), reading);
        thrusters[i].gap = reading.gap;
        thrusters[i].ground = reading.body;
        *gap_rates++ = reading.rate;
    }
    nd_bounds hull = body->settings.shape->bounds;
    ray_reading corners[4];
    for (int corner = 0; corner < 4; corner++) {
        nd_vec3 at = corner_of(hull, corner, plane.middle.y);
        corners[corner] = read_ground(scene, body, at, up, next_hit(&rays));
        add_reading(&sums, nd_sub(at, plane.middle), corners[corner]);
    }

    nd_hover_state *state = &rig->state;
    state->ground = nd_handle_of(scene, sums.nearest.body);
    state->ground_subshape = sums.nearest.subshape;
    plane.found = sums.count > 0;
    if (!plane.found) {
        state->gap = INFINITY;
        state->ground_normal =
            nd_normalize_or(nd_scale(body->gravity, -body->settings.gravity_scale), up);
        return plane;
    }
    plane.gap =
        fit_plane(&sums, sums.gap, nd_bounds_size(hull), nd_bounds_grow(sums.slopes, SLOPE_MARGIN));
    plane.rate = fit_plane(&sums, sums.rate, nd_bounds_size(hull),
                           (nd_bounds){nd_splat(-FLT_MAX), nd_splat(FLT_MAX)});
    measure_curve(&plane, body, corners, sums.slopes);
    float smallest_gap = FLT_MAX;
    for (int corner = 0; corner < 4; corner++) {
        nd_vec3 offset = nd_sub(corner_of(hull, corner, plane.middle.y), plane.middle);
        smallest_gap = nd_min(smallest_gap, gap_at_middle(plane.gap, offset, corners[corner].gap));
    }
    for (uint32_t i = rig->first_thruster; i != ND_NONE; i = thrusters[i].next) {
        nd_vec3 offset = nd_sub(thrusters[i].settings.at, plane.middle);
        smallest_gap = nd_min(smallest_gap, gap_at_middle(plane.gap, offset, thrusters[i].gap));
    }
    plane.gap.middle =
        nd_min(plane.gap.middle, smallest_gap + MAX_GAP_EXCESS * rig->settings.height);
    state->gap = plane.gap.middle;
    state->ground_normal =
        nd_rotate(body->pose.rotation,
                  nd_normalize_or((nd_vec3){plane.gap.along_x, 1, plane.gap.along_z}, ND_UP));
    state->ground_velocity = nd_scale(sums.velocity, 1 / sums.count);
    return plane;
}
