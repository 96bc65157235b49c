// The argument check that the public calls on characters share.
#ifndef ND_CHARACTER_CHECKS_H
#define ND_CHARACTER_CHECKS_H

#include "checks.h"

// Returns the record of the character that has a body, or NULL if there is none.
static inline nd_character *nd_find_character(const nd_world *world, nd_body handle,
                                              nd_error *error) {
    const nd_rigid_body *body = nd_find_body(world, handle, error);
    if (body && body->character == ND_NONE) {
        nd_set_error(error, ND_ERROR_ARGUMENT, "the body is not a character's");
    }
    return body && body->character != ND_NONE
               ? &world->state.character_store.characters.items[body->character]
               : NULL;
}

#endif
