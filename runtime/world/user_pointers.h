// The host's pointers on bodies. They are no part of the simulation's state, so a restore keeps the
// pointer that a body has now. A snapshot's copy is only for the bodies that the restore brings
// back.
#ifndef ND_USER_POINTERS_H
#define ND_USER_POINTERS_H

#include "array.h"
#include "scene.h"

typedef struct nd_user_pointer {
    void *pointer;
    uint32_t generation; // Of the body that it was given to.
} nd_user_pointer;

// By a body's index. It is only as long as the highest index that has had a pointer needs.
typedef ND_ARRAY(nd_user_pointer) nd_user_pointers;

// Call this once `scene` has been restored. `saved` is the snapshot's copy of `pointers`.
void nd_restore_user_pointers(nd_user_pointers *pointers, const nd_user_pointers *saved,
                              const nd_scene *scene);

#endif
