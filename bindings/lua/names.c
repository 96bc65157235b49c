// Checking field names, and suggesting the right one by edit distance.
#include "names.h"

#include "script_error.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define LONGEST_NAME 40
// Past this many, a list of the valid names is more noise than help.
#define MOST_LISTED 20

static int least(int a, int b) {
    return a < b ? a : b;
}

// Insertions, deletions, changes and swaps of neighbours, ignoring case (Damerau and Levenshtein).
static int edit_distance(const char *a, const char *b) {
    int rows = (int)strnlen(a, LONGEST_NAME), columns = (int)strnlen(b, LONGEST_NAME);
    int cost[LONGEST_NAME + 1][LONGEST_NAME + 1] = {{0}};
    for (int i = 0; i <= rows; i++) {
        for (int j = 0; j <= columns; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            bool same = tolower((unsigned char)a[i - 1]) == tolower((unsigned char)b[j - 1]);
            cost[i][j] =
                least(least(cost[i - 1][j], cost[i][j - 1]) + 1, cost[i - 1][j - 1] + !same);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
                cost[i][j] = least(cost[i][j], cost[i - 2][j - 2] + 1);
            }
        }
    }
    return cost[rows][columns];
}

const char *script_nearest_name(const char *word, const char *const *names) {
    const char *nearest = NULL;
    int length = (int)strnlen(word, LONGEST_NAME), best = length < 2 ? 1 : length < 6 ? 2 : 3;
    for (; *names; names++) {
        int distance = edit_distance(word, *names);
        if (distance < best || (distance == best && nearest && strcmp(*names, nearest) < 0)) {
            best = distance;
            nearest = *names;
        }
    }
    return nearest;
}

static int alphabetically(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

const char *script_push_unknown_name(lua_State *L, const char *kind, int index,
                                     const char *const *names) {
    const char *word = luaL_tolstring(L, lua_absindex(L, index), NULL),
               *nearest = script_nearest_name(word, names);
    if (nearest) {
        return lua_pushfstring(L, "unknown %s '%s' (did you mean '%s'?)", kind, word, nearest);
    }
    const char *sorted[MOST_LISTED + 1];
    size_t count = 0;
    for (; names[count] && count <= MOST_LISTED; count++) {
        sorted[count] = names[count];
    }
    qsort((void *)sorted, count, sizeof *sorted, alphabetically);
    lua_pushfstring(L, "unknown %s '%s'", kind, word);
    for (size_t i = 0; i < count && count <= MOST_LISTED; i++) {
        lua_pushfstring(L, "%s%s%s", i == 0 ? " (expected one of: " : ", ", sorted[i],
                        i + 1 == count ? ")" : "");
        lua_concat(L, 2);
    }
    return lua_tostring(L, -1);
}

void script_fail_unknown_name(lua_State *L, const char *kind, int index, const char *const *names) {
    script_fail(L, "%s", script_push_unknown_name(L, kind, index, names));
}
