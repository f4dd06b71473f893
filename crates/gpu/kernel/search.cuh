// One warp's search of one colour: optimisations 2 to 6 of count.cu.
//
// Rows are named by level: the row at level L is reached with L rows left to fill. Level 1 is the
// last row, and level 0 is its alternative, the last row of the second row set of a pair.

// These two are also in layout.rs.
constexpr int MAX_LEVEL = 11;
constexpr int QUEUE_CAPACITY = 64;
// The highest level whose nodes are in mask form.
constexpr int MAX_MASK_LEVEL = 4;
// A node in diagonal form is checked for a free column in this many rows after its own.
constexpr int LOOKAHEAD_ROWS = 1;
// This many pairs of leaves are visited before the lanes vote on whether any are left.
constexpr int UNROLLED_COUNTS = 3;
constexpr int UNROLLED_SUMS = 2;

// A partial placement, as three words. `tag` is the set of unused columns, plus a higher bit that
// selects the table plane of the node's class. A node of all zeros has no children.
//
//            diagonal form             mask form: each row's free columns
//   level    5 and above               4                   3             2
//   x        anti-diagonals            row 0 << 16 | row 1
//   y        diagonals                 (tag without column 0) << 16 | row 2
//   z        tag << 16 | free columns  row 3 << 16 | row 4 row 3         not stored
//
// The diagonals are rotated so that bit j attacks column j of the node's row.
struct Node {
    u32 x, y, z;
};

// What a search reads. It is the same in all lanes of a warp.
struct SearchInput {
    // The placements of the left block, in diagonal form for row index 0. Those from
    // `first_class_size` on belong to the second class, and get the tag `second_class_tag`.
    const uint2 *roots;
    u32 root_count, first_class_size, second_class_tag;
    // The index of the row at level L is in bits 4L to 4L + 3.
    u64 rows;
    int top_level;
    bool has_alternative_row;
    u32 all_columns;
    // Byte offsets in shared memory: from the plane of row 1 to that of row 0, of the cell that
    // follows the table, and of the warp's queues.
    u32 alternative_offset, discard_offset, queue_offset;
};

// A sum of table cells, which equals low + (high << 32).
struct WideSum {
    u64 low, high;

    INLINE void propagate_carry() {
        high += low >> 32;
        low &= 0xffffffffu;
    }
};

// With IS_COUNTING, each leaf increments its table cell. Otherwise it adds that cell to the sum.
// Every array is indexed by level, with compile-time indices only, so that it stays in registers.
template <bool IS_COUNTING>
class Search {
  public:
    INLINE explicit Search(const SearchInput &search_input) : input(search_input) {
        const u32 warp = make_uniform(threadIdx.x / WARP_SIZE);
        const u32 warp_count = blockDim.x / WARP_SIZE;
        lower_lanes = make_opaque((1u << get_lane()) - 1);
        // Warps divide many roots by index, and few roots by the column of the first queen added.
        if (input.root_count >= 4 * blockDim.x) {
            next_root = warp * WARP_SIZE;
            root_stride = blockDim.x;
        } else {
            root_columns = 0;
            for (u32 column = 0; column < 16; column += warp_count) root_columns |= 1u << column;
            root_columns <<= (warp + get_lane()) % warp_count;
        }
#pragma unroll
        for (int level = 1; level <= MAX_LEVEL; level++)
            row_distances[level] = make_opaque(get_row(level - 1) - get_row(level));
#pragma unroll
        for (int level = 2; level <= MAX_MASK_LEVEL; level++) {
#pragma unroll
            for (int target = 0; target < level; target++) {
                const u32 distance = get_row(level) - get_row(target);
                attack_patterns[level][target] = make_opaque(
                    HIGH_HALF_UNIT | rotate_left(HIGH_HALF_UNIT, distance) | rotate_right(HIGH_HALF_UNIT, distance));
            }
        }
    }

    // Visits this warp's leaves, and returns the calling lane's part of the sum.
    INLINE WideSum visit_all_leaves() {
        for (bool has_more = true; has_more;) {
            has_more = fill_queue<2>();
            while (try_expand<2>(!has_more)) {}
        }
        sum.propagate_carry();
        return sum;
    }

  private:
    const SearchInput input;
    u32 lower_lanes;
    u32 next_root = 0;
    u32 root_stride = WARP_SIZE;
    u32 root_columns = LOW_HALF;
    // Queues at this level and above get no more nodes.
    int min_closed_level = MAX_LEVEL + 1;
    int queue_lengths[MAX_LEVEL + 1] = {};
    // The node whose children the lane is generating.
    Node parents[MAX_LEVEL + 1] = {};
    // The index of the next row minus that of this one.
    u32 row_distances[MAX_LEVEL + 1] = {};
    // The high half of bit * attack_patterns[level][target] has the columns of row `target` that
    // a queen on column `bit` of row `level` attacks. Columns off the board fall outside that half.
    u32 attack_patterns[MAX_MASK_LEVEL + 1][4] = {};
    WideSum sum = {};

