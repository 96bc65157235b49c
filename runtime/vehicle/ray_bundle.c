// A mesh's triangles are turned into the bundle's frame once. Each ray is then a point, to be
// tested against them in two dimensions.
#include "ray_bundle.h"

#include "shape_ray.h"
#include "triangle_batch.h"

// Where a bundle spans more packs of triangles than this for each ray, as on a fine mesh, it is
// quicker to cast the rays one at a time.
#define MAX_PACKS_PER_RAY 4

// Returns a box around a box that is turned and then moved, with room for rounding.
static nd_bounds place_bounds(nd_bounds box, nd_quat rotation, nd_vec3 position) {
    nd_mat3 axes = nd_matrix(rotation);
    nd_vec3 half = nd_scale(nd_bounds_size(box), 0.5f),
            center = nd_add(position, nd_apply(&axes, nd_add(box.low, half))),
            reach = nd_add_scaled(
                nd_add_scaled(nd_scale(nd_abs(axes.x), half.x), nd_abs(axes.y), half.y),
                nd_abs(axes.z), half.z);
    return nd_bounds_grow((nd_bounds){nd_sub(center, reach), nd_add(center, reach)},
                          8 * FLT_EPSILON * nd_max_component(nd_add(nd_abs(center), reach)));
}

// Returns a bit for each triangle that faces up, and is above or below `start`. Two triangles
// compare the same products for the edge that they share, so no ray slips between them.
ND_INLINE unsigned triangles_under(const nd_triangle_batch *batch, nd_vec3 start) {
    const nd_vec3x4 *c = batch->corners;
    nd_float4 x0 = c[0].x - start.x, x1 = c[1].x - start.x, x2 = c[2].x - start.x,
              z0 = c[0].z - start.z, z1 = c[1].z - start.z, z2 = c[2].z - start.z;
    return nd_mask4_bits((z0 * x1 >= x0 * z1) & (z1 * x2 >= x1 * z2) & (z2 * x0 >= x2 * z0));
}

// Returns false if the bundle spans too many triangles. The hits that it has found are then real,
// but may not be the nearest.
static bool cast_at_triangles(const nd_ray_bundle *bundle, nd_bounds box, const nd_shape *shape,
                              const nd_pose *pose, uint32_t body, nd_ray_hit *hits) {
    nd_quat to_shape = nd_quat_multiply(nd_quat_inverse(pose->rotation), bundle->frame.rotation);
    nd_mat3 to_frame = nd_matrix(nd_quat_inverse(to_shape));
    nd_point origin = nd_to_local(pose, bundle->frame.position);
    nd_triangle_batch batch;
    nd_triangle_batch_begin(&batch, shape, &to_frame, origin,
                            place_bounds(box, to_shape, nd_to_vec3(origin)), NULL);
    for (uint32_t packs = 0; nd_triangle_batch_next(&batch); packs++) {
        if (packs == MAX_PACKS_PER_RAY * bundle->count) {
            return false;
        }
        unsigned facing = batch.lanes & nd_mask4_bits(batch.normal.y > 0);
        for (uint32_t i = 0; facing != 0 && i < bundle->count; i++) {
            nd_vec3 start = bundle->starts[i];
            for (unsigned lanes = facing & triangles_under(&batch, start); lanes != 0;
                 lanes &= lanes - 1) {
                int lane = __builtin_ctz(lanes);
                nd_vec3 normal = nd_vec3x4_lane(&batch.normal, lane);
                float distance =
                    nd_dot(normal, nd_sub(start, nd_vec3x4_lane(&batch.corners[0], lane))) /
                    normal.y;
                if (distance >= 0 && distance <= hits[i].distance) {
                    hits[i] =
                        (nd_ray_hit){.body = body,
                                     .normal = nd_rotate(pose->rotation,
                                                         nd_vec3x4_lane(&batch.pack->normal, lane)),
                                     .distance = distance,
                                     .subshape = (uint32_t)batch.pack->indices[lane]};
                }
            }
        }
    }
    return true;
}

static void cast_one_at_a_time(const nd_scene *scene, const nd_ray_bundle *bundle,
                               const nd_pose *pose, uint32_t body, nd_ray_hit *hits) {
    nd_vec3 down = nd_negate(nd_rotate(bundle->frame.rotation, ND_UP));
    for (uint32_t i = 0; i < bundle->count; i++) {
        nd_ray_hit *hit = &hits[i];
        nd_point origin =
            nd_offset(bundle->frame.position, nd_rotate(bundle->frame.rotation, bundle->starts[i]));
        if (nd_bounds_overlap(scene->proxies.items[body].bounds,
                              nd_ray_bounds(origin, down, hit->distance)) &&
            nd_shape_raycast_subshape(scene->bodies.items[body].settings.shape, pose, origin, down,
                                      &hit->distance, &hit->normal, &hit->subshape)) {
            hit->body = body;
        }
    }
}

void nd_cast_ray_bundle(const nd_scene *scene, const nd_ray_bundle *bundle, nd_ray_hit *hits) {
    nd_bounds box = ND_EMPTY_BOUNDS;
    for (uint32_t i = 0; i < bundle->count; i++) {
        hits[i] = (nd_ray_hit){.body = ND_NONE, .distance = bundle->distance};
        box = nd_bounds_include(box, bundle->starts[i]);
    }
    box.low.y -= bundle->distance;
    nd_body_search search;
    nd_body_search_begin(
        &search, scene, NULL,
        place_bounds(box, bundle->frame.rotation, nd_to_vec3(bundle->frame.position)));
    for (uint32_t index; nd_body_search_next(&search, &index);) {
        const nd_rigid_body *body = &scene->bodies.items[index];
        if (index == bundle->ignored || !nd_stops_rays(body, bundle->layers)) {
            continue;
        }
        const nd_shape *shape = body->settings.shape;
        nd_pose pose = nd_origin_pose(body, body->pose);
        if (!nd_is_triangle_shape(shape) ||
            !cast_at_triangles(bundle, box, shape, &pose, index, hits)) {
            cast_one_at_a_time(scene, bundle, &pose, index, hits);
        }
    }
}
