// Explosions: finds the bodies that overlap a sphere, and gives each an impulse.
#include "checks.h"
#include "nadir/query.h"

static void apply_blast(nd_world *world, nd_explosion explosion, const nd_hit *hit) {
    const nd_rigid_body *body = &world->state.scene.bodies.items[hit->body.index];
    // If the centre of the blast is inside the body, the nearest point gives no direction, so the
    // body is pushed at its centre of mass.
    bool inside = hit->distance >= explosion.radius * (1 - 1e-5);
    nd_point at = inside ? body->pose.position : hit->point;
    nd_vec3 up = nd_normalize_or(nd_negate(body->gravity), (nd_vec3){0, 1, 0});
    nd_vec3 away = nd_normalize_or(nd_displacement(explosion.position, at), up);
    float distance = inside ? 0 : nd_length(nd_displacement(explosion.position, at));
    float impulse = explosion.impulse * nd_max(1 - distance / explosion.radius, 0);
    nd_body_add_force_at(world, hit->body, nd_scale(away, impulse), at, ND_IMPULSE, NULL);
    if (body->character != ND_NONE) {
        nd_stun_character(&world->state.character_store.characters.items[body->character],
                          fabsf(impulse) * body->inverse_mass);
    }
}

bool nd_world_explode(nd_world *world, nd_explosion explosion, const nd_filter *filter,
                      nd_error *error) {
    if (!nd_check_range("impulse", explosion.impulse, -ND_MAX_FORCE, ND_MAX_FORCE, error)) {
        return false;
    }
    nd_shape *sphere = nd_sphere_create(explosion.radius, error);
    nd_pose pose = {explosion.position, ND_IDENTITY};
    uint32_t count = 0;
    bool ok = sphere && nd_world_overlap(world, sphere, pose, filter, NULL, 0, &count, error);
    nd_hit *hits = ok ? nd_allocate(count * sizeof *hits) : NULL;
    ok = ok && (hits || nd_out_of_memory(error)) &&
         nd_world_overlap(world, sphere, pose, filter, hits, count, &count, error);
    for (uint32_t i = 0; ok && i < count; i++) {
        apply_blast(world, explosion, &hits[i]);
    }
    nd_deallocate(hits);
    nd_shape_release(sphere);
    return ok;
}
