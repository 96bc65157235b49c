// Sets of small integers. Members are listed in ascending order, whatever order they were added in.
//
// The words are stored in groups of 64, so a group covers 4096 integers. Each group is preceded by
// a summary word, which has one bit for each of the group's words that is not zero. Listing a
// sparse set therefore takes little time, however large its range.
#ifndef ND_BITSET_H
#define ND_BITSET_H

#include "array.h"

#define ND_BITSET_GROUP_WORDS 65 // A summary word and its 64 words.

typedef ND_ARRAY(uint64_t) nd_bitset;

// Grows the set so that it can hold any number below `limit`. Returns false if memory runs out.
bool nd_bitset_reserve(nd_bitset *set, size_t limit);

// Returns the number of members.
uint32_t nd_bitset_size(const nd_bitset *set);

// Replaces the contents of `members` with the set's members. Returns false if memory runs out.
bool nd_bitset_list(const nd_bitset *set, nd_indices *members);

// Adds the members of `other` to `set`, ignoring any that are beyond the range reserved for `set`.
void nd_bitset_add_all(nd_bitset *set, const nd_bitset *other);

// The index of the word that holds `number`.
static inline size_t nd_bitset_word(uint32_t number) {
    return number / 64 + number / 4096 + 1;
}

// The index of the summary word of the group that holds `number`.
static inline size_t nd_bitset_summary(uint32_t number) {
    return (size_t)(number / 4096) * ND_BITSET_GROUP_WORDS;
}

// In this function and the two below, `number` must be within the reserved range.
static inline bool nd_bitset_has(const nd_bitset *set, uint32_t number) {
    return set->items[nd_bitset_word(number)] >> (number % 64) & 1;
}

static inline void nd_bitset_add(nd_bitset *set, uint32_t number) {
    set->items[nd_bitset_word(number)] |= (uint64_t)1 << (number % 64);
    set->items[nd_bitset_summary(number)] |= (uint64_t)1 << (number / 64 % 64);
}

static inline void nd_bitset_remove(nd_bitset *set, uint32_t number) {
    uint64_t remaining = set->items[nd_bitset_word(number)] &= ~((uint64_t)1 << (number % 64));
    set->items[nd_bitset_summary(number)] &= ~((uint64_t)(remaining == 0) << (number / 64 % 64));
}

#endif
