// Converts between nd_value and Lua's values. Each function raises a Lua error if it cannot.
#ifndef PLAY_VALUES_H
#define PLAY_VALUES_H

#include "play_data.h"

// Pushes a value. NULL stands for nil.
void play_push_value(lua_State *L, const nd_value *value);

// Converts the value at stack position `index`, and pushes a table that keeps alive all that the
// result points to.
nd_value play_to_value(lua_State *L, int index);

// Returns a string, or nil for NULL.
static inline nd_value play_string(const char *text) {
    return (nd_value){.type = text ? ND_VALUE_STRING : ND_VALUE_NIL, .text = text};
}

static inline nd_value play_boolean(bool value) {
    return (nd_value){.type = ND_VALUE_BOOLEAN, .number = value};
}

static inline nd_value play_number(double number) {
    return (nd_value){.type = ND_VALUE_NUMBER, .number = number};
}

static inline nd_value play_integer(int64_t integer) {
    return (nd_value){.type = ND_VALUE_INTEGER, .integer = integer};
}

static inline nd_value play_or_nil(const nd_value *value) {
    return value ? *value : (nd_value){0};
}

#endif
