// Rays go along the body's down, from each mount and from near each corner of the hull. So even one
// thruster knows the slope under it.
#include "ground_plane.h"

#include "morph.h"
#include "raycast.h"

// The sensing points are this share of the way from the hull's middle to its corners.
#define CORNER_SHARE 0.9f
// A surface that faces the ray by less than this cosine, about 73 degrees, is a wall and not
// ground.
#define LEAST_FACING 0.3f
// Rays start this far above their points, in metres, so that they still find ground that the hull
// rests on or has sunk into.
#define HEADROOM 0.05f
// A direction in which the hits spread by less than this share of the hull's size has no slope.
#define LEAST_SPREAD 1e-2f

// Rays on either side of a ledge look like a steep slope. So the fitted slope may differ from those
// of the surfaces that were hit by no more than this.
#define SLOPE_MARGIN 0.1f
// And the plane is never more than this share of the rig's height under the nearest of them.
#define MOST_DIP 0.3f

typedef struct reading {
    uint32_t body; // Or ND_NONE.
    float gap, rate;
    nd_vec3 velocity; // Of the ground.
    nd_vec3 slope;    // Of the gap, along X and Z, going by the normal.
} reading;

// The sums of a least-squares fit of two values, over x and z.
typedef struct sums {
    float count, x, z, xx, xz, zz;
    nd_vec3 gap, rate; // Each value times 1, x and z.
    nd_vec3 velocity;
    nd_bounds slopes;
    reading nearest;
} sums;

// It covers the rays of mounts that are within the hull's box.
static void survey(nd_nearby_bodies *vicinity, const nd_scene *scene, const nd_hover_rig *rig,
                   nd_vec3 up) {
    nd_bounds hull = nd_bounds_grow(scene->proxies.items[rig->body].bounds, 2 * HEADROOM);
    nd_find_nearby_bodies(vicinity, scene,
                          nd_bounds_sweep(hull, nd_scale(up, -rig->settings.range)),
                          rig->settings.ground_layers, rig->body);
}

static reading read_ground(const nd_scene *scene, const nd_nearby_bodies *vicinity,
                           const nd_hover_rig *rig, nd_vec3 at, nd_vec3 up) {
    const nd_rigid_body *body = &scene->bodies.items[rig->body];
    nd_point mount = nd_offset(body->pose.position,
                               nd_rotate(body->pose.rotation, nd_sub(at, body->local_center)));
    nd_ray_hit hit = nd_cast_ray_nearby(scene, vicinity,
                                        (nd_ray){nd_offset(mount, nd_scale(up, HEADROOM)),
                                                 nd_negate(up), rig->settings.range + HEADROOM,
                                                 rig->settings.ground_layers, rig->body});
    float facing = nd_dot(hit.normal, up), gap = (float)hit.distance - HEADROOM;
    if (hit.body == ND_NONE || facing < LEAST_FACING) {
        return (reading){ND_NONE, .gap = INFINITY};
    }
    // A heightfield already has the form that it will reach by the end of this tick.
    const nd_rigid_body *ground = &scene->bodies.items[hit.body];
    nd_point point = nd_offset(mount, nd_scale(up, -gap));
    nd_vec3 morph = nd_morph_velocity(scene, ground, point),
            theirs = nd_add(nd_point_velocity(ground, point), morph);
    return (reading){hit.body, gap + nd_dot(morph, hit.normal) / facing * scene->dt,
                     nd_dot(nd_sub(nd_point_velocity(body, point), theirs), hit.normal) / facing,
                     theirs, nd_scale(nd_unrotate(body->pose.rotation, hit.normal), 1 / facing)};
}

// `offset` is from the middle of the mounts. A mount that is higher than that has more gap to show.
static void add_reading(sums *s, nd_vec3 offset, reading r) {
    if (r.body == ND_NONE) {
        return;
    }
    nd_vec3 terms = {1, offset.x, offset.z};
    s->count++;
    s->x += offset.x;
    s->z += offset.z;
    s->xx += offset.x * offset.x;
    s->xz += offset.x * offset.z;
    s->zz += offset.z * offset.z;
    s->gap = nd_add_scaled(s->gap, terms, r.gap - offset.y);
    s->rate = nd_add_scaled(s->rate, terms, r.rate);
    s->slopes = nd_bounds_include(s->slopes, r.slope);
    s->velocity = nd_add(s->velocity, r.velocity);
    s->nearest = r.gap < s->nearest.gap ? r : s->nearest;
}

