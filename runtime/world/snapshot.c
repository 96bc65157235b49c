// A world's state as a whole: saving it, going back to it, and its hash.
#include "digest.h"
#include "world_data.h"

struct nd_snapshot {
    nd_world_identity *identity;
    nd_scene scene;
    nd_field_store sky;
    nd_character_store crowd;
    nd_thruster_store hangar;
    nd_world_bounds fence;
};

// The parts of a world or a snapshot that make up its state.
typedef struct parts {
    nd_scene *scene;
    nd_field_store *sky;
    nd_character_store *crowd;
    nd_thruster_store *hangar;
    nd_world_bounds *fence;
} parts;

#define PARTS_OF(whole)                                                                            \
    ((parts){(nd_scene *)&(whole)->scene, (nd_field_store *)&(whole)->sky,                         \
             (nd_character_store *)&(whole)->crowd, (nd_thruster_store *)&(whole)->hangar,         \
             (nd_world_bounds *)&(whole)->fence})

// Either all of it is copied, or none.
static bool copy_state(parts to, parts from) {
    if (!nd_sky_reserve_copy(to.sky, from.sky) || !nd_reserve(to.crowd, from.crowd->count) ||
        !nd_hangar_reserve_copy(to.hangar, from.hangar) ||
        !nd_fence_reserve_copy(to.fence, from.fence) || !nd_scene_copy(to.scene, from.scene)) {
        return false;
    }
    nd_sky_copy(to.sky, from.sky);
    nd_crowd_copy(to.crowd, from.crowd);
    nd_hangar_copy(to.hangar, from.hangar);
    nd_fence_copy(to.fence, from.fence);
    return true;
}

nd_snapshot *nd_world_snapshot(const nd_world *world, nd_error *error) {
    nd_snapshot *snapshot = nd_allocate(sizeof *snapshot);
    if (snapshot) {
        nd_world_def def = nd_world_describe(world).settings;
        *snapshot = (nd_snapshot){world->identity, nd_scene_empty(&def), .sky = nd_sky_empty(&def)};
        atomic_fetch_add(&world->identity->holders, 1);
    }
    if (!snapshot || !copy_state(PARTS_OF(snapshot), PARTS_OF(world))) {
        nd_snapshot_destroy(snapshot);
        nd_out_of_memory(error);
        return NULL;
    }
    return snapshot;
}

static bool check_owner(const nd_world *world, const nd_snapshot *snapshot, nd_error *error) {
    return snapshot->identity == world->identity ||
           nd_fail(error, ND_ERROR_ARGUMENT, "the snapshot was taken of another world");
}

bool nd_world_snapshot_into(const nd_world *world, nd_snapshot *snapshot, nd_error *error) {
    return check_owner(world, snapshot, error) &&
           (copy_state(PARTS_OF(snapshot), PARTS_OF(world)) || nd_out_of_memory(error));
}

bool nd_world_restore(nd_world *world, const nd_snapshot *snapshot, nd_error *error) {
    return check_owner(world, snapshot, error) &&
           (copy_state(PARTS_OF(world), PARTS_OF(snapshot)) || nd_out_of_memory(error));
}

void nd_snapshot_destroy(nd_snapshot *snapshot) {
    if (snapshot) {
        nd_scene_free(&snapshot->scene);
        nd_sky_free(&snapshot->sky);
        nd_crowd_free(&snapshot->crowd);
        nd_hangar_free(&snapshot->hangar);
        nd_free(&snapshot->fence.outside);
        nd_release_identity(snapshot->identity);
        nd_deallocate(snapshot);
    }
}

uint64_t nd_snapshot_size(const nd_snapshot *snapshot) {
    return sizeof *snapshot + nd_scene_size(&snapshot->scene) + nd_bytes(&snapshot->sky.fields) +
           nd_bytes(&snapshot->sky.feelings) + nd_tree_size(&snapshot->sky.tree) +
           nd_bytes(&snapshot->crowd) + nd_bytes(&snapshot->hangar.thrusters) +
           nd_bytes(&snapshot->hangar.rigs);
}

uint64_t nd_world_hash(const nd_world *world) {
    const nd_scene *scene = &world->scene;
    uint64_t hash = ND_DIGEST_START;
    for (uint32_t i = 0; i < scene->bodies.count; i++) {
        const nd_rigid_body *body = &scene->bodies.items[i];
        if (body->generation == 0) {
            continue;
        }
        nd_point p = body->pose.position;
        nd_quat q = body->pose.rotation;
        const double numbers[] = {p.x,
                                  p.y,
                                  p.z,
                                  q.x,
                                  q.y,
                                  q.z,
                                  q.w,
                                  body->mass,
                                  body->settings.type,
                                  nd_bitset_has(&scene->awake, i)};
        hash = nd_digest_numbers(hash, numbers, sizeof numbers / sizeof *numbers);
        hash =
            nd_digest_vector(nd_digest_vector(hash, body->velocity.linear), body->velocity.angular);
        hash = nd_digest_word(hash, body->settings.shape->digest);
    }
    for (uint32_t i = 0; i < scene->joints.count; i++) {
        const nd_joint_record *joint = &scene->joints.items[i];
        if (joint->generation != 0) {
            hash =
                nd_digest_word(nd_digest_word(nd_digest_word(hash, joint->type), joint->bodies[0]),
                               joint->bodies[1]);
        }
    }
    for (uint32_t i = 0; i < world->crowd.count; i++) {
        hash = nd_digest_character(hash, &world->crowd.items[i]);
    }
    return nd_digest_hangar(nd_digest_sky(hash, &world->sky), &world->hangar);
}
