// A 64-bit hash of a sequence of numbers. The hash detects change, and is not cryptographic.
//
// Start from ND_HASH_SEED. Each function takes the hash so far and returns the new one.
#ifndef ND_HASH_H
#define ND_HASH_H

#include "nadir/values.h"

#include <string.h>

#define ND_HASH_SEED 0x9e3779b97f4a7c15u

// Mixes in a word with one round of the SplitMix64 finaliser (Steele, Lea and Flood).
static inline uint64_t nd_hash_word(uint64_t hash, uint64_t word) {
    uint64_t x = (hash ^ word) + ND_HASH_SEED;
    x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9u;
    x = (x ^ x >> 27) * 0x94d049bb133111ebu;
    return x ^ x >> 31;
}

static inline uint64_t nd_hash_number(uint64_t hash, double number) {
    uint64_t bits;
    number += 0.0; // Turns -0 into +0, so that equal numbers hash alike.
    memcpy(&bits, &number, sizeof bits);
    return nd_hash_word(hash, bits);
}

static inline uint64_t nd_hash_numbers(uint64_t hash, const double *numbers, size_t count) {
    for (size_t i = 0; i < count; i++) {
        hash = nd_hash_number(hash, numbers[i]);
    }
    return hash;
}

static inline uint64_t nd_hash_vector(uint64_t hash, nd_vec3 v) {
    return nd_hash_number(nd_hash_number(nd_hash_number(hash, v.x), v.y), v.z);
}

#endif
