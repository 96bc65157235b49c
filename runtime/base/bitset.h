// Sets of small integers. Members are listed in rising order, whatever order they joined in.
//
// Each run of 64 words follows a summary, which has a bit for each of them that is not zero. So
// listing a few members takes little time, however many are possible.
#ifndef ND_BITSET_H
#define ND_BITSET_H

#include "array.h"

#define ND_BITSET_RUN 65 // Words, with their summary.

typedef ND_ARRAY(uint64_t) nd_bitset;

// Makes every number below `limit` a possible member.
bool nd_bitset_cover(nd_bitset *set, size_t limit);

uint32_t nd_bitset_size(const nd_bitset *set);

// Replaces the contents of `members`. Fails only for lack of memory.
bool nd_bitset_list(const nd_bitset *set, nd_indices *members);

// Adds the members of `other` that are possible in `set`.
void nd_bitset_unite(nd_bitset *set, const nd_bitset *other);

static inline size_t nd_bitset_word(uint32_t number) {
    return number / 64 + number / 4096 + 1;
}

static inline size_t nd_bitset_summary(uint32_t number) {
    return (size_t)(number / 4096) * ND_BITSET_RUN;
}

static inline bool nd_bitset_has(const nd_bitset *set, uint32_t number) {
    return set->items[nd_bitset_word(number)] >> (number % 64) & 1;
}

static inline void nd_bitset_add(nd_bitset *set, uint32_t number) {
    set->items[nd_bitset_word(number)] |= (uint64_t)1 << (number % 64);
    set->items[nd_bitset_summary(number)] |= (uint64_t)1 << (number / 64 % 64);
}

static inline void nd_bitset_remove(nd_bitset *set, uint32_t number) {
    uint64_t rest = set->items[nd_bitset_word(number)] &= ~((uint64_t)1 << (number % 64));
    set->items[nd_bitset_summary(number)] &= ~((uint64_t)(rest == 0) << (number / 64 % 64));
}

#endif
