// Water: volumes that give dynamic bodies buoyancy and drag.
//
// The water fills its volume, and its surface is the side that faces away from local gravity. Where
// volumes overlap, only the smallest counts, or the newest if they are equal.
#ifndef NADIR_WATER_H
#define NADIR_WATER_H

#include "nadir/body.h"

#ifdef __cplusplus
extern "C" {
#endif

#define ND_MAX_WATERS 65536 // Waters in one world.
#define ND_WAVE_TRAINS 3    // Sine waves that make up one water's waves.

// A handle to a water, with the same rules as nd_body.
typedef struct nd_water {
    uint32_t index;
    uint32_t generation;
} nd_water;

// Start from nd_water_defaults(), and set `volume`.
typedef struct nd_water_settings {
    nd_shape *volume; // A solid shape. The water holds its own reference.
    // The body that the water moves with, or all zeros. The position, rotation, flow and wave
    // direction are then in its frame. The water does not act on it, and is destroyed with it.
    nd_body body;
    nd_point position;
    nd_quat rotation;
    float density; // kg/m^3.
    nd_vec3 flow;  // The current, in m/s. `rotation` does not turn it.
    float drag;    // Multiplies all the resistance to motion through the water.
    // The most that a crest is above a trough, and the distance between crests, in metres.
    float wave_height, wave_length;
    nd_vec3 wave_direction; // Where the waves travel. Only its level part counts.
    float wave_chop;        // The share of the height that is in shorter waves which cross those.
    nd_color color;
    float transparency; // From 0 to 1: how much of the water's usual opacity is taken away.
} nd_water_settings;

typedef struct nd_water_state {
    float wave_period; // Seconds between crests. It is infinite if there are no waves or gravity.
} nd_water_state;

nd_water_settings nd_water_defaults(void);
bool nd_water_create(nd_world *world, const nd_water_settings *settings, nd_water *water,
                     nd_error *error);
bool nd_water_destroy(nd_world *world, nd_water water, nd_error *error);
// Either `settings` or `state` may be NULL.
bool nd_water_get(const nd_world *world, nd_water water, nd_water_settings *settings,
                  nd_water_state *state, nd_error *error);
bool nd_water_set(nd_world *world, nd_water water, const nd_water_settings *settings,
                  nd_error *error);
// Iterates over a world's waters, as nd_body_next does over its bodies.
bool nd_water_next(const nd_world *world, nd_water *water);

// The water at one point.
typedef struct nd_water_sample {
    nd_water water;   // All zeros if the point is dry, and then so is the rest.
    float depth;      // How far the surface is above the point, through any waters in between.
    float density;    // kg/m^3.
    nd_vec3 velocity; // The flow, the motion of the waves, and that of the water's body.
    nd_vec3 up;       // The direction in which `depth` was measured.
} nd_water_sample;

bool nd_world_water_at(const nd_world *world, nd_point point, nd_water_sample *sample,
                       nd_error *error);

// Gets the fraction of a body's volume that is under water, from 0 to 1. The body may be of any
// type. A mesh or a heightfield has no volume, and gives 0.
bool nd_body_get_submerged(const nd_world *world, nd_body body, float *fraction, nd_error *error);

// What the water does to a body in its present pose and motion, in world axes.
typedef struct nd_water_forces {
    float displaced_mass; // kg. If this is 0, so is the rest.
    nd_point center;      // The centre of buoyancy.
    nd_vec3 buoyancy, drag;
    nd_vec3 torque; // That of both forces, about the centre of mass.
} nd_water_forces;

// Water acts only on dynamic bodies that are not characters. Any other gives all zeros.
bool nd_body_get_water_forces(const nd_world *world, nd_body body, nd_water_forces *forces,
                              nd_error *error);

// One sine wave. It raises the surface at x by amplitude * cos(dot(wavenumber, x) + phase).
typedef struct nd_wave {
    nd_vec3 wavenumber; // Points where the wave travels. Its length is 2 pi over the wavelength.
    float amplitude, phase;
    float frequency; // How fast the phase falls, in rad/s.
} nd_wave;

// Where a water is at one moment, in the world's axes.
typedef struct nd_water_placement {
    nd_pose pose;                  // The pose of the volume.
    nd_wave waves[ND_WAVE_TRAINS]; // All zeros in still water.
} nd_water_placement;

// Gets what is needed to draw a water. `blend` is as for nd_body_get_blended_pose. The waves take
// positions relative to `origin`: pass the camera's, to stay precise far out.
bool nd_water_get_placement(const nd_world *world, nd_water water, float blend, nd_point origin,
                            nd_water_placement *placement, nd_error *error);

#ifdef __cplusplus
}
#endif

#endif
