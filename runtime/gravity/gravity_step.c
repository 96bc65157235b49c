// Samples each body's gravity in parallel, and then applies the samples in the order of the bodies.
#include "gravity_step.h"

#include "broad_phase.h"
#include "rigid_body.h"

// Bodies in each block of the parallel loop.
#define BODY_GRAIN 128
// A sleeping body between tied fields is checked this often, in case the ground has changed.
#define CHECKS_PER_SECOND 5
// A sleeping body wakes when its gravity changes by this fraction.
#define WAKE_FRACTION 1e-3f
// A body's field and its planet can both change in one tick.
#define EVENTS_PER_BODY 2

// Gravity acts on dynamic bodies, and on characters even if their bodies are kinematic.
static bool needs_gravity(const nd_rigid_body *body) {
    return body->generation != 0 && (nd_is_dynamic(body) || body->character != ND_NONE);
}

static nd_gravity_sample last_sample(const nd_field_store *store, const nd_scene *scene,
                                     uint32_t body) {
    const nd_body_gravity *record = nd_find_body_gravity(store, nd_handle_of(scene, body));
    return record ? record->sample : (nd_gravity_sample){0};
}

static nd_gravity_sample choose_now(const nd_field_store *store, const nd_scene *scene,
                                    uint32_t body) {
    nd_gravity_query query = {scene->bodies.items[body].pose.position, 0, body};
    return nd_choose_field(store, scene, query, last_sample(store, scene, body));
}

nd_gravity_sample nd_current_gravity(const nd_field_store *store, const nd_scene *scene,
                                     uint32_t body) {
    const nd_body_gravity *record = nd_find_body_gravity(store, nd_handle_of(scene, body));
    bool still_valid = record && !record->teleported && !store->totals.changed &&
                       needs_gravity(&scene->bodies.items[body]);
    return still_valid ? record->sample : choose_now(store, scene, body);
}

typedef struct sampling_job {
    nd_tick tick;
    const nd_field_store *store;
    nd_gravity_sample *samples;
} sampling_job;

// Gravity is constant through a tick of length t, which has substeps of length h. It is sampled
// where the body will be after (t - h) / 2. That makes the tick a leapfrog step (drift, kick,
// drift), which conserves the energy of an orbit.
static void sample_block(void *context, nd_block block) {
    const sampling_job *job = context;
    const nd_scene *scene = job->tick.scene;
    float lead = (scene->dt - scene->substep) / 2;
    for (uint32_t i = block.begin; i < block.end; i++) {
        uint32_t index = job->tick.work->list.items[i];
        const nd_rigid_body *body = &scene->bodies.items[index];
        if (needs_gravity(body)) {
            nd_gravity_query ahead = {
                nd_offset(body->pose.position, nd_scale(body->velocity.linear, lead)), lead, index};
            job->samples[i] =
                nd_sample_field(job->store, scene, ahead, choose_now(job->store, scene, index));
        }
    }
}

static void add_event(nd_tick tick, nd_event_kind kind, uint32_t body, uint32_t from, uint32_t to) {
    if (tick.work->events_enabled) {
        nd_push(&tick.scene->events,
                ((nd_event){kind, nd_handle_of(tick.scene, body), .from = from, .to = to}));
    }
}

