// Replaces a contact with an edge that does not really stick out by a contact with its face.
#ifndef ND_FACE_CONTACT_H
#define ND_FACE_CONTACT_H

#include "contact_patch.h"
#include "moving_pair.h"

// Fills in `patch`, as nd_find_speculative_points does, with the contact between the fixed shape
// and one face of the moving shape, whose normal is `normal`. A cylinder's cap is its face 0. `gap`
// is that of the contact that is being replaced.
void nd_find_face_contact(const nd_moving_pair *pair, int face, nd_vec3 normal, float gap,
                          nd_contact_patch *patch);

// The lowest gap that a point of such a contact is trusted with. A much deeper point may come from
// the wall below a ledge that the shape rests on, and would throw the shape off.
static inline float nd_face_depth_limit(const nd_moving_pair *pair, float gap) {
    return 4 * nd_min(gap, 0) - pair->graze_depth;
}

// Gives the pair's patch a normal that is only slightly different from its own. The
// points on a round surface move with the normal, or they would apply a torque.
void nd_tilt_contact(const nd_moving_pair *pair, nd_vec3 normal, nd_contact_patch *patch);

#endif
