// A 64-bit digest of a sequence of numbers. It detects change, and is not cryptographic.
#ifndef ND_DIGEST_H
#define ND_DIGEST_H

#include "nadir/values.h"

#include <string.h>

#define ND_DIGEST_START 0x9e3779b97f4a7c15u

// One round of the SplitMix64 finaliser (Steele, Lea and Flood) for each word.
static inline uint64_t nd_digest_word(uint64_t digest, uint64_t word) {
    uint64_t x = (digest ^ word) + ND_DIGEST_START;
    x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9u;
    x = (x ^ x >> 27) * 0x94d049bb133111ebu;
    return x ^ x >> 31;
}

static inline uint64_t nd_digest_number(uint64_t digest, double number) {
    uint64_t bits;
    number += 0.0; // Turns -0 into +0.
    memcpy(&bits, &number, sizeof bits);
    return nd_digest_word(digest, bits);
}

static inline uint64_t nd_digest_numbers(uint64_t digest, const double *numbers, size_t count) {
    for (size_t i = 0; i < count; i++) {
        digest = nd_digest_number(digest, numbers[i]);
    }
    return digest;
}

static inline uint64_t nd_digest_vector(uint64_t digest, nd_vec3 v) {
    return nd_digest_number(nd_digest_number(nd_digest_number(digest, v.x), v.y), v.z);
}

#endif
