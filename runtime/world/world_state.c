// The loops that pass each operation on a world's state to all of its subsystems.
#include "world_state.h"

#include "hash.h"

#define ENTRY(type, name, table) {&table, offsetof(nd_world_state, name)},
static const nd_subsystem_entry entries[] = {ND_EACH_SUBSYSTEM(ENTRY)};

#define SUBSYSTEM_COUNT (sizeof entries / sizeof *entries)

// The state of subsystem `i`. As with strchr, it may be written if `state` may.
static void *state_of(const nd_world_state *state, size_t i) {
    return (char *)state + entries[i].offset;
}

void nd_state_init(nd_world_state *state, const nd_world_def *def) {
    for (size_t i = 0; i < SUBSYSTEM_COUNT; i++) {
        if (entries[i].subsystem->init) {
            entries[i].subsystem->init(state_of(state, i), def);
        }
    }
}

void nd_state_free(nd_world_state *state) {
    for (size_t i = 0; i < SUBSYSTEM_COUNT; i++) {
        entries[i].subsystem->free(state_of(state, i));
    }
}

bool nd_state_copy(nd_world_state *to, const nd_world_state *from) {
    for (size_t i = 0; i < SUBSYSTEM_COUNT; i++) {
        if (!entries[i].subsystem->reserve_copy(state_of(to, i), state_of(from, i))) {
            return false;
        }
    }
    for (size_t i = 0; i < SUBSYSTEM_COUNT; i++) {
        entries[i].subsystem->copy(state_of(to, i), state_of(from, i));
    }
    return true;
}

uint64_t nd_state_size(const nd_world_state *state) {
    uint64_t bytes = 0;
    for (size_t i = 0; i < SUBSYSTEM_COUNT; i++) {
        bytes += entries[i].subsystem->size(state_of(state, i));
    }
    return bytes;
}

uint64_t nd_state_hash(const nd_world_state *state) {
    uint64_t digest = ND_HASH_SEED;
    for (size_t i = 0; i < SUBSYSTEM_COUNT; i++) {
        if (entries[i].subsystem->hash) {
            digest = entries[i].subsystem->hash(state_of(state, i), digest);
        }
    }
    return digest;
}

bool nd_state_reserve_body(nd_world_state *state) {
    for (size_t i = 0; i < SUBSYSTEM_COUNT; i++) {
        const nd_subsystem *subsystem = entries[i].subsystem;
        if (subsystem->reserve_body &&
            !subsystem->reserve_body(state_of(state, i), &state->scene)) {
            return false;
        }
    }
    return true;
}

void nd_state_remove_body(nd_world_state *state, uint32_t body) {
    for (size_t i = SUBSYSTEM_COUNT; i-- > 0;) {
        if (entries[i].subsystem->remove_body) {
            entries[i].subsystem->remove_body(state_of(state, i), &state->scene, body);
        }
    }
}

void nd_state_teleport_body(nd_world_state *state, uint32_t body, nd_pose origin) {
    for (size_t i = SUBSYSTEM_COUNT; i-- > 0;) {
        if (entries[i].subsystem->teleport_body) {
            entries[i].subsystem->teleport_body(state_of(state, i), &state->scene, body, origin);
        }
    }
}

nd_step nd_state_begin_step(nd_world_state *state, nd_workspace *work, uint32_t last_generation) {
    return (nd_step){{&state->scene, work}, last_generation, entries, (const char *)state};
}

uint32_t nd_state_max_events(const nd_world_state *state) {
    uint32_t count = 0;
    for (size_t i = 0; i < SUBSYSTEM_COUNT; i++) {
        if (entries[i].subsystem->max_events) {
            count += entries[i].subsystem->max_events(state_of(state, i), &state->scene);
        }
    }
    return count;
}

bool nd_state_prepare(nd_world_state *state, nd_prepare_phase phase, const nd_step *step) {
    for (size_t i = 0; i < SUBSYSTEM_COUNT; i++) {
        const nd_subsystem *subsystem = entries[i].subsystem;
        if (subsystem->prepare[phase] && !subsystem->prepare[phase](state_of(state, i), step)) {
            return false;
        }
    }
    return true;
}

void nd_state_cancel(nd_world_state *state, const nd_step *step) {
    for (size_t i = SUBSYSTEM_COUNT; i-- > 0;) {
        if (entries[i].subsystem->cancel) {
            entries[i].subsystem->cancel(state_of(state, i), step);
        }
    }
}

void nd_state_substep(nd_world_state *state, const nd_step *step, nd_substep substep) {
    for (size_t i = 0; i < SUBSYSTEM_COUNT; i++) {
        if (entries[i].subsystem->substep) {
            entries[i].subsystem->substep(state_of(state, i), step, substep);
        }
    }
}

void nd_state_advance(nd_world_state *state, nd_advance_phase phase, const nd_step *step) {
    for (size_t i = 0; i < SUBSYSTEM_COUNT; i++) {
        if (entries[i].subsystem->advance[phase]) {
            entries[i].subsystem->advance[phase](state_of(state, i), step);
        }
    }
}
