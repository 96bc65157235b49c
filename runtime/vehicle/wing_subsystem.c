// The table of functions through which the world copies, hashes and steps its wings.
#include "wing_store.h"

static void init(void *state, const nd_world_def *def) {
    (void)def;
    nd_components_init(&((nd_wing_store *)state)->wings, sizeof(nd_component_header));
}

static void free_state(void *state) {
    nd_components_free(&((nd_wing_store *)state)->wings);
}

static bool reserve_copy(void *to, const void *from) {
    return nd_components_reserve_copy(&((nd_wing_store *)to)->wings,
                                      &((const nd_wing_store *)from)->wings);
}

static void copy(void *to, const void *from) {
    nd_components_copy(&((nd_wing_store *)to)->wings, &((const nd_wing_store *)from)->wings);
}

static uint64_t size(const void *state) {
    return nd_components_size(&((const nd_wing_store *)state)->wings);
}

const nd_subsystem nd_wing_subsystem = {
    .init = init,
    .free = free_state,
    .reserve_copy = reserve_copy,
    .copy = copy,
    .size = size,
};
