// The bit set operations that loop over the whole set.
#include "bitset.h"

bool nd_bitset_reserve(nd_bitset *set, size_t limit) {
    size_t words = (limit + 4095) / 4096 * ND_BITSET_GROUP_WORDS;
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
    for (uint32_t group = 0; group < set->count; group += ND_BITSET_GROUP_WORDS) {
        for (uint64_t nonzero_words = set->items[group]; nonzero_words != 0;
             nonzero_words &= nonzero_words - 1) {
            size += (uint32_t)__builtin_popcountll(
                set->items[group + 1 + __builtin_ctzll(nonzero_words)]);
        }
    }
    return size;
}

bool nd_bitset_list(const nd_bitset *set, nd_indices *members) {
    members->count = 0;
    for (uint32_t group = 0, first_member = 0; group < set->count;
         group += ND_BITSET_GROUP_WORDS, first_member += 4096) {
        for (uint64_t nonzero_words = set->items[group]; nonzero_words != 0;
             nonzero_words &= nonzero_words - 1) {
            if (!nd_reserve_more(members, 64)) {
                return false;
            }
            uint32_t word_index = (uint32_t)__builtin_ctzll(nonzero_words),
                     *next = members->items + members->count;
            for (uint64_t word = set->items[group + 1 + word_index]; word != 0; word &= word - 1) {
                *next++ = first_member + 64 * word_index + (uint32_t)__builtin_ctzll(word);
            }
            members->count = (uint32_t)(next - members->items);
        }
    }
    return true;
}

void nd_bitset_add_all(nd_bitset *set, const nd_bitset *other) {
    for (uint32_t group = 0; group < set->count && group < other->count;
         group += ND_BITSET_GROUP_WORDS) {
        set->items[group] |= other->items[group];
        for (uint64_t nonzero_words = other->items[group]; nonzero_words != 0;
             nonzero_words &= nonzero_words - 1) {
            uint32_t word = group + 1 + (uint32_t)__builtin_ctzll(nonzero_words);
            set->items[word] |= other->items[word];
        }
    }
}
