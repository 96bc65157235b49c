// The public API that creates and destroys a world, and reads and changes its settings.
#include "checks.h"

#include "island.h"
#include "processor.h"

// The most threads that a world takes by default. A tick is usually too short to share among more.
#define DEFAULT_MAX_THREADS 8
#define MAX_LOST_IN_SPACE_TIME 1e9 // Seconds.

nd_world_def nd_world_defaults(void) {
    return (nd_world_def){.gravity = {0, -9.81f, 0},
                          .rate = 60,
                          .sleep = true,
                          .lost_in_space_time = 3,
                          .bounds = {{-ND_MAX_POSITION, -ND_MAX_POSITION, -ND_MAX_POSITION},
                                     {ND_MAX_POSITION, ND_MAX_POSITION, ND_MAX_POSITION}}};
}

static bool check_bounds(nd_region bounds, nd_error *error) {
    nd_point low = bounds.low, high = bounds.high;
    return nd_check_point("bounds", low, ND_MAX_POSITION, error) &&
           nd_check_point("bounds", high, ND_MAX_POSITION, error) &&
           ((low.x < high.x && low.y < high.y && low.z < high.z) ||
            nd_fail(
                error, ND_ERROR_ARGUMENT,
                "bounds must run from less to more on each axis, got (%g, %g, %g) to (%g, %g, %g)",
                low.x, low.y, low.z, high.x, high.y, high.z));
}

// Returns a definition's bounds, with all zeros replaced by the world's whole extent.
static nd_region bounds_of(const nd_world_def *def) {
    nd_point low = def->bounds.low, high = def->bounds.high;
    bool given =
        low.x != 0 || low.y != 0 || low.z != 0 || high.x != 0 || high.y != 0 || high.z != 0;
    return given ? def->bounds : nd_world_defaults().bounds;
}

static bool check_def(const nd_world_def *def, nd_error *error) {
    if (def->lanes != 0 && def->lanes != 4 && def->lanes != 8 && def->lanes != 16) {
        return nd_fail(error, ND_ERROR_ARGUMENT, "lanes must be 4, 8 or 16, got %d", def->lanes);
    }
    if (def->lanes > nd_widest_lanes()) {
        return nd_fail(error, ND_ERROR_PLATFORM, "this processor has at most %d lanes, not %d",
                       nd_widest_lanes(), def->lanes);
    }
    return nd_check_vector("gravity", def->gravity, ND_MAX_GRAVITY, error) &&
           check_bounds(bounds_of(def), error) &&
           nd_check_range("rate", def->rate, ND_MIN_RATE, ND_MAX_RATE, error) &&
           nd_check_range("lost_in_space_time", def->lost_in_space_time, 0, MAX_LOST_IN_SPACE_TIME,
                          error) &&
           (def->substeps == 0 ||
            nd_check_range("substeps", def->substeps, 1, ND_MAX_SUBSTEPS, error)) &&
           (def->threads == 0 || nd_check_range("threads", def->threads, 1, ND_MAX_THREADS, error));
}

nd_world *nd_world_create(const nd_world_def *def, nd_error *error) {
    if (!check_def(def, error)) {
        return NULL;
    }
    int threads = def->threads;
    if (threads == 0) {
        threads = nd_processor_count();
        threads = threads < DEFAULT_MAX_THREADS ? threads : DEFAULT_MAX_THREADS;
    }
    nd_world *world = nd_allocate(sizeof *world);
    nd_world_identity *identity = world ? nd_allocate(sizeof *identity) : NULL;
    if (!identity ||
        !nd_workspace_init(&world->work, threads, def->lanes ? def->lanes : nd_widest_lanes())) {
        nd_deallocate(identity);
        nd_deallocate(world);
        nd_out_of_memory(error);
        return NULL;
    }
    nd_world_def resolved = *def;
    resolved.bounds = bounds_of(def);
    nd_state_init(&world->state, &resolved);
    world->identity = identity;
    atomic_init(&identity->references, 1);
    world->lost_in_space_time = def->lost_in_space_time;
    nd_world_add_layer(world, "default", NULL);
    nd_world_add_layer(world, "ground", NULL);
    return world;
}

void nd_world_destroy(nd_world *world) {
    if (world) {
        nd_workspace_free(&world->work);
        nd_state_free(&world->state);
        nd_free(&world->user_pointers);
        nd_release_identity(world->identity);
        nd_deallocate(world);
    }
}

nd_world_info nd_world_describe(const nd_world *world) {
    const nd_scene *scene = &world->state.scene;
    return (nd_world_info){
        .settings = {scene->totals.gravity, scene->rate, scene->sleep, (int)world->work.threads,
                     (int)world->work.kernel->lanes, scene->substeps, world->lost_in_space_time,
                     world->state.bounds.region},
        .tick = scene->totals.tick,
        .bodies = scene->totals.bodies,
        .pairs = scene->totals.pairs,
        .manifolds = scene->totals.manifolds,
    };
}

void nd_world_report_events(nd_world *world, bool on) {
    world->work.events_enabled = on;
}

void nd_world_restart_events(nd_world *world) {
    nd_scene *scene = &world->state.scene;
    for (uint32_t i = 0; i < scene->touches.count; i++) {
        scene->touches.items[i] = (nd_touch_state){0};
    }
    scene->totals.touching_pairs = 0;
    scene->events.count = scene->totals.delivered_events;
    nd_forget_outside(&world->state.bounds);
}

uint32_t nd_world_events(const nd_world *world, const nd_event **events) {
    *events = world->state.scene.events.items;
    return world->state.scene.totals.delivered_events;
}

uint32_t nd_world_count_awake(const nd_world *world) {
    return nd_bitset_size(&world->state.scene.awake);
}

bool nd_world_set_bounds(nd_world *world, nd_region bounds, nd_error *error) {
    if (!check_bounds(bounds, error)) {
        return false;
    }
    world->state.bounds.region = bounds;
    world->state.bounds.changed = true;
    return true;
}

bool nd_world_set_gravity(nd_world *world, nd_vec3 gravity, nd_error *error) {
    if (!nd_check_vector("gravity", gravity, ND_MAX_GRAVITY, error)) {
        return false;
    }
    nd_scene *scene = &world->state.scene;
    if (nd_is_zero(nd_sub(gravity, scene->totals.gravity))) {
        return true;
    }
    scene->totals.gravity = gravity;
    world->state.field_store.totals.changed = true;
    for (uint32_t i = 0; i < scene->bodies.count; i++) {
        scene->bodies.items[i].gravity = gravity;
        if (nd_is_dynamic(&scene->bodies.items[i])) {
            nd_wake(scene, i);
            scene->bodies.items[i].rest_time = 0;
        }
    }
    return true;
}