    INLINE static u32 get_lane() { return threadIdx.x % WARP_SIZE; }
    INLINE u32 get_row(int level) const { return static_cast<u32>(input.rows >> 4 * level) & 15; }

    // Entry -1 of each queue stays zero. Entries are 8 bytes at level 2, and 12 above it.
    template <int LEVEL>
    INLINE u32 get_entry_offset(int index) const {
        constexpr int QUEUE_START = LEVEL == 2 ? 0 : (8 + 12 * (LEVEL - 3)) * QUEUE_CAPACITY;
        return input.queue_offset + QUEUE_START + (LEVEL == 2 ? 8 : 12) * (index + 1);
    }

    // A step appends at most WARP_SIZE nodes and runs only if this holds, so no queue overflows.
    template <int LEVEL>
    INLINE bool has_capacity() const {
        return queue_lengths[LEVEL] < QUEUE_CAPACITY - WARP_SIZE;
    }

    template <int LEVEL>
    INLINE void push_node(bool is_viable, const Node &node) {
        const u32 lanes = __ballot_sync(ALL_LANES, is_viable);
        const u32 offset = get_entry_offset<LEVEL>(queue_lengths[LEVEL] + __popc(lanes & lower_lanes));
        __syncwarp();
        if (is_viable && LEVEL == 2) get_shared<uint2>(offset) = make_uint2(node.x, node.y);
        if (is_viable && LEVEL > 2) get_shared<Node>(offset) = node;
        queue_lengths[LEVEL] += __popc(lanes);
    }

    // Pushes a node that is given in diagonal form, with its own row limited to `allowed_columns`.
    // Every row needs a queen, so a node with a row that has no free column is dropped.
    template <int LEVEL>
    INLINE void push_diagonal_form(bool is_viable, u32 anti_diagonals, u32 diagonals, u32 tag, u32 allowed_columns) {
        constexpr int MIN_CHECKED_LEVEL = LEVEL > MAX_MASK_LEVEL ? LEVEL - LOOKAHEAD_ROWS : 2;
        Node node = {anti_diagonals, diagonals, tag * HIGH_HALF_UNIT};
        u32 free_columns[MAX_LEVEL + 1] = {};
#pragma unroll
        for (int level = LEVEL; level >= 0; level--) {
            free_columns[level] = tag & input.all_columns & ~(anti_diagonals | diagonals);
            if (level == LEVEL) free_columns[level] &= allowed_columns;
            if (level >= MIN_CHECKED_LEVEL) is_viable &= free_columns[level] != 0;
            anti_diagonals = rotate_right(anti_diagonals, row_distances[level]);
            diagonals = rotate_left(diagonals, row_distances[level]);
        }
        if constexpr (LEVEL > MAX_MASK_LEVEL) {
            node.z += free_columns[LEVEL];
        } else {
            node.x = free_columns[0] * (input.has_alternative_row ? HIGH_HALF_UNIT : 0) + free_columns[1];
            node.y = (tag & ~1u) * HIGH_HALF_UNIT + free_columns[2];
            node.z = LEVEL == 4 ? free_columns[3] * HIGH_HALF_UNIT + free_columns[4] : free_columns[3];
            is_viable &= node.x != 0;
        }
        push_node<LEVEL>(is_viable, node);
    }

    template <int LEVEL>
    INLINE void push_roots() {
        const u32 index = next_root + get_lane();
        const uint2 root = input.roots[min(index, input.root_count - 1)];
        const u32 tag = input.all_columns | (index < input.first_class_size ? 0 : input.second_class_tag);
        push_diagonal_form<LEVEL>(index < input.root_count, rotate_right(root.x, get_row(LEVEL)),
                                  rotate_left(root.y, get_row(LEVEL)), tag, root_columns);
        next_root += root_stride;
    }

