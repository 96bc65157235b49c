// Solves all the rows of a linkage at once, by a sparse L D L^T factorisation. Only joint_kernel.c
// uses it.
//
// Limits, motors and friction bound their impulses. They are handled by an active set: a row that
// is at a bound is left out of the factors, and the system is solved again until no row changes
// sides.
#ifndef ND_LINKAGE_MATRIX_H
#define ND_LINKAGE_MATRIX_H

#include "linkage_data.h"

// A row is dropped if its pivot is under this fraction of its diagonal entry: only rounding is
// left.
#define MIN_PIVOT 1e-12f
// Rows may rejoin the active set in this many rounds. After that they only leave, which cannot
// cycle. In the last round, a linkage that has not settled solves only its unbounded rows.
#define REJOINING_ROUNDS 6
#define MAX_ROUNDS 12
// A row at a bound rejoins the active set if its speed is wrong by this much, in m/s or rad/s.
#define REJOINING_SPEED 1e-4f

// A row's Jacobian for one body.
typedef struct double_spatial {
    nd_lane_double3 linear, angular;
} double_spatial;

// Adds one body's part of J M^-1 J^T to the matrix. Returns the rest of `couplings`.
ND_INLINE const uint32_t *add_body(const linkage *l, const lane_body *body, const uint32_t *ends,
                                   uint32_t count, const uint32_t *couplings) {
    const nd_lane_sym3 *m = &body->steady_inverse;
    const nd_lane_double3 inverse_mass = nd_widen3(body->inverse_mass),
                          x = nd_widen3((nd_lane3){m->xx, m->xy, m->xz}),
                          y = nd_widen3((nd_lane3){m->xy, m->yy, m->yz}),
                          z = nd_widen3((nd_lane3){m->xz, m->yz, m->zz});
    double_spatial *jacobians = (double_spatial *)l->scratch;
    nd_lane_double *matrix = l->matrix;
    for (uint32_t i = 0; i < count; i++) {
        const lane_row *row = &l->rows[ends[i] / 2];
        nd_lane sign = nd_lane_of(ends[i] % 2 ? 1 : -1);
        double_spatial *own = &jacobians[i];
        own->angular = nd_widen3(nd_scale3(row->angular[ends[i] % 2], sign));
        nd_lane_double3 response = {nd_double_dot3(&x, &own->angular),
                                    nd_double_dot3(&y, &own->angular),
                                    nd_double_dot3(&z, &own->angular)};
        for (uint32_t k = 0; k <= i; k++) {
            nd_lane_double *entry = &matrix[couplings[k]];
            *entry = nd_plus(*entry, nd_double_dot3(&response, &jacobians[k].angular));
        }
        if (is_linear(l->kinds[ends[i] / 2])) {
            own->linear = nd_widen3(nd_scale3(row->linear, sign));
            response = (nd_lane_double3){nd_times(inverse_mass.x, own->linear.x),
                                         nd_times(inverse_mass.y, own->linear.y),
                                         nd_times(inverse_mass.z, own->linear.z)};
            for (uint32_t k = 0; k <= i; k++) {
                if (is_linear(l->kinds[ends[k] / 2])) {
                    nd_lane_double *entry = &matrix[couplings[k]];
                    *entry = nd_plus(*entry, nd_double_dot3(&response, &jacobians[k].linear));
                }
            }
        }
        couplings += i + 1;
    }
    return couplings;
}

static void assemble(const linkage *l) {
    const uint32_t *starts = l->indices + l->pattern->body_ends,
                   *couplings = l->indices + l->pattern->couplings;
    memset(l->matrix, 0, l->pattern->entry_count * sizeof *l->matrix);
    for (uint32_t i = 0; i < l->pattern->body_count; i++) {
        couplings = add_body(l, &l->bodies[i], l->indices + l->pattern->ends + starts[i],
                             starts[i + 1] - starts[i], couplings);
    }
    l->flags->factored = false;
}

// Returns the change in a row's speed for a unit impulse along it.
ND_INLINE nd_lane response_of(const linkage *l, uint32_t row) {
    return nd_narrow(l->matrix[l->indices[l->pattern->columns + row]]);
}

// Replaces a pivot with its inverse in the lanes of `where`, and with 0 in the rest.
ND_INLINE void invert_pivot(nd_lane_double *pivot, nd_mask where) {
    nd_lane kept = nd_lane_if(where, nd_lane_of(1));
    *pivot = nd_over(nd_widen(kept), nd_plus_product(nd_widen(1 - kept), *pivot, nd_widen(kept)));
}

