// Checks and hashes a struct by the table that describes it.
#ifndef ND_VALUE_ROWS_H
#define ND_VALUE_ROWS_H

#include "nadir/error.h"
#include "nadir/value_table.h"

// Checks each field against its row, and normalises directions and rotations in place. One that is
// already of unit length keeps its exact bits, so reading settings and setting them again changes
// nothing.
bool nd_check_values(const nd_value_row *rows, void *values, nd_error *error);

// Whether every field has the same bits in both structs.
bool nd_same_values(const nd_value_row *rows, const void *a, const void *b);

// Returns `digest` with each field mixed in, other than bodies and custom values.
uint64_t nd_hash_values(uint64_t digest, const nd_value_row *rows, const void *values);

#endif
