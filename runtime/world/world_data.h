// The definition of nd_world, which the public headers leave opaque.
#ifndef ND_WORLD_DATA_H
#define ND_WORLD_DATA_H

#include "user_pointers.h"
#include "world_state.h"

#include <stdatomic.h>

// A reference-counted token that a world shares with its snapshots, to tell them from the snapshots
// of other worlds. The world's own address would not do: a later world may be given the same one.
typedef struct nd_world_identity {
    atomic_uint references;
} nd_world_identity;

static inline void nd_release_identity(nd_world_identity *identity) {
    if (identity && atomic_fetch_sub(&identity->references, 1) == 1) {
        nd_deallocate(identity);
    }
}

struct nd_world {
    nd_workspace work;
    double *profile;    // The array given to nd_world_profile, or NULL.
    double phase_start; // When the current phase began, in seconds, if there is a profile.
    double lost_in_space_time;
    nd_world_state state;
    nd_world_identity *identity;
    nd_user_pointers user_pointers;
    // The rest stays out of snapshots, so that after a restore no generation or layer number can be
    // given out a second time with another meaning.
    uint32_t last_generation;
    int layer_count;
    char layers[ND_MAX_LAYERS][ND_MAX_LAYER_NAME + 1];
};

#endif
