// The methods of bodies and characters that play clips.
#ifndef SCRIPT_ANIMATE_H
#define SCRIPT_ANIMATE_H

#include "context.h"

void script_open_animate(lua_State *L);

#endif
