// The table of functions through which the world copies, hashes and steps its wheels.
#include "wheel_store.h"

static void init(void *state, const nd_world_def *def) {
    (void)def;
    nd_components_init(&((nd_wheel_store *)state)->wheels, sizeof(nd_component_header));
}

static void free_state(void *state) {
    nd_components_free(&((nd_wheel_store *)state)->wheels);
}

static bool reserve_copy(void *to, const void *from) {
    return nd_components_reserve_copy(&((nd_wheel_store *)to)->wheels,
                                      &((const nd_wheel_store *)from)->wheels);
}

static void copy(void *to, const void *from) {
    nd_components_copy(&((nd_wheel_store *)to)->wheels, &((const nd_wheel_store *)from)->wheels);
}

static uint64_t size(const void *state) {
    return nd_components_size(&((const nd_wheel_store *)state)->wheels);
}

const nd_subsystem nd_wheel_subsystem = {
    .init = init,
    .free = free_state,
    .reserve_copy = reserve_copy,
    .copy = copy,
    .size = size,
};
