// Compile-time checks on declarations, in both C and C++. This file includes no header of Nadir's,
// so that each of those can be checked alone.
#ifndef RELEASED_MACROS_H
#define RELEASED_MACROS_H

#include <assert.h>
#include <stdalign.h>
#include <stddef.h>

// Unlike _Generic in C, the C++ form tells an enum from an unsigned int.
#ifdef __cplusplus
template <typename A, typename B> constexpr bool same_type = false;
template <typename A> constexpr bool same_type<A, A> = true;
#define SAME_TYPE(a, b) same_type<a, b>
#else
#define SAME_TYPE(a, b) _Generic((__typeof__(a) *)0, __typeof__(b) * : 1, default : 0)
#endif

#define VALUE(name, value) static_assert((name) == (value), #name " must be " #value)

// For a count that grows when something is appended.
#define AT_LEAST(name, value) static_assert((name) >= (value), #name " must be at least " #value)

#define HAS_TYPE(expression, type)                                                                 \
    static_assert(SAME_TYPE(__typeof__(expression), type), #expression " must be " #type)

// Checks that a struct or an enum has both its tag and its typedef.
#define TYPE(keyword, name) static_assert(SAME_TYPE(keyword name, name), #name " must keep its tag")

// Checks a prototype. The global pointer makes the linker look for the function.
#define FUNCTION(result, name, parameters)                                                         \
    HAS_TYPE(name, result parameters);                                                             \
    result(*released_##name) parameters = name

#define FIELD_OF(record, field) (((record *)0)->field)

#define FIRST_FIELD(record, field, type)                                                           \
    TYPE(struct, record);                                                                          \
    HAS_TYPE(FIELD_OF(record, field), type);                                                       \
    static_assert(offsetof(record, field) == 0, #record " must start with " #field)

// Checks that only padding lies between two fields. No offset is stated, so any struct may gain
// fields at its end, even one that is nested in another.
#define NEXT_FIELD(record, previous, field, type)                                                  \
    HAS_TYPE(FIELD_OF(record, field), type);                                                       \
    static_assert(offsetof(record, field) - offsetof(record, previous) -                           \
                          sizeof(__typeof__(FIELD_OF(record, previous))) <                         \
                      alignof(type),                                                               \
                  "in " #record ", " #field " must follow " #previous)

#endif
