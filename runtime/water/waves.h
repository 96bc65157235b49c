// Waves on deep water, by Airy's linear theory: a few sine waves, under which the water goes round
// in circles that shrink with depth.
#ifndef ND_WAVES_H
#define ND_WAVES_H

#include "maths.h"
#include "nadir/water.h"

// What a water's waves remember of the gravity at its top.
typedef struct nd_wave_clock {
    // The integral of `rate` over time. A wave's frequency is sqrt(g k), so its phase is
    // sqrt(k) times this, and does not jump when the gravity g changes.
    double reading;
    float rate; // The square root of the gravity's strength.
    nd_vec3 up; // In the frame of the water's body, or of the world if it has none.
} nd_wave_clock;

// Works out a water's sine waves, `time` seconds after the clock's reading, for positions relative
// to `origin`. `frame` is the pose of the water's body, or the identity. The phases depend on the
// frame and not on the volume, so equal waves on adjoining volumes meet.
void nd_make_waves(const nd_water_settings *settings, nd_wave_clock clock, const nd_pose *frame,
                   float time, nd_point origin, nd_wave waves[ND_WAVE_TRAINS]);

typedef struct nd_wave_sample {
    float height;  // How far the surface is above its level at rest.
    nd_vec3 slope; // The gradient of `height`, which is level.
    nd_vec3 velocity, acceleration;
    nd_vec3 spin; // The angular velocity of a raft that lies on the water.
} nd_wave_sample;

// Samples the waves at the point `at` of the surface at rest. The velocity and the acceleration are
// those at `depth` under the surface. The result is a mean over a patch `width` metres across, in
// which much shorter waves cancel.
nd_wave_sample nd_sample_waves(const nd_wave waves[ND_WAVE_TRAINS], nd_vec3 at, nd_vec3 up,
                               float depth, float width);

#endif
