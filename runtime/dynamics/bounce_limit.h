// Keeps a bounce from giving bodies more energy than they met with.
#ifndef ND_BOUNCE_LIMIT_H
#define ND_BOUNCE_LIMIT_H

#include "restitution.h"

// Weakens the bounces of each small group of bodies that they have left with more energy than it
// had when the tick began. A group that anything else has pushed in this tick is left alone.
void nd_limit_bounces(const nd_scene *scene, const nd_contact_job *job,
                      const nd_gyro_state *gyro_states, const nd_impact_arrays *arrays);

#endif
