// The check and the hash of each kind of value.
#include "value_rows.h"

#include "errors.h"
#include "hash.h"
#include "maths.h"

// A vector or a quaternion whose squared length is this near to 1 is already normalised.
#define UNIT_TOLERANCE (4 * FLT_EPSILON)

static bool check_coordinates(const char *name, nd_point p, double limit, nd_error *error) {
    return (fabs(p.x) <= limit && fabs(p.y) <= limit && fabs(p.z) <= limit) ||
           nd_fail(error, ND_ERROR_ARGUMENT, "%s must be within %g on each axis, got (%g, %g, %g)",
                   name, limit, p.x, p.y, p.z);
}

static bool check_direction(const char *name, nd_vec3 *direction, nd_error *error) {
    if (fabsf(nd_length_squared(*direction) - 1) <= UNIT_TOLERANCE) {
        return true;
    }
    if (!nd_is_within(*direction, ND_MAX_SIZE) ||
        nd_is_zero(nd_normalize_or(*direction, ND_ZERO))) {
        return nd_fail(error, ND_ERROR_ARGUMENT, "%s must be finite and not zero", name);
    }
    *direction = nd_normalize_or(*direction, ND_UP);
    return true;
}

static bool check_rotation(const char *name, nd_quat *rotation, nd_error *error) {
    float squared = nd_quat_dot(*rotation, *rotation);
    if (!(squared > 1e-20f && squared < 1e20f)) {
        return nd_fail(error, ND_ERROR_ARGUMENT, "%s must be finite and not zero", name);
    }
    if (fabsf(squared - 1) > UNIT_TOLERANCE) {
        *rotation = nd_quat_normalize(*rotation);
    }
    return true;
}

static bool check_option(const nd_value_row *row, unsigned value, nd_error *error) {
    int count = 0;
    while (row->options[count]) {
        count++;
    }
    return nd_check_range(row->name, value, 0, count - 1, error);
}

static bool check_value(const nd_value_row *row, void *field, nd_error *error) {
    switch (row->kind) {
    case ND_VALUE_NUMBER: {
        float number = *(const float *)field;
        // The limits are rounded as the number was, so that a script can give a limit itself.
        return (number >= (float)row->min && number <= (float)row->max) ||
               (row->optional && number == 0) ||
               nd_check_range(row->name, number, row->min, row->max, error);
    }
    case ND_VALUE_INTEGER:
        return nd_check_range(row->name, *(const int *)field, row->min, row->max, error);
    case ND_VALUE_OPTION:
        return check_option(row, *(const unsigned *)field, error);
    case ND_VALUE_VECTOR: {
        const nd_vec3 *v = field;
        return check_coordinates(row->name, (nd_point){v->x, v->y, v->z}, (float)row->max, error);
    }
    case ND_VALUE_DIRECTION:
        return check_direction(row->name, field, error);
    case ND_VALUE_POINT:
        return check_coordinates(row->name, *(const nd_point *)field, ND_MAX_POSITION, error);
    case ND_VALUE_ROTATION:
        return check_rotation(row->name, field, error);
    default:
        return true;
    }
}

bool nd_check_values(const nd_value_row *rows, void *values, nd_error *error) {
    for (const nd_value_row *row = rows; row->name; row++) {
        if (!check_value(row, nd_value_field(values, row), error)) {
            return false;
        }
    }
    return true;
}

bool nd_same_values(const nd_value_row *rows, const void *a, const void *b) {
    for (const nd_value_row *row = rows; row->name; row++) {
        if (memcmp(nd_value_field(a, row), nd_value_field(b, row), row->size) != 0) {
            return false;
        }
    }
    return true;
}

static uint64_t hash_value(uint64_t digest, const nd_value_row *row, const void *field) {
    switch (row->kind) {
    case ND_VALUE_NUMBER:
        return nd_hash_number(digest, *(const float *)field);
    case ND_VALUE_FLAG:
        return nd_hash_word(digest, *(const bool *)field);
    case ND_VALUE_INTEGER:
    case ND_VALUE_OPTION:
    case ND_VALUE_LAYERS:
        return nd_hash_word(digest, *(const uint32_t *)field);
    case ND_VALUE_VECTOR:
    case ND_VALUE_DIRECTION:
        return nd_hash_vector(digest, *(const nd_vec3 *)field);
    case ND_VALUE_POINT: {
        const nd_point *p = field;
        return nd_hash_numbers(digest, (const double[]){p->x, p->y, p->z}, 3);
    }
    case ND_VALUE_ROTATION: {
        const nd_quat *q = field;
        return nd_hash_numbers(digest, (const double[]){q->x, q->y, q->z, q->w}, 4);
    }
    default:
        return digest;
    }
}

uint64_t nd_hash_values(uint64_t digest, const nd_value_row *rows, const void *values) {
    for (const nd_value_row *row = rows; row->name; row++) {
        digest = hash_value(digest, row, nd_value_field(values, row));
    }
    return digest;
}
