// The public API for a world's state as a whole: snapshots and the hash.
#include "errors.h"
#include "world_data.h"

struct nd_snapshot {
    nd_world_identity *identity; // The world that the snapshot was taken of.
    nd_world_state state;
    nd_user_pointers user_pointers;
};

// If memory runs out, returns false and leaves the snapshot as it was.
static bool save_into(nd_snapshot *snapshot, const nd_world *world) {
    if (!nd_reserve(&snapshot->user_pointers, world->user_pointers.count) ||
        !nd_state_copy(&snapshot->state, &world->state)) {
        return false;
    }
    nd_copy(&snapshot->user_pointers, &world->user_pointers);
    return true;
}

nd_snapshot *nd_world_snapshot(const nd_world *world, nd_error *error) {
    nd_snapshot *snapshot = nd_allocate(sizeof *snapshot);
    if (snapshot) {
        nd_world_def def = nd_world_describe(world).settings;
        nd_state_init(&snapshot->state, &def);
        snapshot->identity = world->identity;
        atomic_fetch_add(&world->identity->references, 1);
    }
    if (!snapshot || !save_into(snapshot, world)) {
        nd_snapshot_destroy(snapshot);
        nd_out_of_memory(error);
        return NULL;
    }
    return snapshot;
}

static bool check_same_world(const nd_world *world, const nd_snapshot *snapshot, nd_error *error) {
    return snapshot->identity == world->identity ||
           nd_fail(error, ND_ERROR_ARGUMENT, "the snapshot was taken of another world");
}

bool nd_world_snapshot_into(const nd_world *world, nd_snapshot *snapshot, nd_error *error) {
    return check_same_world(world, snapshot, error) &&
           (save_into(snapshot, world) || nd_out_of_memory(error));
}

bool nd_world_restore(nd_world *world, const nd_snapshot *snapshot, nd_error *error) {
    if (!check_same_world(world, snapshot, error)) {
        return false;
    }
    if (!nd_state_copy(&world->state, &snapshot->state)) {
        return nd_out_of_memory(error);
    }
    nd_restore_user_pointers(&world->user_pointers, &snapshot->user_pointers, &world->state.scene);
    return true;
}

void nd_snapshot_destroy(nd_snapshot *snapshot) {
    if (snapshot) {
        nd_state_free(&snapshot->state);
        nd_free(&snapshot->user_pointers);
        nd_release_identity(snapshot->identity);
        nd_deallocate(snapshot);
    }
}

uint64_t nd_snapshot_size(const nd_snapshot *snapshot) {
    return sizeof *snapshot + nd_state_size(&snapshot->state) + nd_bytes(&snapshot->user_pointers);
}

uint64_t nd_world_hash(const nd_world *world) {
    return nd_state_hash(&world->state);
}
