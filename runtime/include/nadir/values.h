// The plain values of the API, its limits, and elementary functions that are the same everywhere.
//
// Units are metres, kilograms, seconds and radians. Axes are right-handed, with +Y up and -Z
// forward. A place in the world is a double; everything relative to such a place is a float.
#ifndef NADIR_VALUES_H
#define NADIR_VALUES_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define ND_MIN_SIZE 1e-3    // m. The smallest radius or side of a shape.
#define ND_MAX_SIZE 1e6     // m. The largest, and the reach of a vertex from its origin.
#define ND_MAX_POSITION 1e9 // m, on each axis: the world's extent. A body stops there.
#define ND_MIN_MASS 1e-9    // kg. With ND_MAX_MASS, keeps products of masses within a float.
#define ND_MAX_MASS 1e15    // kg.
#define ND_MAX_SPEED 1e4    // m/s. Faster bodies are slowed to this.
#define ND_MAX_SPIN 1e3     // rad/s. Likewise.
#define ND_MAX_GRAVITY 1e6  // m/s^2, on each axis.
#define ND_MAX_FORCE 1e30   // On each axis, in the unit of its force mode.

typedef struct nd_vec3 {
    float x, y, z;
} nd_vec3;

typedef struct nd_point {
    double x, y, z;
} nd_point;

typedef struct nd_quat {
    float x, y, z, w;
} nd_quat;

typedef struct nd_pose {
    nd_point position;
    nd_quat rotation;
} nd_pose;

// A box along the world's axes.
typedef struct nd_region {
    nd_point low, high;
} nd_region;

// Red, green and blue in sRGB, each from 0 to 1.
typedef struct nd_color {
    float red, green, blue;
} nd_color;

// Unlike the C library's, these give the same bits on every machine.
void nd_sin_cos(double angle, double *sine, double *cosine);
double nd_atan2(double y, double x);
double nd_exp(double x);

#ifdef __cplusplus
}
#endif

#endif
