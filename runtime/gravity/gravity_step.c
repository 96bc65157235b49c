// Fields are chosen in parallel, and taken up in the order of the bodies.
#include "gravity_step.h"

#include "broad_phase.h"
#include "rigid_body.h"

#define BODY_GRAIN 128
// A sleeper whose field is contested is looked at this often, in case the ground has changed.
#define CHECKS_PER_SECOND 5
// A sleeper wakes when its gravity changes by this share.
#define WAKING_SHARE 1e-3f
// Its field and its planet can change in one tick.
#define EVENTS_EACH 2

static bool feels_gravity(const nd_rigid_body *body) {
    return body->generation != 0 && (nd_is_dynamic(body) || body->character != ND_NONE);
}

static nd_gravity_sample last_pull(const nd_field_store *store, const nd_scene *scene,
                                   uint32_t body) {
    const nd_body_gravity *record = nd_find_body_gravity(store, nd_handle_of(scene, body));
    return record ? record->sample : (nd_gravity_sample){0};
}

static nd_gravity_sample pull_now(const nd_field_store *store, const nd_scene *scene,
                                  uint32_t body) {
    nd_gravity_query place = {scene->bodies.items[body].pose.position, 0, body};
    return nd_choose_field(store, scene, place, last_pull(store, scene, body));
}

nd_gravity_sample nd_current_gravity(const nd_field_store *store, const nd_scene *scene,
                                     uint32_t body) {
    const nd_body_gravity *record = nd_find_body_gravity(store, nd_handle_of(scene, body));
    bool holds = record && !record->teleported && !store->totals.changed &&
                 feels_gravity(&scene->bodies.items[body]);
    return holds ? record->sample : pull_now(store, scene, body);
}

typedef struct choosing {
    nd_tick tick;
    const nd_field_store *store;
    nd_gravity_sample *samples;
} choosing;

// Gravity is held through the tick's substeps of h. Taken where the body will be after (t - h) / 2,
// it makes the tick a drift, a kick and a drift, which keeps the energy of an orbit.
static void choose_block(void *context, nd_block block) {
    const choosing *c = context;
    const nd_scene *scene = c->tick.scene;
    float lead = (scene->dt - scene->substep) / 2;
    for (uint32_t i = block.begin; i < block.end; i++) {
        uint32_t index = c->tick.work->list.items[i];
        const nd_rigid_body *body = &scene->bodies.items[index];
        if (feels_gravity(body)) {
            nd_gravity_query ahead = {
                nd_offset(body->pose.position, nd_scale(body->velocity.linear, lead)), lead, index};
            c->samples[i] =
                nd_sample_field(c->store, scene, ahead, pull_now(c->store, scene, index));
        }
    }
}

static void report(nd_tick tick, nd_event_kind kind, uint32_t body, uint32_t from, uint32_t to) {
    if (tick.work->reporting) {
        nd_push(&tick.scene->events,
                ((nd_event){kind, nd_handle_of(tick.scene, body), .from = from, .to = to}));
    }
}

// Empty space between two planets is no planet, so coming back to the same one is no change.
static void note_changes(nd_tick tick, nd_field_store *store, uint32_t body,
                         nd_gravity_sample sample) {
    nd_body_gravity *record = &store->bodies.items[body];
    uint32_t generation = tick.scene->bodies.items[body].generation,
             planet = nd_planet_of(store, sample.field);
    if (record->generation != generation) {
        // A new body's first field is no change. An older one has had the world's gravity.
        *record = generation > store->totals.last_generation
                      ? (nd_body_gravity){generation, planet, .sample = sample}
                      : (nd_body_gravity){.generation = generation};
    }
    if (sample.field.generation != record->sample.field.generation) {
        report(tick, ND_EVENT_FIELD_CHANGE, body, record->sample.field.generation,
               sample.field.generation);
    }
    if (planet != 0 && planet != record->planet) {
        report(tick, ND_EVENT_PLANET_CHANGE, body, record->planet, planet);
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
            report(tick, ND_EVENT_LOST, body, 0, 0);
            record->weightless_since = UINT64_MAX;
        } else {
            nd_bitset_add(&store->stale_bodies, body);
        }
    }
}

static void take_up(nd_tick tick, nd_field_store *store, uint32_t index, nd_gravity_sample sample) {
    nd_rigid_body *body = &tick.scene->bodies.items[index];
    note_changes(tick, store, index, sample);
    if (sample.tied) {
        nd_bitset_add(&store->tied_bodies, index);
    }
    nd_vec3 gravity = nd_sample_acceleration(tick.scene, sample);
    if (nd_bitset_has(&tick.scene->awake, index)) {
        body->gravity = gravity;
    } else if (nd_length(nd_sub(gravity, body->gravity)) > WAKING_SHARE * nd_length(gravity)) {
        body->gravity = gravity;
        nd_activate_body(tick.scene, index);
    }
}

static bool list_bodies(nd_tick tick, nd_field_store *store) {
    const nd_scene *scene = tick.scene;
    nd_bitset_unite(&store->stale_bodies, &scene->awake);
    if (scene->totals.tick % (uint64_t)(scene->rate / CHECKS_PER_SECOND) == 0) {
        nd_bitset_unite(&store->stale_bodies, &store->tied_bodies);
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
    if (!list_bodies(tick, store) || !nd_refill(&store->samples, list->count) ||
        !nd_scene_reserve_events(scene, tick.work->reporting ? EVENTS_EACH * list->count : 0)) {
        return false;
    }
    nd_pool_run(tick.work->pool, list->count, BODY_GRAIN, choose_block,
                &(choosing){tick, store, store->samples.items});
    for (uint32_t i = 0; i < list->count; i++) {
        uint32_t body = list->items[i];
        nd_bitset_remove(&store->stale_bodies, body);
        nd_bitset_remove(&store->tied_bodies, body);
        if (feels_gravity(&scene->bodies.items[body])) {
            take_up(tick, store, body, store->samples.items[i]);
        }
    }
    store->totals.changed = false;
    store->totals.last_generation = last_generation;
    return true;
}