static nd_plane_fit fit(const sums *s, nd_vec3 value, nd_vec3 size, nd_bounds slopes) {
    float x = s->x / s->count, z = s->z / s->count;
    float xx = s->xx - x * s->x + LEAST_SPREAD * LEAST_SPREAD * size.x * size.x,
          zz = s->zz - z * s->z + LEAST_SPREAD * LEAST_SPREAD * size.z * size.z,
          xz = s->xz - x * s->z, vx = value.y - x * value.x, vz = value.z - z * value.x;
    float determinant = xx * zz - xz * xz;
    nd_plane_fit result = {0};
    if (determinant > 0) {
        result =
            (nd_plane_fit){0, (vx * zz - vz * xz) / determinant, (vz * xx - vx * xz) / determinant};
    }
    result.along_x = nd_clamp(result.along_x, slopes.low.x, slopes.high.x);
    result.along_z = nd_clamp(result.along_z, slopes.low.z, slopes.high.z);
    result.middle = value.x / s->count - result.along_x * x - result.along_z * z;
    return result;
}

// The gap that one reading would give at the middle, on a plane with these slopes.
static float carried_to_middle(nd_plane_fit plane, nd_vec3 offset, float gap) {
    return gap - offset.y - plane.along_x * offset.x - plane.along_z * offset.z;
}

static nd_vec3 corner_of(nd_bounds hull, int corner, float y) {
    nd_vec3 size = nd_bounds_size(hull), center = nd_lerp(hull.low, hull.high, 0.5f);
    return (nd_vec3){center.x + size.x * CORNER_SHARE * (corner & 1 ? 0.5f : -0.5f), y,
                     center.z + size.z * CORNER_SHARE * (corner & 2 ? 0.5f : -0.5f)};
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
    nd_nearby_bodies vicinity;
    survey(&vicinity, scene, rig, up);
    sums s = {.slopes = ND_EMPTY_BOUNDS, .nearest = {ND_NONE, .gap = INFINITY}};
    for (uint32_t i = rig->first_thruster; i != ND_NONE; i = thrusters[i].next) {
        reading r = read_ground(scene, &vicinity, rig, thrusters[i].settings.at, up);
        add_reading(&s, nd_sub(thrusters[i].settings.at, plane.middle), r);
        thrusters[i].gap = r.gap;
        thrusters[i].ground = r.body;
        *gap_rates++ = r.rate;
    }
    nd_bounds hull = body->settings.shape->bounds;
    float corner_gaps[4];
    for (int corner = 0; corner < 4; corner++) {
        nd_vec3 at = corner_of(hull, corner, plane.middle.y);
        reading r = read_ground(scene, &vicinity, rig, at, up);
        add_reading(&s, nd_sub(at, plane.middle), r);
        corner_gaps[corner] = r.gap;
    }

    nd_hover_state *state = &rig->state;
    state->ground = nd_handle_of(scene, s.nearest.body);
    plane.found = s.count > 0;
    if (!plane.found) {
        state->gap = INFINITY;
        state->ground_normal =
            nd_normalize_or(nd_scale(body->gravity, -body->settings.gravity_scale), up);
        return plane;
    }
    plane.gap = fit(&s, s.gap, nd_bounds_size(hull), nd_bounds_grow(s.slopes, SLOPE_MARGIN));
    plane.rate =
        fit(&s, s.rate, nd_bounds_size(hull), (nd_bounds){nd_splat(-FLT_MAX), nd_splat(FLT_MAX)});
    float least = FLT_MAX;
    for (int corner = 0; corner < 4; corner++) {
        nd_vec3 offset = nd_sub(corner_of(hull, corner, plane.middle.y), plane.middle);
        least = nd_min(least, carried_to_middle(plane.gap, offset, corner_gaps[corner]));
    }
    for (uint32_t i = rig->first_thruster; i != ND_NONE; i = thrusters[i].next) {
        nd_vec3 offset = nd_sub(thrusters[i].settings.at, plane.middle);
        least = nd_min(least, carried_to_middle(plane.gap, offset, thrusters[i].gap));
    }
    plane.gap.middle = nd_min(plane.gap.middle, least + MOST_DIP * rig->settings.height);
    state->gap = plane.gap.middle;
    state->ground_normal =
        nd_rotate(body->pose.rotation,
                  nd_normalize_or((nd_vec3){plane.gap.along_x, 1, plane.gap.along_z}, ND_UP));
    state->ground_velocity = nd_scale(s.velocity, 1 / s.count);
    return plane;
}
