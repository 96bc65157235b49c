// Applies the water's load to each awake body, in parallel.
//
// The load is fixed through a tick, and would fling a body that is much lighter than the water that
// it stirs. Such a body is given added mass while the solver runs, as a real one has from the water
// that moves with it. The forces themselves are never reduced, so a body floats at the same
// level at every rate, whatever it carries or is joined to.
#include "water_step.h"

#include "rigid_body.h"
#include "water_forces.h"

// Bodies in each block of the parallel loop.
#define BODY_GRAIN 32

// A floating body may not sleep while any point of it rises or falls faster than this, in m/s. A
// body on the ground may be faster, but this one would be caught above or below its true level.
#define SETTLED_SPEED 3e-3f
// A body under water hangs where it is if its mass is this near to the mass that it displaces.
#define NEUTRAL_FRACTION 1e-4f

bool nd_prepare_water(nd_water_store *store, nd_scene *scene) {
    if (store->waters.used == 0) {
        return true;
    }
    if (!nd_clear_and_resize(&store->wet_bodies, scene->bodies.count)) {
        return false;
    }
    for (uint32_t i = 0; i < store->moving.count; i++) {
        const nd_water_record *water = nd_water_record_at(store, store->moving.items[i]);
        if (nd_water_carrier(scene, water) &&
            nd_bitset_has(&scene->awake, water->settings.body.index)) {
            nd_pose frame = nd_water_frame(scene, water, 0);
            nd_refit_water(store, scene, store->moving.items[i], &frame);
        }
    }
    nd_tree_rebuild(&store->tree);
    return true;
}

static float trace_of_product(nd_sym3 a, nd_sym3 b) {
    return a.xx * b.xx + a.yy * b.yy + a.zz * b.zz + 2 * (a.xy * b.xy + a.xz * b.xz + a.yz * b.yz);
}

// Raises a body's mass and inertia to what the load needs, and saves its own in `wet`. Its
// acceleration is scaled to match, so that the same forces act on it.
static void add_mass(nd_rigid_body *body, const nd_water_load *load, nd_wet_body *wet) {
    nd_inertia own = *nd_inertia_of(body);
    nd_sym3 needed = nd_sym_rotate(&load->stable_inertia, nd_quat_inverse(body->pose.rotation));
    // `needed` is at most `excess` times the body's inertia, about any axis.
    float excess = trace_of_product(own.inverse, needed) * body->inverse_mass,
          mass = nd_max(body->mass, load->stable_mass);
    if (mass == body->mass && !(excess > 1)) {
        return;
    }
    float own_share = body->mass / mass;
    nd_sym3 kept = nd_sym_scale(own.tensor, own_share),
            added = nd_sym_scale(needed, excess > 1 ? (1 - 1 / excess) / mass : 0),
            tensor = {kept.xx + added.xx, kept.yy + added.yy, kept.zz + added.zz,
                      kept.xy + added.xy, kept.xz + added.xz, kept.yz + added.yz};
    nd_inertia raised = nd_make_inertia(tensor);
    if (!isfinite(trace_of_product(raised.tensor, raised.inverse))) {
        return;
    }
    raised.asymmetry = own.asymmetry;
    wet->has_added_mass = true;
    wet->has_own_inertia = body->has_own_inertia;
    wet->own_inertia = body->own_inertia;
    wet->mass = body->mass;
    wet->inverse_mass = body->inverse_mass;
    body->has_own_inertia = true;
    body->own_inertia = raised;
    body->mass = mass;
    body->inverse_mass = 1 / mass;

    nd_quat rotation = body->pose.rotation;
    nd_vec3 gravity = nd_scale(body->gravity, body->settings.gravity_scale),
            torque = nd_sym_apply(&kept, nd_unrotate(rotation, body->acceleration.angular));
    nd_sym3 inverse = nd_specific_inverse_inertia(body);
    body->acceleration = (nd_velocity){
        nd_sub(nd_scale(nd_add(body->acceleration.linear, gravity), own_share), gravity),
        nd_sym_apply(&inverse, nd_rotate(rotation, torque))};
}

