// Seats: a seated character is fixed in the frame of another body, which is called its seat.
//
// It makes no plan. Its body is kinematic and collides with nothing, and is put in its place once
// the seat has made its last move of the tick. A seat is never itself a seated character.
#ifndef ND_SEAT_H
#define ND_SEAT_H

#include "character_store.h"

// Makes room to seat the character that has the body `rider` on the body `seat`. Returns false for
// lack of memory.
bool nd_reserve_seat(nd_character_store *store, uint32_t rider, uint32_t seat);

// Seats a character, with its feet at `position` and `rotation` in the seat's frame. It leaves any
// seat that it had. This reorders the store's characters, as does leaving a seat.
void nd_take_seat(nd_character_store *store, nd_scene *scene, uint32_t rider, uint32_t seat,
                  nd_vec3 position, nd_quat rotation);

// Stands a seated character up, against `gravity`, at the nearest place where it fits. `wanted` is
// a place for its feet to try first, in the seat's frame, or NULL. Returns false, and changes
// nothing, if there is no room.
bool nd_leave_seat(nd_character_store *store, nd_scene *scene, uint32_t rider, nd_vec3 gravity,
                   const nd_vec3 *wanted);

// Whether any character sits on a body.
bool nd_has_riders(const nd_character_store *store, uint32_t body);

// Moves the characters that sit on a body, which may be about to teleport, to go with the pose
// `origin`.
void nd_teleport_riders(nd_character_store *store, nd_scene *scene, uint32_t seat, nd_pose origin);

// Call this before a seated character's own body is teleported to `center`. If that moves it, the
// character leaves its seat. If not, it turns in its seat.
void nd_teleport_seated(nd_character_store *store, nd_scene *scene, uint32_t rider, nd_pose center);

// Call this before a body is removed. Those who sit on it stand, and it leaves its own seat.
void nd_remove_from_seats(nd_character_store *store, nd_scene *scene, uint32_t body);

// The phase of a tick that moves seated characters with their seats.
void nd_carry_riders(void *subsystem_state, const nd_step *step);

#endif
