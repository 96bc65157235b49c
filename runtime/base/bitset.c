// Growing and listing bit sets.
#include "bitset.h"

bool nd_bitset_cover(nd_bitset *set, size_t limit) {
    size_t words = (limit + 63) / 64;
    if (!nd_reserve(set, words)) {
        return false;
    }
    while (set->count < words) {
        nd_push(set, 0);
    }
    return true;
}

uint32_t nd_bitset_size(const nd_bitset *set) {
    uint32_t size = 0;
    for (uint32_t i = 0; i < set->count; i++) {
        if (set->items[i] != 0) {
            size += (uint32_t)__builtin_popcountll(set->items[i]);
        }
    }
    return size;
}

bool nd_bitset_list(const nd_bitset *set, nd_indices *members) {
    members->count = 0;
    for (uint32_t i = 0; i < set->count; i++) {
        uint64_t word = set->items[i];
        if (word == 0) {
            continue;
        }
        if (!nd_reserve_more(members, 64)) {
            return false;
        }
        uint32_t *next = members->items + members->count;
        for (; word != 0; word &= word - 1) {
            *next++ = i * 64 + (uint32_t)__builtin_ctzll(word);
        }
        members->count = (uint32_t)(next - members->items);
    }
    return true;
}
