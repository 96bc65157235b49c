// The names of a world's layers.
#include "world_data.h"

int nd_world_find_layer(const nd_world *world, const char *name) {
    for (int layer = 0; layer < world->layer_count; layer++) {
        if (strcmp(world->layers[layer], name) == 0) {
            return layer;
        }
    }
    return -1;
}

int nd_world_add_layer(nd_world *world, const char *name, nd_error *error) {
    int layer = nd_world_find_layer(world, name);
    if (layer >= 0) {
        return layer;
    }
    size_t length = strlen(name);
    if (length == 0 || length > ND_MAX_LAYER_NAME) {
        nd_set_error(error, ND_ERROR_ARGUMENT,
                     "a layer's name must have from 1 to %d bytes, got %zu", ND_MAX_LAYER_NAME,
                     length);
        return -1;
    }
    if (world->layer_count == ND_MAX_LAYERS) {
        nd_set_error(error, ND_ERROR_ARGUMENT, "no room for layer '%s': a world has at most %d",
                     name, ND_MAX_LAYERS);
        return -1;
    }
    memcpy(world->layers[world->layer_count], name, length + 1);
    return world->layer_count++;
}

const char *nd_world_layer_name(const nd_world *world, int layer) {
    return layer >= 0 && layer < world->layer_count ? world->layers[layer] : NULL;
}
