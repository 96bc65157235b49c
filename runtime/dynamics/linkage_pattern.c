// Orders a linkage's joints for elimination, and lays out its sparse matrix (symbolic
// factorisation).
//
// Two joints are coupled if they share a dynamic body, and eliminating a joint couples all of its
// neighbours. Taking first those with the fewest neighbours (minimum degree) strips a tree from its
// leaves inward, which adds no entries, so a tree takes time in proportion to its size.
#include "linkage_pattern.h"

// A linkage is too dense if a joint has more neighbours than this when it is eliminated.
#define MAX_NEIGHBOURS 31
// It is also too dense if factoring takes more multiplications than the first of these, plus the
// second for each row. A ragdoll takes about 40 for each row, and a hull with 12 wheels about
// 1,500.
#define BASE_WORK 200000
#define WORK_PER_ROW 400

// A joint in the graph of couplings.
typedef struct node {
    uint32_t place; // The joint's place in the order of elimination, or ND_NONE.
    uint32_t row_count;
    uint32_t next_end[2]; // For each side, the next joint end on the same body.
    uint32_t degree, neighbours[MAX_NEIGHBOURS];
} node;

typedef struct builder {
    nd_pattern_store *store;
    nd_linkage_pattern *pattern;
    const nd_pattern_joint *joints;
    node *nodes;
    uint32_t *first_ends; // For each body, the first of its joint ends: 2 * joint + side.
    uint32_t *order;      // The joints, in the order of elimination.
    uint32_t ordered;
} builder;

// Makes `other` a neighbour of `joint`. Returns false if it has too many.
static bool couple(node *nodes, uint32_t joint, uint32_t other) {
    node *own = &nodes[joint];
    for (uint32_t i = 0; i < own->degree; i++) {
        if (own->neighbours[i] == other) {
            return true;
        }
    }
    if (joint == other || own->degree == MAX_NEIGHBOURS) {
        return joint == other;
    }
    own->neighbours[own->degree++] = other;
    return true;
}

static bool couple_by_bodies(builder *b) {
    memset(b->first_ends, 0xff, b->pattern->body_count * sizeof *b->first_ends);
    for (uint32_t joint = 0; joint < b->pattern->joint_count; joint++) {
        nd_joint_row rows[ND_MAX_JOINT_ROWS];
        node *own = &b->nodes[joint];
        *own = (node){ND_NONE, .row_count = (uint32_t)nd_list_rows(b->joints[joint].layout, rows)};
        b->pattern->row_count += own->row_count;
        for (uint32_t side = 0; side < 2; side++) {
            uint32_t *first = &b->first_ends[b->joints[joint].bodies[side]];
            for (uint32_t end = *first; end != ND_NONE; end = b->nodes[end / 2].next_end[end % 2]) {
                if (!couple(b->nodes, joint, end / 2) || !couple(b->nodes, end / 2, joint)) {
                    return false;
                }
            }
            own->next_end[side] = *first;
            *first = 2 * joint + side;
        }
    }
    return true;
}

// Takes a joint out of the graph. Its own list keeps the neighbours that it had. Those that are
// left with no more than `max_degree` are put next in the order.
static bool eliminate(builder *b, uint32_t joint, uint32_t max_degree) {
    const node *own = &b->nodes[joint];
    for (uint32_t i = 0; i < own->degree; i++) {
        node *other = &b->nodes[own->neighbours[i]];
        uint32_t at = 0;
        while (other->neighbours[at] != joint) {
            at++;
        }
        other->neighbours[at] = other->neighbours[--other->degree];
        for (uint32_t k = 0; k < own->degree; k++) {
            if (!couple(b->nodes, own->neighbours[i], own->neighbours[k])) {
                return false;
            }
        }
        if (other->place == ND_NONE && other->degree <= max_degree) {
            other->place = b->ordered;
            b->order[b->ordered++] = own->neighbours[i];
        }
    }
    return true;
}