// Factors each column from those to its left. One is left as it was if neither its row nor any of
// those has changed, and is left out if its row is active in no lane.
static void factorize(const linkage *l) {
    const uint32_t *columns = l->indices + l->pattern->columns,
                   *rows = l->indices + l->pattern->entry_rows,
                   *starts = l->indices + l->pattern->row_starts,
                   *lefts = l->indices + l->pattern->left_entries;
    const nd_lane_double *matrix = l->matrix;
    nd_lane_double *factors = l->factors, *column = l->scratch;
    memset(l->stale, !l->flags->factored, l->pattern->row_count);
    for (uint32_t j = 0, count = l->pattern->row_count; j < count; j++) {
        lane_row *row = &l->rows[j];
        uint32_t top = columns[j], end = columns[j + 1];
        if (!l->stale[j] && !nd_any(row->active ^ row->factored)) {
            continue;
        }
        for (uint32_t i = top + 1; i < end; i++) {
            l->stale[rows[i]] = true;
        }
        row->factored = row->active;
        l->in_use[j] = nd_any(row->active);
        if (!l->in_use[j]) {
            continue;
        }
        for (uint32_t i = top; i < end; i++) {
            nd_copy_double(&column[rows[i]], &matrix[i]);
        }
        for (const uint32_t *left = lefts + starts[j]; left < lefts + starts[j + 1]; left += 2) {
            uint32_t entry = left[0], k = left[1];
            if (l->in_use[k]) {
                nd_lane_double multiplier = nd_times(factors[entry], factors[columns[k]]);
                for (uint32_t i = entry, last = columns[k + 1]; i < last; i++) {
                    nd_lane_double *sum = &column[rows[i]];
                    *sum = nd_minus_product(*sum, multiplier, factors[i]);
                }
            }
        }
        for (uint32_t i = top + 1; i < end; i++) {
            nd_copy_double(&factors[i], &column[rows[i]]);
        }
        factors[top] = nd_plus(column[j], nd_widen(row->compliance));
        nd_lane least = nd_lane_max(MIN_PIVOT * nd_narrow(matrix[top]), nd_lane_of(FLT_MIN));
        invert_pivot(&factors[top], row->active & (nd_narrow(factors[top]) > least));
    }
    l->flags->factored = true;
}

// Replaces `x` with the solution of L D L^T y = x. That is 0 in the rows that are not active.
static void substitute(const linkage *l, nd_lane_double *x) {
    const uint32_t *columns = l->indices + l->pattern->columns,
                   *rows = l->indices + l->pattern->entry_rows;
    const nd_lane_double *factors = l->factors;
    for (uint32_t j = 0, count = l->pattern->row_count; j < count; j++) {
        if (l->in_use[j]) {
            nd_lane_double known = nd_times(x[j], factors[columns[j]]);
            for (uint32_t i = columns[j] + 1, end = columns[j + 1]; i < end; i++) {
                nd_lane_double *sum = &x[rows[i]];
                *sum = nd_minus_product(*sum, factors[i], known);
            }
        }
    }
    for (uint32_t j = l->pattern->row_count; j-- > 0;) {
        nd_lane_double sum = {0};
        if (l->in_use[j]) {
            sum = x[j];
            // The nearest rows come last, since they have only just been found.
            for (uint32_t i = columns[j + 1] - 1; i > columns[j]; i--) {
                sum = nd_minus_product(sum, factors[i], x[rows[i]]);
            }
            sum = nd_times(sum, factors[columns[j]]);
        }
        x[j] = sum;
    }
}

// Takes the effect of an impulse along one row off the shortfalls `x` of the others.
static void spread_change(const linkage *l, uint32_t j, nd_lane_double *x) {
    const uint32_t *columns = l->indices + l->pattern->columns,
                   *rows = l->indices + l->pattern->entry_rows,
                   *starts = l->indices + l->pattern->row_starts,
                   *lefts = l->indices + l->pattern->left_entries;
    const nd_lane_double *matrix = l->matrix, change = l->changes[j];
    for (const uint32_t *left = lefts + starts[j]; left < lefts + starts[j + 1]; left += 2) {
        x[left[1]] = nd_minus_product(x[left[1]], matrix[left[0]], change);
    }
    for (uint32_t i = columns[j] + 1; i < columns[j + 1]; i++) {
        x[rows[i]] = nd_minus_product(x[rows[i]], matrix[i], change);
    }
}

// Returns a row's shortfall after all the `changes`.
static nd_lane shortfall_after(const linkage *l, uint32_t j) {
    const uint32_t *columns = l->indices + l->pattern->columns,
                   *rows = l->indices + l->pattern->entry_rows,
                   *starts = l->indices + l->pattern->row_starts,
                   *lefts = l->indices + l->pattern->left_entries;
    const nd_lane_double *matrix = l->matrix, *changes = l->changes;
    nd_lane_double sum = nd_minus_product(nd_widen(l->rows[j].shortfall),
                                          nd_widen(l->rows[j].compliance), changes[j]);
    for (const uint32_t *left = lefts + starts[j]; left < lefts + starts[j + 1]; left += 2) {
        sum = nd_minus_product(sum, matrix[left[0]], changes[left[1]]);
    }
    for (uint32_t i = columns[j]; i < columns[j + 1]; i++) {
        sum = nd_minus_product(sum, matrix[i], changes[rows[i]]);
    }
    return nd_narrow(sum);
}

