// Sets of small integers. Members are listed in rising order, whatever order they joined in.
#ifndef ND_BITSET_H
#define ND_BITSET_H

#include "array.h"

typedef ND_ARRAY(uint64_t) nd_bitset;

// Makes every number below `limit` a possible member.
bool nd_bitset_cover(nd_bitset *set, size_t limit);

uint32_t nd_bitset_size(const nd_bitset *set);

// Replaces the contents of `members`. Fails only for lack of memory.
bool nd_bitset_list(const nd_bitset *set, nd_indices *members);

static inline bool nd_bitset_has(const nd_bitset *set, uint32_t number) {
    return set->items[number / 64] >> (number % 64) & 1;
}

static inline void nd_bitset_add(nd_bitset *set, uint32_t number) {
    set->items[number / 64] |= (uint64_t)1 << (number % 64);
}

static inline void nd_bitset_remove(nd_bitset *set, uint32_t number) {
    set->items[number / 64] &= ~((uint64_t)1 << (number % 64));
}

#endif
