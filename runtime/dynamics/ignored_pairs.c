// A chained hash table of ignored pairs, whose records are also in a doubly linked list on each of
// their bodies. Record r has link 2r in the list of its first body, and 2r + 1 in its second's.
#include "ignored_pairs.h"

#include "hash.h"

#define MIN_BUCKETS 16 // A power of two, as every number of buckets is.

static nd_ignored_pair make_record(uint32_t first, uint32_t second) {
    return (nd_ignored_pair){
        .bodies = {first < second ? first : second, first < second ? second : first}};
}

static uint64_t hash_record(const nd_ignored_pair *record) {
    return nd_hash_word(ND_HASH_SEED, (uint64_t)record->bodies[0] << 32 | record->bodies[1]);
}

static uint32_t *bucket_of(const nd_scene *scene, const nd_ignored_pair *record) {
    return &scene->ignored_buckets.items[hash_record(record) & (scene->ignored_buckets.count - 1)];
}

// Returns the entry of a bucket's chain that holds a pair's record, or the ND_NONE that ends it.
static uint32_t *find_entry(const nd_scene *scene, uint32_t first, uint32_t second) {
    nd_ignored_pair wanted = make_record(first, second), *records = scene->ignored_pairs.items;
    uint32_t *entry = bucket_of(scene, &wanted);
    while (*entry != ND_NONE &&
           memcmp(records[*entry].bodies, wanted.bodies, sizeof wanted.bodies) != 0) {
        entry = &records[*entry].next;
    }
    return entry;
}

static nd_link *link_at(const nd_scene *scene, uint32_t link) {
    return &scene->ignored_pairs.items[link / 2].links[link % 2];
}

bool nd_is_pair_ignored(const nd_scene *scene, uint32_t first, uint32_t second) {
    return scene->totals.ignored_pairs > 0 && scene->bodies.items[first].first_ignored != ND_NONE &&
           *find_entry(scene, first, second) != ND_NONE;
}

static void add_to_bucket(nd_scene *scene, uint32_t index) {
    nd_ignored_pair *record = &scene->ignored_pairs.items[index];
    uint32_t *bucket = bucket_of(scene, record);
    record->next = *bucket;
    *bucket = index;
}

// Appends a record, when none is free. Doubles the buckets if the records would outnumber them.
static bool append_free_record(nd_scene *scene) {
    uint32_t count = scene->ignored_pairs.count, buckets = count > 0 ? 2 * count : MIN_BUCKETS;
    if (!nd_reserve_more(&scene->ignored_pairs, 1)) {
        return false;
    }
    if (count == scene->ignored_buckets.count) {
        if (!nd_reserve(&scene->ignored_buckets, buckets)) {
            return false;
        }
        scene->ignored_buckets.count = buckets;
        for (uint32_t i = 0; i < buckets; i++) {
            scene->ignored_buckets.items[i] = ND_NONE;
        }
        for (uint32_t i = 0; i < count; i++) {
            add_to_bucket(scene, i);
        }
    }
    nd_push(&scene->ignored_pairs, (nd_ignored_pair){.next = ND_NONE});
    scene->totals.free_ignored_pair = count;
    return true;
}

bool nd_add_ignored_pair(nd_scene *scene, uint32_t first, uint32_t second) {
    if (scene->totals.free_ignored_pair == ND_NONE && !append_free_record(scene)) {
        return false;
    }
    uint32_t index = scene->totals.free_ignored_pair;
    nd_ignored_pair *record = &scene->ignored_pairs.items[index];
    scene->totals.free_ignored_pair = record->next;
    scene->totals.ignored_pairs++;
    *record = make_record(first, second);
    add_to_bucket(scene, index);
    for (uint32_t side = 0; side < 2; side++) {
        uint32_t *head = &scene->bodies.items[record->bodies[side]].first_ignored;
        record->links[side] = (nd_link){ND_NONE, *head};
        if (*head != ND_NONE) {
            link_at(scene, *head)->previous = 2 * index + side;
        }
        *head = 2 * index + side;
    }
    return true;
}

void nd_remove_ignored_pair(nd_scene *scene, uint32_t first, uint32_t second) {
    uint32_t *entry = find_entry(scene, first, second), index = *entry;
    nd_ignored_pair *record = &scene->ignored_pairs.items[index];
    *entry = record->next;
    for (int side = 0; side < 2; side++) {
        nd_link link = record->links[side];
        if (link.next != ND_NONE) {
            link_at(scene, link.next)->previous = link.previous;
        }
        *(link.previous != ND_NONE ? &link_at(scene, link.previous)->next
                                   : &scene->bodies.items[record->bodies[side]].first_ignored) =
            link.next;
    }
    *record = (nd_ignored_pair){.next = scene->totals.free_ignored_pair};
    scene->totals.free_ignored_pair = index;
    scene->totals.ignored_pairs--;
}

void nd_remove_ignored_pairs_of(nd_scene *scene, uint32_t body) {
    for (const uint32_t *head = &scene->bodies.items[body].first_ignored; *head != ND_NONE;) {
        const uint32_t *bodies = scene->ignored_pairs.items[*head / 2].bodies;
        nd_remove_ignored_pair(scene, bodies[0], bodies[1]);
    }
}

uint64_t nd_hash_ignored_pairs(const nd_scene *scene, uint64_t digest) {
    uint64_t sum = 0;
    for (uint32_t i = 0; i < scene->ignored_pairs.count; i++) {
        const nd_ignored_pair *record = &scene->ignored_pairs.items[i];
        sum += record->bodies[0] != record->bodies[1] ? hash_record(record) : 0;
    }
    return scene->totals.ignored_pairs > 0 ? nd_hash_word(digest, sum) : digest;
}
