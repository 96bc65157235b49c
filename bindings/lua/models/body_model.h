// Which model each body shows. The world's table WORLD_MODELS has an animator for each such body,
// outside the simulation and its hash.
//
// A snapshot copies that table, and shares the animators in it. A shared animator is never changed:
// it is replaced by a copy.
#ifndef SCRIPT_BODY_MODEL_H
#define SCRIPT_BODY_MODEL_H

#include "animator.h"
#include "handles.h"
#include "model.h"

// The start of an animator's userdata. The nd_animator comes next.
typedef struct script_animator {
    const script_model *model; // The user value ANIMATOR_MODEL keeps this pointer valid.
    nd_animator *state;
    uint32_t capacity; // How many posed nodes there is room for.
    bool is_shared;
} script_animator;

#define ANIMATOR_MODEL 1 // An animator's one user value.

// Returns the body, or the body of the character, that a method was called on. A character at
// stack position 1 is replaced by its body.
const script_body *script_check_shown_body(lua_State *L);

// Pushes and returns the animator of the body at stack position `body`. If the body has no model,
// it pushes nil and returns NULL.
script_animator *script_push_animator(lua_State *L, int body);

// Pushes the animator of the body at stack position 1, and then the file of its model. Raises if it
// has none.
script_animator *script_check_animator(lua_State *L);

// Pushes and returns an animator at rest, for the model at stack position `model`, with room for
// `capacity` posed nodes.
script_animator *script_new_animator(lua_State *L, int model, uint32_t capacity);

// Pops an animator or nil, and makes it that of the body at stack position `body`.
void script_store_animator(lua_State *L, int body);

// Pushes and returns a copy of the animator at stack position `index`, with room for `extra` more
// posed nodes.
script_animator *script_copy_animator(lua_State *L, int index, uint32_t extra);

// Returns the state of the animator at stack position `index`, for changing, with room for `extra`
// more posed nodes. The animator is that of the body at stack position 1.
nd_animator *script_edit_animator(lua_State *L, int index, uint32_t extra);

// Marks each animator of the world at stack position `world` as shared with a snapshot. Returns
// the memory of those that were not shared before.
size_t script_share_animators(lua_State *L, int world);

// Returns the instant that a script sees, which is between two ticks in a camera or a `draw`.
nd_instant script_instant_of(lua_State *L, const script_world *world);

// A Lua state keeps one block of memory to evaluate poses in. script_reserve_pose_memory returns
// true if that has `size` bytes, and otherwise grows it. script_push_pose_memory pushes the block.
bool script_reserve_pose_memory(lua_State *L, size_t size);
void *script_push_pose_memory(lua_State *L, size_t size);

#endif
