// Starts the morph of a heightfield, and gives its contacts the velocity of the moving surface.
#include "morph.h"

#include "broad_phase.h"
#include "rigid_body.h"
#include "triangle_shape.h"

static bool list_heightfields(nd_tick tick) {
    tick.work->list.count = 0;
    return tick.scene->totals.heightfields == 0 ||
           nd_bitset_list(&tick.scene->heightfields, &tick.work->list);
}

static float highest_rise(const nd_heightfield *from, const nd_heightfield *to) {
    float rise = 0;
    for (uint32_t i = 0; i < to->columns * to->rows; i++) {
        rise = nd_max(rise, to->heights[i] - from->heights[i]);
    }
    return rise;
}

bool nd_begin_morph(nd_tick tick, nd_shape *form) {
    nd_scene *scene = tick.scene;
    if (!list_heightfields(tick)) {
        return false;
    }
    for (uint32_t i = 0; i < tick.work->list.count; i++) {
        uint32_t index = tick.work->list.items[i];
        nd_rigid_body *body = &scene->bodies.items[index];
        nd_shape *old = body->settings.shape;
        if (nd_shape_describe(old).first_form != nd_shape_describe(form).first_form ||
            old->digest == form->digest) {
            continue;
        }
        // If a body is morphed several times between two ticks, only the last form counts.
        nd_shape_release(body->morphing ? old : body->previous_shape);
        body->previous_shape = body->morphing ? body->previous_shape : old;
        body->settings.shape = nd_shape_retain(form);
        body->rotation_radius = form->rotation_radius;
        body->morphing = true;
        body->ground_rise = highest_rise(&body->previous_shape->heightfield, &form->heightfield);
        nd_wake_neighbours(scene, index);
        if (nd_fit_bounds(scene, index)) {
            nd_move_proxy(scene, index);
        }
    }
    return true;
}

nd_vec3 nd_morph_velocity(const nd_scene *scene, const nd_rigid_body *body, nd_point point) {
    if (!body->previous_shape) {
        return ND_ZERO;
    }
    nd_vec3 at = nd_to_vec3(nd_to_local(&body->pose, point));
    float rise = nd_heightfield_height(&body->settings.shape->heightfield, at.x, at.z) -
                 nd_heightfield_height(&body->previous_shape->heightfield, at.x, at.z);
    return nd_rotate(body->pose.rotation,
                     (nd_vec3){0, nd_clamp(rise / scene->dt, -ND_MAX_SPEED, ND_MAX_SPEED), 0});
}

typedef void manifold_visitor(nd_tick tick, uint32_t manifold, uint32_t number);

// Visits every manifold of the listed bodies, and returns how many there are.
static uint32_t each_manifold(nd_tick tick, manifold_visitor *visit) {
    const nd_scene *scene = tick.scene;
    uint32_t count = 0;
    for (uint32_t i = 0; i < tick.work->list.count; i++) {
        for (uint32_t link = scene->bodies.items[tick.work->list.items[i]].first_link;
             link != ND_NONE; link = scene->links.items[link].next) {
            for (uint32_t m = scene->pairs.items[link / 2].first_manifold; m != ND_NONE;
                 m = scene->manifolds.items[m].next, count++) {
                if (visit) {
                    visit(tick, m, count);
                }
            }
        }
    }
    return count;
}

bool nd_list_morphs(nd_tick tick, uint32_t *manifold_count) {
    if (!list_heightfields(tick)) {
        return false;
    }
    nd_indices *list = &tick.work->list;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < list->count; i++) {
        list->items[kept] = list->items[i];
        kept += tick.scene->bodies.items[list->items[i]].morphing;
    }
    list->count = kept;
    *manifold_count = each_manifold(tick, NULL);
    return true;
}

// Widens a manifold's gaps to what they were before the morph, and fills in its solver slot.
// `number` counts the manifolds visited so far.
static void load_manifold(nd_tick tick, uint32_t index, uint32_t number) {
    const nd_scene *scene = tick.scene;
    nd_workspace *work = tick.work;
    nd_manifold *manifold = &scene->manifolds.items[index];
    const nd_rigid_body *ground = &scene->bodies.items[manifold->a];
    int points = nd_group_points(scene->groups.items[index]);
    nd_vec3 velocity = ND_ZERO;
    for (int i = 0; i < points; i++) {
        nd_point at =
            nd_offset(scene->bodies.items[manifold->b].pose.position, manifold->points[i].position);
        velocity = nd_add_scaled(velocity, nd_morph_velocity(scene, ground, at), 1 / (float)points);
    }
    for (int i = 0; i < points; i++) {
        manifold->points[i].gap += nd_dot(velocity, manifold->normal) * scene->dt;
    }
    uint32_t slot = manifold->surface_slot = work->awake.count + 1 + number;
    work->velocities.items[slot] =
        (nd_spatial_vector){nd_add(ground->velocity.linear, velocity), ground->velocity.angular};
    work->displacements.items[slot] = (nd_spatial_vector){0};
    work->masses.items[slot] = (nd_inverse_mass){0};
    work->integration.items[slot] =
        (nd_integration_terms){.free_velocity = work->velocities.items[slot]};
    work->gyro_states.items[slot].inertia = NULL;
}

void nd_load_morphs(nd_tick tick) {
    each_manifold(tick, load_manifold);
}

static void release_manifold(nd_tick tick, uint32_t index, uint32_t number) {
    (void)number;
    tick.scene->manifolds.items[index].surface_slot = 0;
}

void nd_finish_morphs(nd_tick tick) {
    each_manifold(tick, release_manifold);
    for (uint32_t i = 0; i < tick.work->list.count; i++) {
        uint32_t index = tick.work->list.items[i];
        tick.scene->bodies.items[index].morphing = false;
        tick.scene->bodies.items[index].ground_rise = 0;
        nd_bitset_add(&tick.scene->dirty, index); // The next tick drops the old form.
    }
}