// Fills in `order`, and counts the entries. Returns false if the linkage is too dense.
static bool order_joints(builder *b) {
    uint32_t count = b->pattern->joint_count, done = 0;
    uint64_t work = 0, max_work = BASE_WORK + (uint64_t)WORK_PER_ROW * b->pattern->row_count;
    for (uint32_t degree = 0; done < count; degree++) {
        for (uint32_t joint = 0; joint < count; joint++) {
            if (b->nodes[joint].place == ND_NONE && b->nodes[joint].degree <= degree) {
                b->nodes[joint].place = b->ordered;
                b->order[b->ordered++] = joint;
            }
            for (; done < b->ordered; done++) {
                const node *own = &b->nodes[b->order[done]];
                uint32_t below = 0;
                for (uint32_t i = 0; i < own->degree; i++) {
                    below += b->nodes[own->neighbours[i]].row_count;
                }
                for (uint32_t row = 0; row < own->row_count; row++, below++) {
                    b->pattern->entry_count += below + 1;
                    work += below * (below + 1) / 2;
                }
                if (work > max_work || !eliminate(b, b->order[done], degree)) {
                    return false;
                }
            }
        }
    }
    return true;
}

static nd_pattern_block *block_of(const builder *b, uint32_t joint) {
    return &b->store->blocks.items[b->pattern->first_block + b->nodes[joint].place];
}

static void list_blocks(builder *b) {
    nd_pattern_store *store = b->store;
    b->pattern->first_block = store->blocks.count;
    b->pattern->first_row = store->rows.count;
    for (uint32_t i = 0, first = 0; i < b->pattern->joint_count; i++) {
        nd_pattern_joint joint = b->joints[b->order[i]];
        nd_joint_row rows[ND_MAX_JOINT_ROWS];
        uint32_t count = (uint32_t)nd_list_rows(joint.layout, rows);
        nd_push(&store->blocks, ((nd_pattern_block){joint, b->order[i], first, first + count}));
        for (uint32_t k = 0; k < count; k++) {
            nd_push(&store->rows, rows[k]);
            b->pattern->bounded |= rows[k].law != ND_LAW_LOCK && rows[k].law != ND_LAW_SPRING;
        }
        b->pattern->redundant |= joint.redundant != 0;
        first += count;
    }
}

static void sort_neighbours(const builder *b, node *own) {
    for (uint32_t i = 1; i < own->degree; i++) {
        uint32_t moved = own->neighbours[i], at = i;
        for (; at > 0 && b->nodes[own->neighbours[at - 1]].place > b->nodes[moved].place; at--) {
            own->neighbours[at] = own->neighbours[at - 1];
        }
        own->neighbours[at] = moved;
    }
}

static void push_rows(nd_indices *indices, uint32_t first, uint32_t end) {
    for (uint32_t row = first; row < end; row++) {
        nd_push(indices, row);
    }
}

// A column has the rest of its own joint's rows, and all those of the joint's neighbours.
static void list_entries(builder *b) {
    nd_indices *indices = &b->store->indices;
    nd_linkage_pattern *pattern = b->pattern;
    pattern->columns = indices->count;
    pattern->entry_rows = indices->count += pattern->row_count + 1;
    for (uint32_t i = 0; i < pattern->joint_count; i++) {
        node *own = &b->nodes[b->order[i]];
        const nd_pattern_block *block = block_of(b, b->order[i]);
        sort_neighbours(b, own);
        for (uint32_t row = block->first_row; row < block->end_row; row++) {
            indices->items[pattern->columns + row] = indices->count - pattern->entry_rows;
            push_rows(indices, row, block->end_row);
            for (uint32_t k = 0; k < own->degree; k++) {
                const nd_pattern_block *other = block_of(b, own->neighbours[k]);
                push_rows(indices, other->first_row, other->end_row);
            }
        }
    }
    indices->items[pattern->columns + pattern->row_count] = pattern->entry_count;
}

// Returns the entry that couples two rows, by a binary search of the earlier row's column.
static uint32_t find_entry(const builder *b, uint32_t first, uint32_t second) {
    const uint32_t *columns = b->store->indices.items + b->pattern->columns,
                   *rows = b->store->indices.items + b->pattern->entry_rows;
    uint32_t column = first < second ? first : second, row = first + second - column;
    uint32_t low = columns[column], high = columns[column + 1] - 1;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        *(rows[middle] < row ? &low : &high) = middle + (rows[middle] < row);
    }
    return low;
}

