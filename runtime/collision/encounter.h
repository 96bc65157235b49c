// Contact between two convex shapes over one tick, while one moves in a straight line.
//
// A contact that is found before the shapes touch is a plane that they may not cross. Taken from
// where they are now, that plane can be wrong: it stops a shape that would have flown past a
// corner, and trips one that slides over a seam. So the shapes are first brought forward to where
// they really meet, and the plane is taken there.
#ifndef ND_ENCOUNTER_H
#define ND_ENCOUNTER_H

#include "clip.h"

typedef struct nd_encounter {
    // Both are in the frame of `fixed`, which is the first shape of the axis and the patch.
    const nd_convex *fixed;
    nd_placed_convex *moving;
    nd_vec3 travel;
    float margin; // Points count if they come this near.
    float graze;  // A passing overlap up to this deep is not a hit.

    // Set by nd_encounter_approach.
    nd_axis axis;
    float time;      // The share of `travel` that `moving` has been shifted by.
    float first_gap; // Before it was shifted.
} nd_encounter;

// Finds the axis. Returns false if the shapes stay more than the margin apart.
bool nd_encounter_approach(nd_encounter *encounter);

// The points for `encounter->axis`, with their gaps taken back to the start of the tick. They lie
// on the fixed shape, and the normal points into it.
void nd_encounter_points(const nd_encounter *encounter, nd_patch *patch);

// Brings the shapes to where they overlap by `depth`, and sets the axis there. Returns false if
// that is not before the time `latest`. With no travel, it tells whether they overlap.
bool nd_encounter_strike(nd_encounter *encounter, float depth, float latest);

// The axis, pointing into the fixed shape.
nd_vec3 nd_encounter_normal(const nd_encounter *encounter);

// The middle of where the moving shape, as it is now, is nearest to the fixed one.
nd_vec3 nd_encounter_nearest(nd_encounter *encounter);

#endif
