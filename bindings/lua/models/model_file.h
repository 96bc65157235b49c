// The Lua value of an imported file. Scripts never see one: they get models that are made from it.
#ifndef SCRIPT_MODEL_FILE_H
#define SCRIPT_MODEL_FILE_H

#include "nadir/model.h"
#include "object.h"

typedef struct script_model_file {
    nd_model *model; // NULL once Lua has collected the value.
} script_model_file;

// The two kinds of thing in a model that scripts refer to by name.
typedef enum script_model_names {
    MODEL_CLIP_NAMES = 1,
    MODEL_NODE_NAMES
} script_model_names;

// Returns the model of the file at stack position `index`.
const nd_model *script_check_model_file(lua_State *L, int index);

// Looks up the string at stack position `name` in the file at `file`. Returns the index of the
// first clip or node of that name, or ND_MODEL_NONE.
uint32_t script_find_model_name(lua_State *L, int file, script_model_names kind, int name);

// Like script_find_model_name, but raises unless the value is a name that the file has.
uint32_t script_check_model_name(lua_State *L, int file, script_model_names kind, int name);

void script_open_model_file(lua_State *L);

#endif
