// The public API for a world's layers: their names, and which of them collide.
#include "checks.h"
#include "rigid_body.h"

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

bool nd_world_layers_collide(const nd_world *world, int layer_a, int layer_b) {
    return !nd_world_layer_name(world, layer_a) || !nd_world_layer_name(world, layer_b) ||
           !(world->state.scene.totals.ignored_layers[layer_a] >> layer_b & 1);
}

bool nd_world_set_collision(nd_world *world, int layer_a, int layer_b, bool collide,
                            nd_error *error) {
    if (!nd_check_range("layer", layer_a, 0, world->layer_count - 1, error) ||
        !nd_check_range("layer", layer_b, 0, world->layer_count - 1, error)) {
        return false;
    }
    if (nd_world_layers_collide(world, layer_a, layer_b) == collide) {
        return true;
    }
    nd_scene *scene = &world->state.scene;
    scene->totals.ignored_layers[layer_a] ^= 1u << layer_b;
    scene->totals.ignored_layers[layer_b] ^= layer_a != layer_b ? 1u << layer_a : 0;
    for (uint32_t i = 0; i < scene->bodies.count; i++) {
        int layer = scene->bodies.items[i].settings.layer;
        if (scene->bodies.items[i].generation != 0 && (layer == layer_a || layer == layer_b)) {
            nd_wake_neighbours(scene, i);
        }
    }
    return true;
}
