// The pattern of a linkage: which joints join which bodies, and where the nonzero entries are in
// the matrix of its rows and in that matrix's factors.
//
// A linkage is a group of dynamic bodies and the joints between them, which are solved as one
// system. Linkages of the same pattern, such as a crowd of ragdolls, are solved side by side in
// SIMD lanes.
#ifndef ND_LINKAGE_PATTERN_H
#define ND_LINKAGE_PATTERN_H

#include "joint_layout.h"

// A joint as its linkage's pattern sees it.
typedef struct nd_pattern_joint {
    nd_joint_layout layout;
    // A and B, numbered within the linkage. An end that is not dynamic has a number to itself.
    uint32_t bodies[2];
    // Whether the joint's rows may repeat what others already say, as in a loop or with axis locks.
    uint32_t redundant;
} nd_pattern_joint;

// A joint's place in a pattern.
typedef struct nd_pattern_block {
    nd_pattern_joint joint;
    uint32_t member; // The joint's index in its linkage's list of joints.
    uint32_t first_row, end_row;
} nd_pattern_block;

// The storage of all patterns.
typedef struct nd_pattern_store {
    ND_ARRAY(nd_pattern_block) blocks;
    ND_ARRAY(nd_joint_row) rows;
    nd_indices indices;
    nd_indices scratch;
} nd_pattern_store;

// The rows are numbered in the order in which they are eliminated. The matrix is symmetric, and its
// lower triangle is stored column by column, each starting with its diagonal entry.
typedef struct nd_linkage_pattern {
    uint32_t joint_count, body_count, row_count, entry_count;
    uint32_t most_ends;              // The most rows that act on one body.
    bool redundant;                  // Whether any joint is.
    bool bounded;                    // Whether any row has a limited impulse.
    uint32_t first_block, first_row; // Where the pattern starts in the store's `blocks` and `rows`.

    // Each of these is where a list starts in the store's `indices`.
    uint32_t columns;      // For each column, and one more: its first entry.
    uint32_t entry_rows;   // For each entry: its row.
    uint32_t row_starts;   // For each row, and one more: where its list starts in `left_entries`.
    uint32_t left_entries; // Each row's entries left of the diagonal, each followed by its column.
    uint32_t body_ends;    // For each body, and one more: where its list starts in `ends`.
    uint32_t ends;         // The rows that act on each body, as 2 * row + side.
    uint32_t couplings;    // For each body, and each pair of its ends: the entry that they add to.
} nd_linkage_pattern;

typedef enum nd_pattern_result {
    ND_PATTERN_MADE,
    ND_PATTERN_TOO_DENSE, // Factoring would take too long. A single joint never does.
    ND_PATTERN_NO_MEMORY,
} nd_pattern_result;

nd_pattern_result nd_make_pattern(nd_pattern_store *store, const nd_pattern_joint *joints,
                                  uint32_t count, nd_linkage_pattern *pattern);

void nd_free_patterns(nd_pattern_store *store);

#endif
