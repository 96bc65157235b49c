// Growing, listing and uniting bit sets.
#include "bitset.h"

bool nd_bitset_cover(nd_bitset *set, size_t limit) {
    size_t words = (limit + 4095) / 4096 * ND_BITSET_RUN;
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
    for (uint32_t run = 0; run < set->count; run += ND_BITSET_RUN) {
        for (uint64_t used = set->items[run]; used != 0; used &= used - 1) {
            size += (uint32_t)__builtin_popcountll(set->items[run + 1 + __builtin_ctzll(used)]);
        }
    }
    return size;
}

bool nd_bitset_list(const nd_bitset *set, nd_indices *members) {
    members->count = 0;
    for (uint32_t run = 0, first = 0; run < set->count; run += ND_BITSET_RUN, first += 4096) {
        for (uint64_t used = set->items[run]; used != 0; used &= used - 1) {
            if (!nd_reserve_more(members, 64)) {
                return false;
            }
            uint32_t place = (uint32_t)__builtin_ctzll(used),
                     *next = members->items + members->count;
            for (uint64_t word = set->items[run + 1 + place]; word != 0; word &= word - 1) {
                *next++ = first + 64 * place + (uint32_t)__builtin_ctzll(word);
            }
            members->count = (uint32_t)(next - members->items);
        }
    }
    return true;
}

void nd_bitset_unite(nd_bitset *set, const nd_bitset *other) {
    for (uint32_t run = 0; run < set->count && run < other->count; run += ND_BITSET_RUN) {
        set->items[run] |= other->items[run];
        for (uint64_t used = other->items[run]; used != 0; used &= used - 1) {
            uint32_t word = run + 1 + (uint32_t)__builtin_ctzll(used);
            set->items[word] |= other->items[word];
        }
    }
}