// Sorts the entries under the diagonal by their rows, with a counting sort.
static void list_left_entries(builder *b) {
    nd_indices *indices = &b->store->indices;
    nd_linkage_pattern *pattern = b->pattern;
    uint32_t count = pattern->row_count, size = 2 * (pattern->entry_count - count);
    pattern->row_starts = indices->count;
    pattern->left_entries = pattern->row_starts + count + 1;
    indices->count = pattern->left_entries + size;
    const uint32_t *columns = indices->items + pattern->columns,
                   *rows = indices->items + pattern->entry_rows;
    uint32_t *starts = indices->items + pattern->row_starts,
             *lefts = indices->items + pattern->left_entries;
    memset(starts, 0, (count + 1) * sizeof *starts);
    for (uint32_t i = 0; i < pattern->entry_count; i++) {
        starts[rows[i]] += 2;
    }
    for (uint32_t row = 0, end = 0; row < count; row++) {
        starts[row] = end += starts[row] - 2;
    }
    starts[count] = size;
    for (uint32_t column = count; column-- > 0;) {
        for (uint32_t i = columns[column] + 1; i < columns[column + 1]; i++) {
            lefts[--starts[rows[i]]] = column;
            lefts[--starts[rows[i]]] = i;
        }
    }
}

static void list_ends(builder *b) {
    nd_indices *indices = &b->store->indices;
    nd_linkage_pattern *pattern = b->pattern;
    pattern->body_ends = indices->count;
    pattern->ends = indices->count += pattern->body_count + 1;
    for (uint32_t body = 0; body < pattern->body_count; body++) {
        indices->items[pattern->body_ends + body] = indices->count - pattern->ends;
        for (uint32_t end = b->first_ends[body]; end != ND_NONE;
             end = b->nodes[end / 2].next_end[end % 2]) {
            const nd_pattern_block *block = block_of(b, end / 2);
            for (uint32_t row = block->first_row; row < block->end_row; row++) {
                nd_push(indices, 2 * row + end % 2);
            }
        }
    }
    indices->items[pattern->body_ends + pattern->body_count] = 2 * pattern->row_count;
}

static bool list_couplings(builder *b) {
    nd_indices *indices = &b->store->indices;
    nd_linkage_pattern *pattern = b->pattern;
    pattern->couplings = indices->count;
    for (uint32_t body = 0; body < pattern->body_count; body++) {
        uint32_t first = indices->items[pattern->body_ends + body],
                 count = indices->items[pattern->body_ends + body + 1] - first;
        pattern->most_ends = count > pattern->most_ends ? count : pattern->most_ends;
        if (!nd_reserve_more(indices, count * (count + 1) / 2)) {
            return false;
        }
        const uint32_t *ends = indices->items + pattern->ends + first;
        for (uint32_t i = 0; i < count; i++) {
            for (uint32_t k = 0; k <= i; k++) {
                uint32_t entry = find_entry(b, ends[i] / 2, ends[k] / 2);
                nd_push(indices, entry);
            }
        }
    }
    return true;
}

nd_pattern_result nd_make_pattern(nd_pattern_store *store, const nd_pattern_joint *joints,
                                  uint32_t count, nd_linkage_pattern *pattern) {
    uint32_t bodies = 0;
    for (uint32_t end = 0; end < 2 * count; end++) {
        bodies += joints[end / 2].bodies[end % 2] == bodies;
    }
    *pattern = (nd_linkage_pattern){.joint_count = count, .body_count = bodies};
    size_t node_words = (size_t)count * (sizeof(node) / sizeof(uint32_t));
    if (!nd_clear_and_resize(&store->scratch, node_words + bodies + count)) {
        return ND_PATTERN_NO_MEMORY;
    }
    uint32_t *scratch = store->scratch.items;
    builder b = {store,
                 pattern,
                 joints,
                 (node *)scratch,
                 scratch + node_words,
                 .order = scratch + node_words + bodies};
    if (!couple_by_bodies(&b) || !order_joints(&b)) {
        return ND_PATTERN_TOO_DENSE;
    }
    if (!nd_reserve_more(&store->blocks, count) ||
        !nd_reserve_more(&store->rows, pattern->row_count) ||
        !nd_reserve_more(&store->indices, 3 * (size_t)pattern->entry_count +
                                              2 * (size_t)pattern->row_count + bodies + 3)) {
        return ND_PATTERN_NO_MEMORY;
    }
    list_blocks(&b);
    list_entries(&b);
    list_left_entries(&b);
    list_ends(&b);
    return list_couplings(&b) ? ND_PATTERN_MADE : ND_PATTERN_NO_MEMORY;
}

void nd_free_patterns(nd_pattern_store *store) {
    nd_free(&store->blocks);
    nd_free(&store->rows);
    nd_free(&store->indices);
    nd_free(&store->scratch);
}
