// Adds a model's textures. They are checked by their headers, and are not decoded.
#ifndef ND_IMAGE_H
#define ND_IMAGE_H

#include "model_builder.h"

// Copies an image file into the model, and returns its index there. `name` is for messages.
uint32_t nd_add_image(nd_model_builder *builder, const char *name, nd_file_bytes file);

#endif
