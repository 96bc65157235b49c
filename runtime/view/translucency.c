// Gathers a frame's translucent things into one list, and sorts it by distance.
#include "translucency.h"

static bool add_batches(nd_translucent_items *items, const nd_mesh_batches *batches,
                        nd_translucent_kind kind) {
    for (uint32_t b = 0; b < batches->count; b++) {
        const nd_mesh_batch *batch = &batches->items[b];
        if (!nd_reserve_more(items, batch->translucent.count)) {
            return false;
        }
        for (uint32_t i = 0; i < batch->translucent.count; i++) {
            nd_push(items,
                    ((nd_translucent_item){batch->translucent.items[i].distance, kind, b, i}));
        }
    }
    return true;
}

// Ties are broken by the rest of the item, so that they do not flicker from frame to frame.
static int compare_far_first(const void *first, const void *second) {
    const nd_translucent_item *a = first, *b = second;
    if (a->distance != b->distance) {
        return a->distance > b->distance ? -1 : 1;
    }
    if (a->kind != b->kind) {
        return a->kind < b->kind ? -1 : 1;
    }
    if (a->batch != b->batch) {
        return a->batch < b->batch ? -1 : 1;
    }
    return (a->index > b->index) - (a->index < b->index);
}

bool nd_sort_translucent(nd_translucent_items *items, const nd_mesh_batches *shapes,
                         const nd_mesh_batches *flames, const nd_model_draws *models) {
    items->count = 0;
    if (!add_batches(items, shapes, ND_TRANSLUCENT_SHAPE) ||
        !add_batches(items, flames, ND_TRANSLUCENT_FLAME) ||
        !nd_reserve_more(items, models->groups.count)) {
        return false;
    }
    for (uint32_t i = 0; i < models->groups.count; i++) {
        nd_push(items, ((nd_translucent_item){models->groups.items[i].distance,
                                              ND_TRANSLUCENT_MODEL, .index = i}));
    }
    if (items->count > 1) {
        qsort(items->items, items->count, sizeof *items->items, compare_far_first);
    }
    return true;
}
