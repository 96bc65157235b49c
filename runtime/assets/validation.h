// Validates a mesh file, and writes a cleaned copy of it for assimp to read.
//
// On its own, assimp reads "1,5" as a number, skips indented lines, and loads whatever it can from
// a truncated file. Each of these gives a wrong shape with no error message.
#ifndef ND_VALIDATION_H
#define ND_VALIDATION_H

#include "nadir/assets.h"
#include "text.h"

// Checks `file`, which must not be empty, and appends a cleaned copy in the same format to
// `cleaned`. Returns false if the file is invalid. The caller checks `cleaned->out_of_memory`.
typedef bool nd_validator(nd_file_bytes file, nd_text_buffer *cleaned, nd_error *error);

nd_validator nd_validate_obj, nd_validate_stl, nd_validate_gltf, nd_validate_glb;

// assimp truncates an OBJ object's name at a space, and confuses two objects that share a name. So
// the cleaned file names each object with this prefix, its line number, a dash, and its real name
// in hexadecimal.
#define ND_ENCODED_NAME_PREFIX "nadir-object-"

// Turns the name that assimp reports for a node back into the name in the user's file, which is ""
// if assimp invented the name. Returns NULL if there is no memory. Release the result with free().
char *nd_decode_node_name(const char *name);

#endif
