// Keeps a bounce from giving two bodies more energy than they met with.
#ifndef ND_BOUNCE_LIMIT_H
#define ND_BOUNCE_LIMIT_H

#include "contact_kernel.h"

// Weakens the bounce between a manifold's bodies, if it has left them with more energy than they
// had when the tick began. `stopped` holds the velocities of A and B before the bounce. Bodies that
// anything else has pushed in this tick are left alone, since that may have supplied the energy.
void nd_limit_bounce(const nd_scene *scene, const nd_contact_job *job,
                     const nd_gyro_state *gyro_states, const nd_manifold *manifold,
                     const nd_spatial_vector stopped[2]);

#endif