    // Visits the cell of each free column in both halves of `last_rows`. A tag's cell is at byte
    // 2 * (tag without column 0), and `tag_offset` is that for the tag before the last queen.
    INLINE void visit_leaves(u32 tag_offset, u32 last_rows) {
        // A half with no column left yields its guard bit. That subtracts 65,536, which is no less
        // than the table's size, so the offset wraps around and `min` selects the discard cell.
        constexpr u32 GUARD_BITS = 0x80008000u;
        const u32 alternative_offset = tag_offset + input.alternative_offset;
        last_rows = make_opaque(last_rows | GUARD_BITS);
        const auto visit_next_leaves = [&]() -> u32 {
            const u32 decremented = make_opaque(last_rows - 0x00010001u);
            const u32 bits = last_rows & ~decremented & 0xfffefffeu;
            last_rows = make_opaque((last_rows & decremented) | GUARD_BITS);
            u32 &cell = get_shared<u32>(min(subtract_doubled_low_half(tag_offset, bits), input.discard_offset));
            u32 &alternative_cell =
                get_shared<u32>(min(subtract_doubled_high_half(alternative_offset, bits), input.discard_offset));
            if (!IS_COUNTING) return cell + alternative_cell;
            atomicAdd(&cell, 1u);
            atomicAdd(&alternative_cell, 1u);
            return 0;
        };
        // A cell is at most 24 * 7! * 7! (count.cu), so the sum of 7 cells fits 32 bits.
        u32 partial_sum = 0;
#pragma unroll
        for (int i = 0; i < (IS_COUNTING ? UNROLLED_COUNTS : UNROLLED_SUMS); i++) partial_sum += visit_next_leaves();
        sum.low += partial_sum;
        while (__any_sync(ALL_LANES, last_rows != GUARD_BITS)) sum.low += visit_next_leaves();
    }

    // One step: each idle lane pops a parent, and then every lane generates one child. Returns false,
    // and does nothing, if some lane would be left idle, or with `is_closed` if all of them would.
    template <int LEVEL>
    INLINE bool try_expand(bool is_closed) {
        Node &parent = parents[LEVEL];
        u32 &candidates = LEVEL == 2 ? parent.y : parent.z;
        const bool is_idle = make_opaque(candidates & LOW_HALF) == 0;
        const u32 idle_lanes = __ballot_sync(ALL_LANES, is_idle);
        const int new_length = queue_lengths[LEVEL] - __popc(idle_lanes);
        if (new_length < (is_closed ? 1 - WARP_SIZE : 0)) return false;
        const u32 offset = get_entry_offset<LEVEL>(max(new_length + __popc(idle_lanes & lower_lanes), -1));
        __syncwarp();
        if (is_idle && LEVEL == 2) {
            const uint2 entry = get_shared<uint2>(offset);
            parent.x = entry.x;
            parent.y = entry.y;
        }
        if (is_idle && LEVEL > 2) parent = get_shared<Node>(offset);
        queue_lengths[LEVEL] = max(new_length, 0);

        // A node is pushed only if it has a candidate, so `bit` is 0 only for the zero node.
        const u32 bit = make_opaque(candidates & -candidates & LOW_HALF);
        candidates -= bit;
        if constexpr (LEVEL > MAX_MASK_LEVEL) {
            push_diagonal_form<LEVEL - 1>(true, rotate_right(parent.x + bit, row_distances[LEVEL]),
                                          rotate_left(parent.y + bit, row_distances[LEVEL]), (parent.z >> 16) - bit,
                                          ~0u);
        } else {
            const u32 *patterns = attack_patterns[LEVEL];
            const u32 x = parent.x & ~pack_high_halves(bit * patterns[1], bit * patterns[0]);
            if constexpr (LEVEL == 2) {
                visit_leaves((parent.y & ~(bit * HIGH_HALF_UNIT)) >> 15, x);
            } else {
                const Node child = {x, parent.y & ~__byte_perm(bit * patterns[2], bit, 0x5432),
                                    (parent.z & ~(bit * patterns[3])) >> 16};
                const bool has_last_two_rows = (child.x != 0) & (make_opaque(child.y & LOW_HALF) != 0);
                push_node<LEVEL - 1>(has_last_two_rows & (LEVEL == 3 || child.z != 0), child);
            }
        }
        return true;
    }

    // Appends to the queue until it has no capacity for another step, and then returns true.
    // Returns false if it is closed first: the roots and all higher queues are exhausted.
    template <int LEVEL>
    INLINE bool fill_queue() {
        if (LEVEL == MAX_LEVEL || LEVEL == input.top_level) {
            while (next_root < input.root_count) {
                push_roots<LEVEL>();
                if (!has_capacity<LEVEL>()) return true;
            }
        } else if constexpr (LEVEL < MAX_LEVEL) {
            // Between two of these calls a warp expands under 2^8 nodes at level 3 and below, each
            // with under 2^13 leaves. A cell is under 2^30, so `sum.low` stays under 2^52. With
            // `top_level` at most 3 there is no such call, but there are at most 2 * 4! roots.
            if (LEVEL == 3 && !IS_COUNTING) sum.propagate_carry();
            for (;;) {
                const bool is_source_closed = min_closed_level <= LEVEL + 1;
                while (try_expand<LEVEL + 1>(is_source_closed))
                    if (!has_capacity<LEVEL>()) return true;
                if (is_source_closed) break;
                if (!fill_queue<LEVEL + 1>()) min_closed_level = LEVEL + 1;
            }
        }
        return false;
    }
};