// Stores a body's new sample, and raises the events for a change of field, a change of planet and
// being lost in space. Empty space is not a planet, so leaving a planet and coming back to it is no
// change of planet.
static void record_sample(nd_tick tick, nd_field_store *store, uint32_t body,
                          nd_gravity_sample sample) {
    nd_body_gravity *record = &store->bodies.items[body];
    uint32_t generation = tick.scene->bodies.items[body].generation,
             planet = nd_planet_of(store, sample.field);
    if (record->generation != generation) {
        // A new body's first field is not a change. An older body with no record has had the
        // world's gravity until now.
        *record = generation > store->totals.last_generation
                      ? (nd_body_gravity){generation, planet, .sample = sample}
                      : (nd_body_gravity){.generation = generation};
    }
    if (sample.field.generation != record->sample.field.generation) {
        add_event(tick, ND_EVENT_FIELD_CHANGE, body, record->sample.field.generation,
                  sample.field.generation);
    }
    if (planet != 0 && planet != record->planet) {
        add_event(tick, ND_EVENT_PLANET_CHANGE, body, record->planet, planet);
        record->planet = planet;
    }
    record->sample = sample;
    record->teleported = false;

    uint64_t now = tick.scene->totals.tick;
    bool weightless = planet == 0 && nd_is_zero(tick.scene->totals.gravity);
    record->weightless_since = weightless && !record->weightless ? now : record->weightless_since;
    record->weightless = weightless;
    if (weightless && record->weightless_since != UINT64_MAX) {
        if (now + 1 - record->weightless_since >= store->totals.lost_ticks) {
            add_event(tick, ND_EVENT_LOST, body, 0, 0);
            record->weightless_since = UINT64_MAX;
        } else {
            nd_bitset_add(&store->stale_bodies, body);
        }
    }
}

static void apply_sample(nd_tick tick, nd_field_store *store, uint32_t index,
                         nd_gravity_sample sample) {
    nd_rigid_body *body = &tick.scene->bodies.items[index];
    record_sample(tick, store, index, sample);
    if (sample.tied) {
        nd_bitset_add(&store->tied_bodies, index);
    }
    nd_vec3 gravity = nd_sample_acceleration(tick.scene, sample);
    if (nd_bitset_has(&tick.scene->awake, index)) {
        body->gravity = gravity;
    } else if (nd_length(nd_sub(gravity, body->gravity)) > WAKE_FRACTION * nd_length(gravity)) {
        body->gravity = gravity;
        nd_activate_body(tick.scene, index);
    }
}

// Lists the bodies to update: the awake ones, the stale ones, and now and then those between tied
// fields.
static bool list_bodies(nd_tick tick, nd_field_store *store) {
    const nd_scene *scene = tick.scene;
    nd_bitset_add_all(&store->stale_bodies, &scene->awake);
    if (scene->totals.tick % (uint64_t)(scene->rate / CHECKS_PER_SECOND) == 0) {
        nd_bitset_add_all(&store->stale_bodies, &store->tied_bodies);
    }
    return nd_bitset_list(&store->stale_bodies, &tick.work->list);
}

bool nd_apply_gravity(nd_tick tick, nd_field_store *store, uint32_t last_generation) {
    nd_scene *scene = tick.scene;
    nd_indices *list = &tick.work->list;
    if (store->totals.fields == 0 && !store->totals.changed && !nd_is_zero(scene->totals.gravity)) {
        store->totals.last_generation = last_generation;
        return true;
    }
    if (!nd_field_store_reserve(store, scene) || !nd_refit_dirty_bodies(tick) ||
        !nd_bitset_list(&store->carried, list)) {
        return false;
    }
    nd_refit_carried_fields(store, scene, list);
    if (!list_bodies(tick, store) || !nd_clear_and_resize(&store->samples, list->count) ||
        !nd_scene_reserve_events(scene,
                                 tick.work->events_enabled ? EVENTS_PER_BODY * list->count : 0)) {
        return false;
    }
    nd_pool_run(tick.work->pool, list->count, BODY_GRAIN, sample_block,
                &(sampling_job){tick, store, store->samples.items});
    for (uint32_t i = 0; i < list->count; i++) {
        uint32_t body = list->items[i];
        nd_bitset_remove(&store->stale_bodies, body);
        nd_bitset_remove(&store->tied_bodies, body);
        if (needs_gravity(&scene->bodies.items[body])) {
            apply_sample(tick, store, body, store->samples.items[i]);
        }
    }
    store->totals.changed = false;
    store->totals.last_generation = last_generation;
    return true;
}
