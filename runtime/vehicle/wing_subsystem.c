// The table of functions through which the world copies, hashes and steps its wings.
#include "hash.h"
#include "value_rows.h"
#include "wing_step.h"

#define SETTING(field) ND_VALUE(nd_wing_settings, field)

const nd_value_row nd_wing_setting_rows[] = {
    {SETTING(at), ND_VALUE_VECTOR, .max = ND_MAX_SIZE, .required = "{ 0, 0, 0 }"},
    {SETTING(area), ND_VALUE_NUMBER, .min = 1e-6, .max = 1e6, .required = "16"},
    {SETTING(normal), .kind = ND_VALUE_DIRECTION},
    {SETTING(forward), .kind = ND_VALUE_DIRECTION},
    {SETTING(aspect_ratio), ND_VALUE_NUMBER, .min = 0.1, .max = 100},
    {SETTING(incidence), ND_VALUE_NUMBER, .min = -ND_PI, .max = ND_PI},
    {SETTING(dihedral), ND_VALUE_NUMBER, .min = -1.5, .max = 1.5},
    {SETTING(stall_angle), ND_VALUE_NUMBER, .min = 0.01, .max = 1},
    {SETTING(zero_lift_drag), ND_VALUE_NUMBER, .max = 10},
    {SETTING(efficiency), ND_VALUE_NUMBER, .min = 0.1, .max = 1},
    {SETTING(flap), ND_VALUE_NUMBER, .max = 1},
    {SETTING(deflection), ND_VALUE_NUMBER, .min = -1, .max = 1},
    {SETTING(aileron), ND_VALUE_NUMBER, .min = -1, .max = 1},
    {0},
};

static void init(void *state, const nd_world_def *def) {
    (void)def;
    nd_wing_store *store = state;
    nd_components_init(&store->wings, sizeof(nd_wing_record));
    store->air.density = ND_DEFAULT_AIR_DENSITY;
}

static void free_state(void *state) {
    nd_wing_store *store = state;
    nd_components_free(&store->wings);
    nd_free(&store->jobs);
    nd_free(&store->panels);
}

static bool reserve_copy(void *to, const void *from) {
    return nd_components_reserve_copy(&((nd_wing_store *)to)->wings,
                                      &((const nd_wing_store *)from)->wings);
}

static void copy(void *to_state, const void *from_state) {
    nd_wing_store *to = to_state;
    const nd_wing_store *from = from_state;
    nd_components_copy(&to->wings, &from->wings);
    to->air = from->air;
    to->next_tick = from->next_tick;
}

static uint64_t size(const void *state) {
    return nd_components_size(&((const nd_wing_store *)state)->wings);
}

static uint64_t hash(const void *state, uint64_t digest) {
    const nd_wing_store *store = state;
    if (!nd_is_zero(store->air.wind) || store->air.density != ND_DEFAULT_AIR_DENSITY) {
        digest = nd_hash_number(nd_hash_vector(digest, store->air.wind), store->air.density);
    }
    for (uint32_t i = 0; i < store->wings.count; i++) {
        const nd_wing_record *wing = nd_wing_at(store, i);
        if (wing->header.generation != 0) {
            digest = nd_hash_values(nd_hash_word(digest, wing->header.body), nd_wing_setting_rows,
                                    &wing->settings);
            digest = nd_hash_vector(nd_hash_vector(digest, wing->reaction.linear),
                                    wing->reaction.angular);
        }
    }
    return digest;
}

static void remove_body(void *state, nd_scene *scene, uint32_t body) {
    (void)scene;
    nd_component_pool *wings = &((nd_wing_store *)state)->wings;
    while (nd_first_component(wings, body) != ND_NONE) {
        nd_components_remove(wings, nd_first_component(wings, body));
    }
}

// What held a body where it was does not hold it in its new place.
static void teleport_body(void *state, nd_scene *scene, uint32_t body, nd_pose origin) {
    (void)scene;
    (void)origin;
    nd_wing_store *store = state;
    uint32_t first = nd_first_component(&store->wings, body);
    if (first != ND_NONE) {
        nd_wing_at(store, first)->reaction = (nd_velocity){0};
    }
}

static bool apply_wings(void *state, const nd_step *step) {
    return nd_apply_wings(step->tick, state);
}

static void measure_reactions(void *state, const nd_step *step) {
    nd_measure_wing_reactions(step->tick.scene, state);
}

const nd_subsystem nd_wing_subsystem = {
    .init = init,
    .free = free_state,
    .reserve_copy = reserve_copy,
    .copy = copy,
    .size = size,
    .hash = hash,
    .remove_body = remove_body,
    .teleport_body = teleport_body,
    .prepare[ND_APPLY_FORCES] = apply_wings,
    .advance[ND_AFTER_SOLVER] = measure_reactions,
};
