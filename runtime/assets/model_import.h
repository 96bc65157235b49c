// The import that nd_import_model and nd_import_asset share.
#ifndef ND_MODEL_IMPORT_H
#define ND_MODEL_IMPORT_H

#include "model_builder.h"

// Runs an import. The caller fills in the builder's input, from `path` to `geometry_only`, and its
// `error`, and zeroes the rest. Returns NULL on failure.
nd_model *nd_build_model(nd_model_builder *builder);

#endif
