// Linear systems in six unknowns, in doubles: one for each way in which a rigid body can move.
#ifndef ND_LINEAR_SYSTEM_H
#define ND_LINEAR_SYSTEM_H

#include <stdbool.h>
#include <string.h>

typedef struct nd_matrix6 {
    double rows[6][6];
} nd_matrix6;

static inline double nd_dot6(const double a[6], const double b[6]) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3] + a[4] * b[4] + a[5] * b[5];
}

static inline nd_matrix6 nd_matrix6_diagonal(double value) {
    nd_matrix6 matrix = {0};
    for (int i = 0; i < 6; i++) {
        matrix.rows[i][i] = value;
    }
    return matrix;
}

// Adds scale * column * row^T to a matrix.
static inline void nd_matrix6_add_outer(nd_matrix6 *matrix, const double column[6],
                                        const double row[6], double scale) {
    for (int i = 0; i < 6; i++) {
        double factor = scale * column[i];
        for (int k = 0; k < 6; k++) {
            matrix->rows[i][k] += factor * row[k];
        }
    }
}

// Replaces `values` with the solution x of matrix * x = values, and overwrites the matrix. This is
// Gaussian elimination with no exchange of rows, which suits a matrix that is positive definite. A
// pivot under `min_pivot` is raised to it, and the function then returns false.
static inline bool nd_solve6(nd_matrix6 *matrix, double values[6], double min_pivot) {
    bool definite = true;
    double inverse_pivots[6];
    for (int i = 0; i < 6; i++) {
        const double *pivot_row = matrix->rows[i];
        definite = definite && pivot_row[i] >= min_pivot;
        inverse_pivots[i] = 1 / (pivot_row[i] >= min_pivot ? pivot_row[i] : min_pivot);
        for (int below = i + 1; below < 6; below++) {
            double factor = matrix->rows[below][i] * inverse_pivots[i];
            for (int k = i + 1; k < 6; k++) {
                matrix->rows[below][k] -= factor * pivot_row[k];
            }
            values[below] -= factor * values[i];
        }
    }
    for (int i = 5; i >= 0; i--) {
        for (int k = i + 1; k < 6; k++) {
            values[i] -= matrix->rows[i][k] * values[k];
        }
        values[i] *= inverse_pivots[i];
    }
    return definite;
}

#endif
