// Wheels and drivetrains as a subsystem of the world: the table of functions that the world calls.
#include "hash.h"
#include "value_rows.h"
#include "wheel_step.h"

static void init(void *state, const nd_world_def *def) {
    (void)def;
    nd_wheel_store *store = state;
    nd_components_init(&store->wheels, sizeof(nd_wheel_record));
    nd_components_init(&store->drivetrains, sizeof(nd_drivetrain_record));
}

static void free_state(void *state) {
    nd_wheel_store *store = state;
    nd_components_free(&store->wheels);
    nd_components_free(&store->drivetrains);
    nd_free(&store->hulls);
    nd_free(&store->contacts);
}

static bool reserve_copy(void *to_state, const void *from_state) {
    nd_wheel_store *to = to_state;
    const nd_wheel_store *from = from_state;
    return nd_components_reserve_copy(&to->wheels, &from->wheels) &&
           nd_components_reserve_copy(&to->drivetrains, &from->drivetrains);
}

static void copy(void *to_state, const void *from_state) {
    nd_wheel_store *to = to_state;
    const nd_wheel_store *from = from_state;
    nd_components_copy(&to->wheels, &from->wheels);
    nd_components_copy(&to->drivetrains, &from->drivetrains);
}

static uint64_t size(const void *state) {
    const nd_wheel_store *store = state;
    return nd_components_size(&store->wheels) + nd_components_size(&store->drivetrains);
}

static uint64_t hash_wheel(uint64_t digest, const nd_wheel_record *wheel) {
    const nd_tyre *tyre = &wheel->tyre;
    const double numbers[] = {
        wheel->header.body, wheel->drivetrain,  wheel->is_placed, wheel->starts_rolling,
        wheel->compression, wheel->last_load,   wheel->transfer,  tyre->spin,
        tyre->force[0],     tyre->force[1],     tyre->spring[0],  tyre->spring[1],
        tyre->past_peak[0], tyre->past_peak[1], tyre->speed[0],   wheel->angle};
    digest = nd_hash_numbers(digest, numbers, sizeof numbers / sizeof *numbers);
    digest = nd_hash_vector(nd_hash_vector(digest, wheel->normal), wheel->hull_velocity);
    nd_wheel_settings settings = wheel->settings;
    settings.visible = true; // How a wheel looks decides nothing.
    return nd_hash_values(digest, nd_wheel_setting_rows, &settings);
}

static uint64_t hash_list(uint64_t digest, const nd_drivetrain_list *list) {
    for (uint32_t i = 0; i < list->count; i++) {
        digest = nd_hash_number(digest, list->values[i]);
    }
    return nd_hash_word(digest, list->count);
}

static uint64_t hash_drivetrain(uint64_t digest, const nd_drivetrain_record *drivetrain) {
    const double numbers[] = {drivetrain->header.body, drivetrain->shift_left, drivetrain->torque,
                              drivetrain->spin, drivetrain->rpm};
    digest = nd_hash_numbers(digest, numbers, sizeof numbers / sizeof *numbers);
    digest = hash_list(hash_list(digest, &drivetrain->settings.curve), &drivetrain->settings.gears);
    return nd_hash_values(digest, nd_drivetrain_setting_rows, &drivetrain->settings);
}

static uint64_t hash(const void *state, uint64_t digest) {
    const nd_wheel_store *store = state;
    for (uint32_t i = 0; i < store->wheels.count; i++) {
        const nd_wheel_record *wheel = nd_wheel_at(store, i);
        digest = wheel->header.generation != 0 ? hash_wheel(digest, wheel) : digest;
    }
    for (uint32_t i = 0; i < store->drivetrains.count; i++) {
        const nd_drivetrain_record *drivetrain = nd_drivetrain_at(store, i);
        digest = drivetrain->header.generation != 0 ? hash_drivetrain(digest, drivetrain) : digest;
    }
    return digest;
}

static void remove_all(nd_component_pool *pool, uint32_t body) {
    while (nd_first_component(pool, body) != ND_NONE) {
        nd_components_remove(pool, nd_first_component(pool, body));
    }
}

static void remove_body(void *state, nd_scene *scene, uint32_t body) {
    (void)scene;
    nd_wheel_store *store = state;
    remove_all(&store->wheels, body);
    remove_all(&store->drivetrains, body);
}

static void teleport_body(void *state, nd_scene *scene, uint32_t body, nd_pose origin) {
    (void)scene;
    (void)origin;
    nd_wheel_store *store = state;
    ND_EACH_WHEEL (i, store, body) {
        nd_lift_wheel(nd_wheel_at(store, i));
    }
}

static bool prepare(void *state, const nd_step *step) {
    return nd_prepare_wheels(step->tick, state);
}

static void solve(void *state, const nd_step *step, nd_substep substep) {
    nd_substep_wheels(step->tick, state, substep);
}

static void end_tick(void *state, const nd_step *step) {
    nd_end_wheel_tick(step->tick, state);
}

const nd_subsystem nd_wheel_subsystem = {
    .init = init,
    .free = free_state,
    .reserve_copy = reserve_copy,
    .copy = copy,
    .size = size,
    .hash = hash,
    .remove_body = remove_body,
    .teleport_body = teleport_body,
    .prepare[ND_FIND_CONSTRAINTS] = prepare,
    .substep = solve,
    .advance[ND_AFTER_SOLVER] = end_tick,
};
