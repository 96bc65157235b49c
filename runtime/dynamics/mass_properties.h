// The mass, centre of mass and inertia that a body's settings give it.
#ifndef ND_MASS_PROPERTIES_H
#define ND_MASS_PROPERTIES_H

#include "nadir/body.h"
#include "shape_data.h"

// Returns the mass that these settings give a dynamic body.
double nd_settings_mass(const nd_body_settings *settings);

// Returns the centre of mass that they give it, in its own frame.
nd_vec3 nd_settings_center(const nd_body_settings *settings);

// Whether they give it another inertia than its shape has at uniform density.
bool nd_settings_change_inertia(const nd_body_settings *settings);

// Returns the principal moments that they give it, for a mass of 1 kg.
nd_principal_inertia nd_settings_inertia(const nd_body_settings *settings);

#endif
