// The model type: an imported file, or a part of it, with its place on a body. It never changes.
#ifndef SCRIPT_MODEL_H
#define SCRIPT_MODEL_H

#include "model_file.h"
#include "node_matrices.h"

typedef struct script_model {
    const script_model_file *file;   // The user value MODEL_FILE keeps this pointer valid.
    nd_placed_model placed;          // Its `model` may be used only while the file's is not NULL.
    uint32_t first_node, node_count; // The nodes that are drawn.
    bool is_tinted;                  // Whether the body's colour multiplies the model's.
    uint32_t tinted_material;        // As in nd_model_instance.
} script_model;

#define MODEL_FILE 1 // A model's one user value.

// Returns the model at stack position `index`.
const script_model *script_check_model(lua_State *L, int index);

// Whether the values at two stack positions are models that look the same, or are both nil.
bool script_is_same_model(lua_State *L, int a, int b);

void script_open_model(lua_State *L);

#endif
