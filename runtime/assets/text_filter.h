// Prepares OBJ, MTL and text STL files for assimp, which builds the meshes and materials.
//
// assimp misreads some text with no error. It takes "1,5" and "nan" as numbers, skips an indented
// line, cuts an object's name at a space, and loads what it can of a file that is cut off. So each
// line that matters is checked and copied in a plain form, and errors can name their line. Every
// rule here has a case in tests/api/import.lua or tests/unit/test_model.c.
#ifndef ND_TEXT_FILTER_H
#define ND_TEXT_FILTER_H

#include "model_builder.h"

// These fill in `builder->text` from `builder->file`.
void nd_filter_obj(nd_model_builder *builder);
void nd_filter_stl(nd_model_builder *builder);

#endif