// Solves for the `total` of each active row, given those of the others, and sets `changes`.
static void solve_active_rows(const linkage *l) {
    uint32_t count = l->pattern->row_count;
    factorize(l);
    nd_lane_double *changes = l->changes, *x = l->scratch;
    for (uint32_t i = 0; i < count; i++) {
        x[i] = nd_widen(l->rows[i].shortfall);
    }
    for (uint32_t i = 0; i < count; i++) {
        const lane_row *row = &l->rows[i];
        nd_lane change = nd_lane_if(~row->active, row->total - row->impulse);
        changes[i] = nd_widen(change);
        if (nd_any(change != 0)) {
            spread_change(l, i, x);
        }
    }
    substitute(l, x);
    for (uint32_t i = 0; i < count; i++) {
        lane_row *row = &l->rows[i];
        changes[i] = nd_plus(changes[i], x[i]);
        row->total = nd_select(row->active, row->impulse + nd_narrow(x[i]), row->total);
    }
}

// Takes the rows that have passed a bound out of the active set. If `rejoining`, it puts back those
// that would do better away from their bound. Returns the lanes in which any row changed.
static nd_mask update_active_set(const linkage *l, bool rejoining) {
    nd_mask changed = {0};
    for (uint32_t i = 0; i < l->pattern->row_count; i++) {
        lane_row *row = &l->rows[i];
        if (!is_bounded(l->kinds[i])) {
            continue;
        }
        nd_mask switches = row->active & ((row->total < row->low) | (row->total > row->high));
        if (rejoining && nd_any(~row->active)) {
            nd_lane shortfall = shortfall_after(l, i);
            switches |= ~row->active & (((shortfall > REJOINING_SPEED) & (row->total < row->high)) |
                                        ((shortfall < -REJOINING_SPEED) & (row->total > row->low)));
        }
        row->total = nd_lane_clamp(row->total, row->low, row->high);
        row->active ^= switches;
        changed |= switches;
    }
    return changed;
}

// Finds each row's `total`. A lane that has settled gives the same result in any further round, so
// the lanes do not affect each other.
static void solve_rows(const linkage *l) {
    solve_active_rows(l);
    for (int round = 1; l->pattern->bounded && round < MAX_ROUNDS; round++) {
        nd_mask changed = update_active_set(l, round <= REJOINING_ROUNDS);
        if (!nd_any(changed)) {
            break;
        }
        for (uint32_t i = 0; round == MAX_ROUNDS - 1 && i < l->pattern->row_count; i++) {
            lane_row *row = &l->rows[i];
            if (is_bounded(l->kinds[i])) {
                row->active &= ~changed;
                row->total = nd_select(changed, nd_lane_clamp(row->impulse, row->low, row->high),
                                       row->total);
            }
        }
        solve_active_rows(l);
    }
}

// Sets `responses` for a joint's spring rows to what they are with only the joint's own locks
// holding, such as the inverse inertia of a door about its hinge. It is indexed by coordinate, plus
// part.
static void find_spring_responses(const linkage *l, const nd_pattern_block *block,
                                  nd_lane responses[ND_JOINT_AXES + 2]) {
    const uint32_t *columns = l->indices + l->pattern->columns;
    uint32_t rows[ND_JOINT_AXES], count = 0;
    nd_lane_double m[ND_JOINT_AXES][ND_JOINT_AXES];
    for (uint32_t row = block->first_row; row < block->end_row; row++) {
        if (l->kinds[row].law == ND_LAW_LOCK || l->kinds[row].law == ND_LAW_SPRING) {
            rows[count] = row;
            for (uint32_t k = 0; k <= count; k++) {
                m[count][k] = l->matrix[columns[rows[k]] + row - rows[k]];
            }
            count++;
        }
    }
    for (uint32_t j = 0; j < count; j++) {
        nd_joint_row kind = l->kinds[rows[j]];
        nd_lane pivot = nd_narrow(m[j][j]);
        nd_mask sound = pivot > nd_lane_max(1e-9f * response_of(l, rows[j]), nd_lane_of(FLT_MIN));
        if (kind.law == ND_LAW_SPRING) {
            responses[kind.coordinate + kind.part] = nd_lane_if(sound, pivot);
            continue;
        }
        invert_pivot(&m[j][j], sound);
        for (uint32_t i = j + 1; i < count; i++) {
            for (uint32_t k = j + 1; k <= i; k++) {
                m[i][k] = nd_minus_product(m[i][k], nd_times(m[i][j], m[j][j]), m[k][j]);
            }
        }
    }
}

#endif
