// The public API that seats characters and stands them up.
#include "seat.h"
#include "character_checks.h"
#include "gravity_step.h"

// Checks that a character may sit on a body. Seats do not form chains, so one pass carries them
// all.
static bool check_seat(const nd_world *world, nd_body character, nd_body body, nd_error *error) {
    const nd_rigid_body *seat = nd_find_body(world, body, error);
    if (!seat) {
        return false;
    }
    const char *problem = body.index == character.index ? "a character cannot sit on itself"
                          : nd_is_seated(seat)
                              ? "a character cannot sit on a seated one: use that one's seat"
                          : nd_has_riders(&world->state.character_store, character.index)
                              ? "a character cannot sit while another sits on it"
                              : NULL;
    return !problem || nd_fail(error, ND_ERROR_ARGUMENT, "%s", problem);
}

bool nd_character_sit(nd_world *world, nd_body character, nd_body body, nd_pose pose,
                      nd_error *error) {
    nd_character_store *store = &world->state.character_store;
    if (!nd_find_character(world, character, error) || !check_seat(world, character, body, error) ||
        !nd_check_point("position", pose.position, ND_MAX_SIZE, error) ||
        !nd_check_pose(&pose, error)) {
        return false;
    }
    if (!nd_reserve_seat(store, character.index, body.index)) {
        return nd_out_of_memory(error);
    }
    nd_take_seat(store, &world->state.scene, character.index, body.index, nd_to_vec3(pose.position),
                 pose.rotation);
    return true;
}

bool nd_character_stand(nd_world *world, nd_body character, const nd_vec3 *position, bool *standing,
                        nd_error *error) {
    if (!nd_find_character(world, character, error) ||
        (position && !nd_check_vector("position", *position, ND_MAX_SIZE, error))) {
        return false;
    }
    nd_scene *scene = &world->state.scene;
    const nd_rigid_body *body = &scene->bodies.items[character.index];
    *standing = !nd_is_seated(body);
    if (!*standing) {
        // The field is chosen again, as the seat may have been teleported since the last tick.
        const nd_field_store *fields = &world->state.field_store;
        nd_gravity_sample sample = nd_choose_field(
            fields, scene, (nd_gravity_query){body->pose.position, 0, character.index},
            nd_current_gravity(fields, scene, character.index));
        *standing = nd_leave_seat(&world->state.character_store, scene, character.index,
                                  nd_sample_acceleration(scene, sample), position);
    }
    return true;
}
