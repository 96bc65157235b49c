// Suggests the name that was meant, by edit distance.
#include "name_suggestions.h"

#include "script_error.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

// Only this many characters of a name are compared.
#define MAX_NAME_LENGTH 40
// An error message lists the valid names only if there are at most this many. More would be noise.
#define MAX_LISTED_NAMES 20

static int compared_length(const char *name) {
    int length = 0;
    while (length < MAX_NAME_LENGTH && name[length] != '\0') {
        length++;
    }
    return length;
}

static int min_int(int a, int b) {
    return a < b ? a : b;
}

// Returns the Damerau-Levenshtein distance, in its restricted form: the number of insertions,
// deletions, substitutions and swaps of adjacent characters that turn `a` into `b`. A change of
// case costs nothing. `cost[i][j]` is the distance between the first i characters of `a` and the
// first j of `b`.
static int edit_distance(const char *a, const char *b) {
    int rows = compared_length(a), columns = compared_length(b);
    int cost[MAX_NAME_LENGTH + 1][MAX_NAME_LENGTH + 1] = {{0}};
    for (int i = 0; i <= rows; i++) {
        for (int j = 0; j <= columns; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            bool same = tolower((unsigned char)a[i - 1]) == tolower((unsigned char)b[j - 1]);
            cost[i][j] =
                min_int(min_int(cost[i - 1][j], cost[i][j - 1]) + 1, cost[i - 1][j - 1] + !same);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
                cost[i][j] = min_int(cost[i][j], cost[i - 2][j - 2] + 1);
            }
        }
    }
    return cost[rows][columns];
}

const char *script_nearest_name(const char *word, const char *const *names) {
    const char *nearest = NULL;
    // A suggestion must be nearer than `best`, which allows more edits in a longer word. A tie goes
    // to the name that sorts first, so the order of `names` does not matter.
    int length = compared_length(word), best = length < 2 ? 1 : length < 6 ? 2 : 3;
    for (; *names; names++) {
        int distance = edit_distance(word, *names);
        if (distance < best || (distance == best && nearest && strcmp(*names, nearest) < 0)) {
            best = distance;
            nearest = *names;
        }
    }
    return nearest;
}

static int compare_strings(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

const char *script_push_unknown_name(lua_State *L, const char *kind, int index,
                                     const char *const *names) {
    const char *word = luaL_tolstring(L, lua_absindex(L, index), NULL),
               *nearest = script_nearest_name(word, names);
    if (nearest) {
        return lua_pushfstring(L, "unknown %s '%s' (did you mean '%s'?)", kind, word, nearest);
    }
    const char *sorted[MAX_LISTED_NAMES + 1];
    size_t count = 0;
    for (; names[count] && count <= MAX_LISTED_NAMES; count++) {
        sorted[count] = names[count];
    }
    qsort((void *)sorted, count, sizeof *sorted, compare_strings);
    lua_pushfstring(L, "unknown %s '%s'", kind, word);
    for (size_t i = 0; i < count && count <= MAX_LISTED_NAMES; i++) {
        lua_pushfstring(L, "%s%s%s", i == 0 ? " (expected one of: " : ", ", sorted[i],
                        i + 1 == count ? ")" : "");
        lua_concat(L, 2);
    }
    return lua_tostring(L, -1);
}

void script_fail_unknown_name(lua_State *L, const char *kind, int index, const char *const *names) {
    script_fail(L, "%s", script_push_unknown_name(L, kind, index, names));
}
