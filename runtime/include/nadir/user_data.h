// A pointer of the program's own on each body, such as to the game object that the body stands for.
//
// The simulation never reads it, and the hash leaves it out. A restore keeps the pointer that a
// body has now, and a body that the restore brings back has its pointer again.
#ifndef NADIR_USER_DATA_H
#define NADIR_USER_DATA_H

#include "nadir/body.h"

#ifdef __cplusplus
extern "C" {
#endif

bool nd_body_set_user_data(nd_world *world, nd_body body, void *user_data, nd_error *error);

// Returns a body's pointer, or NULL if it has none. So that an event's bodies can be looked up,
// this also works for a destroyed body, until a later body with the same index is given a pointer.
void *nd_body_get_user_data(const nd_world *world, nd_body body);

#ifdef __cplusplus
}
#endif

#endif
