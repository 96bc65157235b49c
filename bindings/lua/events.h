// Handing the simulation's events to the Lua library.
#ifndef SCRIPT_EVENTS_H
#define SCRIPT_EVENTS_H

#include "context.h"

// Passes the last tick's events to the Lua library, which calls their handlers. The world is at
// stack position 1. If a handler raises an error, this returns false with the error on the stack.
bool script_deliver_events(lua_State *L);

#endif
