// Finds where a character can stand when it leaves its seat.
#ifndef ND_SEAT_EXIT_H
#define ND_SEAT_EXIT_H

#include "move_state.h"

// Sets `center` to the nearest pose at which the character's body is upright along `up`, overlaps
// nothing, and is not behind a wall from the body `seat`. If `wanted` is not NULL, that place for
// the feet is tried first. It is in the seat's frame. Returns false if there is no room.
bool nd_find_seat_exit(const nd_scene *scene, const nd_character *character, uint32_t seat,
                       nd_vec3 up, const nd_vec3 *wanted, nd_pose *center);

#endif
