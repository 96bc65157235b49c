// Sorts all that is translucent in a frame, whether shapes, flames or models, from far to near.
#ifndef ND_TRANSLUCENCY_H
#define ND_TRANSLUCENCY_H

#include "mesh_batch.h"
#include "model_draws.h"

typedef enum nd_translucent_kind {
    ND_TRANSLUCENT_SHAPE,
    ND_TRANSLUCENT_FLAME,
    ND_TRANSLUCENT_MODEL,
} nd_translucent_kind;

typedef struct nd_translucent_item {
    float distance; // From the camera to the item's centre, in metres.
    nd_translucent_kind kind;
    uint32_t batch; // The index of a shape's or a flame's batch.
    uint32_t index; // Into that batch's translucent instances, or into the models' groups.
} nd_translucent_item;

typedef ND_ARRAY(nd_translucent_item) nd_translucent_items;

// Refills `items`. Fails only if there is no memory.
bool nd_sort_translucent(nd_translucent_items *items, const nd_mesh_batches *shapes,
                         const nd_mesh_batches *flames, const nd_model_draws *models);

#endif
