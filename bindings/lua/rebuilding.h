// What a level's `build` sees when it runs again after a reload.
//
// Play has moved the bodies since the first run. If `build` saw that, then anything that it places
// relative to another body, or by a raycast, would move each time the file is saved. So `build`
// sees the world as it did the first time: a body is at the pose that it was declared with, and a
// query finds only the bodies that have been declared so far.
//
// Each function here does nothing unless the world is being rebuilt. Where `feet` is true, the pose
// is that of a character, whose origin is at its feet, and not that of the character's body.
#ifndef SCRIPT_REBUILDING_H
#define SCRIPT_REBUILDING_H

#include "handles.h"

// Records the pose that `build` has just declared for a body. With a NULL `pose`, it records that
// the script has moved the body itself, and so should see where the body really is.
void script_set_declared_pose(lua_State *L, const script_body *body, bool feet,
                              const nd_pose *pose);

// Replaces `*pose` with the pose that was recorded for the body, if there is one.
void script_use_declared_pose(lua_State *L, const script_body *body, bool feet, nd_pose *pose);

// Makes a query's filter ignore the bodies that have not been declared again yet, and those that
// play has moved from their declared poses. The query must be made by the running binding.
void script_ignore_undeclared_bodies(lua_State *L, const script_world *world, nd_filter *filter);

#endif