static void remove_added_mass(nd_rigid_body *body, const nd_wet_body *wet) {
    body->has_own_inertia = wet->has_own_inertia;
    body->own_inertia = wet->own_inertia;
    body->mass = wet->mass;
    body->inverse_mass = wet->inverse_mass;
}

static void apply_load(nd_rigid_body *body, const nd_water_load *load, float rate) {
    nd_sym3 inverse = nd_specific_inverse_inertia(body);
    nd_vec3 turn = nd_sym_apply(&inverse, nd_scale(load->torque, body->inverse_mass));
    nd_velocity *total = &body->acceleration;
    total->linear = nd_limit_length(nd_add_scaled(total->linear, load->force, body->inverse_mass),
                                    (float)ND_MAX_SPEED * rate);
    total->angular = nd_limit_length(nd_add(total->angular, turn), (float)ND_MAX_SPIN * rate);
}

typedef struct body_loop {
    nd_water_store *store;
    nd_tick tick;
} body_loop;

// Each call writes only the mass and the acceleration of its own bodies, and no other reads those.
static void apply_block(void *context, nd_block block) {
    const body_loop *loop = context;
    nd_scene *scene = loop->tick.scene;
    for (uint32_t i = block.begin; i < block.end; i++) {
        uint32_t index = loop->tick.work->awake.items[i];
        nd_rigid_body *body = &scene->bodies.items[index];
        nd_wet_body *wet = &loop->store->wet_bodies.items[i];
        wet->floats = wet->in_waves = wet->has_added_mass = false;
        if (!nd_feels_water(body)) {
            continue;
        }
        nd_water_load load = nd_find_water_load(loop->store, scene, index);
        wet->in_waves = load.in_waves;
        if (load.displaced_mass > 0) {
            bool is_neutral =
                fabsf(load.displaced_mass - body->mass) < NEUTRAL_FRACTION * body->mass;
            wet->floats = !load.in_current && (load.at_surface || is_neutral);
            add_mass(body, &load, wet);
            apply_load(body, &load, (float)scene->rate);
        }
    }
}

void nd_apply_water(nd_water_store *store, nd_tick tick) {
    if (store->waters.used > 0) {
        nd_pool_run(tick.work->pool, tick.work->awake.count, BODY_GRAIN, apply_block,
                    &(body_loop){store, tick});
    }
}

static bool is_bobbing(const nd_rigid_body *body) {
    nd_vec3 up = nd_normalize_or(body->gravity, ND_ZERO);
    return fabsf(nd_dot(body->velocity.linear, up)) +
               nd_length(nd_cross(body->velocity.angular, up)) * body->rotation_radius >
           SETTLED_SPEED;
}

void nd_finish_water(nd_water_store *store, nd_tick tick, const nd_field_store *fields) {
    nd_scene *scene = tick.scene;
    for (uint32_t i = 0; store->waters.used > 0 && i < tick.work->awake.count; i++) {
        const nd_wet_body *wet = &store->wet_bodies.items[i];
        nd_rigid_body *body = &scene->bodies.items[tick.work->awake.items[i]];
        uint8_t *flags = &tick.work->body_flags.items[i + 1];
        if (wet->has_added_mass) {
            remove_added_mass(body, wet);
        }
        if (wet->in_waves || (wet->floats && is_bobbing(body))) {
            body->rest_time = 0;
            *flags &= (uint8_t)~ND_FLAG_RESTED;
        } else if (wet->floats) {
            *flags |= ND_FLAG_SUPPORTED;
        }
    }
    for (uint32_t i = 0; i < store->moving.count; i++) {
        nd_water_record *water = nd_water_record_at(store, store->moving.items[i]);
        if (nd_has_waves(water)) {
            water->clock.reading += water->clock.rate / scene->rate;
            nd_read_wave_gravity(scene, fields, water);
        }
    }
}
