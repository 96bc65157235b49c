// Listing the models that a frame draws.
#ifndef SCRIPT_MODEL_INSTANCES_H
#define SCRIPT_MODEL_INSTANCES_H

#include "context.h"
#include "nadir/view.h"

// Poses each model of the world at stack position `world`, and each ghost that has been shown since
// the last call. It reads `frame->blend`, and sets `frame->models` and `frame->model_count`. Those
// are valid until Lua next runs or allocates, and need the values that this leaves on the stack.
void script_list_models(lua_State *L, int world, nd_frame *frame);

void script_open_model_instances(lua_State *L);

#endif
