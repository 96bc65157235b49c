// While `build` runs again, it sees the world as it did the first time: each body where it was
// declared, and to a query, only those that have been declared so far. Otherwise whatever it places
// by looking at something else would move at every save.
#ifndef SCRIPT_REBUILDING_H
#define SCRIPT_REBUILDING_H

#include "handles.h"

// Sets `rebuilding(world or nil)` in the table on top of the stack.
void script_open_rebuilding(lua_State *L);

// Each does nothing unless the body's world is being rebuilt. `feet` means a character's pose, and
// not its body's. With no pose, the script has moved the body itself, and sees where it really is.
void script_set_declared_pose(lua_State *L, const script_body *body, bool feet,
                              const nd_pose *pose);
void script_use_declared_pose(lua_State *L, const script_body *body, bool feet, nd_pose *pose);

// May leave scratch memory on the stack.
void script_ignore_undeclared_bodies(lua_State *L, const script_world *world, nd_filter *filter);

#endif
