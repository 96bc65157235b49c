// The API's basic value types, its numeric limits, and deterministic elementary functions.
//
// Units are metres, kilograms, seconds and radians. Axes are right-handed, with +Y up and -Z
// forward. A position in the world is an nd_point, in doubles, so that it stays precise far from
// the origin. Everything relative to such a position is an nd_vec3, in floats.
#ifndef NADIR_VALUES_H
#define NADIR_VALUES_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// The smallest radius or side of a shape, in m.
#define ND_MIN_SIZE 1e-3
// The largest radius or side of a shape, and the largest coordinate of a vertex, in m.
#define ND_MAX_SIZE 1e6
// The world's extent on each axis, in m. A body that reaches it stops there.
#define ND_MAX_POSITION 1e9
// The range of a body's mass, in kg. Within it, products of masses fit in a float.
#define ND_MIN_MASS 1e-9
#define ND_MAX_MASS 1e15
// The highest linear speed, in m/s. Faster bodies are slowed to it.
#define ND_MAX_SPEED 1e4
// The highest angular speed, in rad/s. Bodies that spin faster are slowed to it.
#define ND_MAX_SPIN 1e3
// The strongest gravity on each axis, in m/s^2.
#define ND_MAX_GRAVITY 1e6
// The largest force on each axis, in the unit of the force mode that it is applied with.
#define ND_MAX_FORCE 1e30

// A direction, velocity, size or offset.
typedef struct nd_vec3 {
    float x, y, z;
} nd_vec3;

// A position in the world.
typedef struct nd_point {
    double x, y, z;
} nd_point;

// A rotation, as a unit quaternion. The identity is {0, 0, 0, 1}.
typedef struct nd_quat {
    float x, y, z, w;
} nd_quat;

// A position and a rotation: a rigid transform from local space to the world.
typedef struct nd_pose {
    nd_point position;
    nd_quat rotation;
} nd_pose;

// An axis-aligned box in the world, as its minimum and maximum corners.
typedef struct nd_region {
    nd_point low, high;
} nd_region;

// Red, green and blue in sRGB, each from 0 to 1.
typedef struct nd_color {
    float red, green, blue;
} nd_color;

// Sine and cosine, arctangent and exponential. Unlike the C library's functions, these give the
// same bits on every machine, so use them for any value that feeds a deterministic simulation.
void nd_sin_cos(double angle, double *sine, double *cosine);
double nd_atan2(double y, double x);
double nd_exp(double x);

#ifdef __cplusplus
}
#endif

#endif
