// The table of functions through which the world copies, hashes and steps its waters.
#include "water_store.h"

static void init(void *state, const nd_world_def *def) {
    (void)def;
    nd_components_init(&((nd_water_store *)state)->waters, sizeof(nd_component_header));
}

static void free_state(void *state) {
    nd_components_free(&((nd_water_store *)state)->waters);
}

static bool reserve_copy(void *to, const void *from) {
    return nd_components_reserve_copy(&((nd_water_store *)to)->waters,
                                      &((const nd_water_store *)from)->waters);
}

static void copy(void *to, const void *from) {
    nd_components_copy(&((nd_water_store *)to)->waters, &((const nd_water_store *)from)->waters);
}

static uint64_t size(const void *state) {
    return nd_components_size(&((const nd_water_store *)state)->waters);
}

const nd_subsystem nd_water_subsystem = {
    .init = init,
    .free = free_state,
    .reserve_copy = reserve_copy,
    .copy = copy,
    .size = size,
};
