// Checks a mesh file before assimp sees it.
//
// Left to itself, assimp reads "1,5" as a number, skips lines that are indented, and makes what it
// can of a file that is cut off. Each gives a wrong shape and no message.
#ifndef ND_VETTING_H
#define ND_VETTING_H

#include "nadir/assets.h"

#include <stdio.h>

// Each writes a tidy file of the same format, or fails.
typedef bool nd_vetter(nd_file_bytes file, FILE *tidy, nd_error *error);

nd_vetter nd_vet_obj, nd_vet_stl, nd_vet_gltf, nd_vet_glb;

// assimp cuts an OBJ object's name at a space, and muddles two of one name. So it is given this, a
// number, a dash, and the real name in hex.
#define ND_OBJECT_MARK "nadir-object-"

// The name that the file gave a node, or "", from the one that assimp has. For free().
char *nd_own_name(const char *name);

#endif
