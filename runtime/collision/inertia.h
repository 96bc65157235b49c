// Inertia tensors: conditioning and inverting one, moving one, and finding its principal axes.
#ifndef ND_INERTIA_H
#define ND_INERTIA_H

#include "maths.h"

// The inertia of 1 kg about its centre of mass, in the axes of its shape.
typedef struct nd_inertia {
    nd_sym3 tensor, inverse;
    // The most that the difference of two principal moments is, over the third. It sets how fast a
    // spin precesses. No real body exceeds 1, so any value under that is stored as 1.
    float asymmetry;
    bool isotropic; // Whether the inertia is the same about every axis.
} nd_inertia;

// An inertia tensor as its moments about three perpendicular axes.
typedef struct nd_principal_inertia {
    nd_vec3 moments;
    nd_quat rotation; // Turns X, Y and Z onto those axes.
} nd_principal_inertia;

// A quantity of matter: how much there is, and how it is spread.
typedef struct nd_mass_distribution {
    double amount; // A mass or a volume.
    nd_vec3 center;
    nd_sym3 tensor; // The inertia of one unit of `amount`, about `center`.
} nd_mass_distribution;

// Makes the inertia of a real body from its tensor.
nd_inertia nd_make_inertia(nd_sym3 m);
// Makes an inertia from any three positive moments, even ones that no real body has.
nd_inertia nd_inertia_from_moments(nd_principal_inertia principal);

// Diagonalises a tensor. A tensor that is diagonal already keeps its axes and their order.
nd_principal_inertia nd_principal_axes(nd_sym3 tensor);

// Returns `sum` plus `share` of an inertia whose centre is at `arm`: the parallel axis theorem.
nd_sym3 nd_add_inertia(nd_sym3 sum, nd_sym3 own, nd_vec3 arm, float share);

// Returns two distributions taken together. Their amounts must not both be zero.
nd_mass_distribution nd_combine_masses(nd_mass_distribution a, nd_mass_distribution b);

#endif
