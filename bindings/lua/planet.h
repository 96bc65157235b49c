// The planet type: a group of bodies and gravity fields.
#ifndef SCRIPT_PLANET_H
#define SCRIPT_PLANET_H

#include "handles.h"

// Returns the planet at stack position `index`, or a zeroed handle if the value there is nil.
// Raises unless the planet is valid and belongs to `world`.
nd_planet script_check_planet(lua_State *L, int index, const script_world *world);

#endif
