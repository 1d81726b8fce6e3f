// Exact nim-sequence of an octal game on one core, using nothing beyond AVX2.
//
// Build:  g++ -std=c++17 -O3 -march=x86-64-v3 octal.cpp -o octal
// Usage:  octal CODE N      (for example: octal 0.6 1000000)
// Output: count, sum, max and number of zeros of G(0..N), then the checksum.
//
// Values must stay below 16384.

#include <immintrin.h>

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

namespace {

using Heap = std::ptrdiff_t;
using Value = uint16_t;
using Vec = __m256i;

constexpr int kLanes = 32;
constexpr unsigned kValueLimit = 16384;  // what the two bytes of the dense kernel can hold

Vec load(const void* from) { return _mm256_loadu_si256(static_cast<const Vec*>(from)); }
void store(void* to, Vec v) { _mm256_storeu_si256(static_cast<Vec*>(to), v); }
Vec bytes(int b) { return _mm256_set1_epi8(static_cast<char>(b)); }
unsigned parity(unsigned x) { return __builtin_parity(x); }

// Byte-shuffle tables: the bit of a nibble 0..7, and the bit of a nibble 8..15.
Vec low_bit_table() { return _mm256_set_epi64x(0, 0x8040201008040201, 0, 0x8040201008040201); }
Vec high_bit_table() { return _mm256_set_epi64x(0x8040201008040201, 0, 0x8040201008040201, 0); }

// Keeps the nibble of bytes below 16 and makes a byte shuffle yield zero for all others.
Vec only_nibbles(Vec v) { return _mm256_adds_epu8(v, bytes(0x70)); }

// The amounts that may be removed, by the number of heaps left.
struct Rules {
    std::vector<Heap> clear, shrink, split;
    Heap digits = 0;

    explicit Rules(const std::string& code) {
        if (code.size() < 2 || (code[0] != '0' && code[0] != '4') || code[1] != '.' ||
            code.find_first_not_of("01234567", 2) != std::string::npos) {
            throw std::runtime_error("CODE must be 0. or 4. followed by octal digits");
        }
        digits = code.size() - 2;
        for (Heap take = 0; take <= digits; ++take) {
            int digit = code[take == 0 ? 0 : take + 1] - '0';
            if (digit & 1) clear.push_back(take);
            if (digit & 2) shrink.push_back(take);
            if (digit & 4) split.push_back(take);
        }
    }
};

struct Sequence {
    std::vector<Value> value;
    Heap known = 1;      // heaps 0..known-1 are final
    unsigned bound = 2;  // a power of two above every value, and so above every option

    explicit Sequence(Heap count) : value(count) {}

    void push(unsigned next) {
        if (next >= bound) {
            if (next >= kValueLimit) throw std::runtime_error("a value exceeds 16383");
            bound *= 2;
        }
        value[known++] = next;
    }
};

// ---------------------------------------------------------------------------------------------
// Dense kernel: every split is looked up in the set of missing values, 32 splits at a time.

class DenseKernel {
public:
    DenseKernel(const Rules& rules, Sequence& sequence, Heap end)
        : rules_(rules), sequence_(sequence), end_(end), slot_(end), rest_(end),
          slot_reversed_(end), rest_reversed_(end), value_reversed_(end) {
        for (Heap heap = 0; heap < sequence.known; ++heap) record(heap);
    }

    void run() {
        while (sequence_.known < end_) {
            sequence_.push(mex(sequence_.known));
            record(sequence_.known - 1);
        }
    }

private:
    static constexpr int kTables = 4;  // shuffle tables of 128 values each
    static constexpr unsigned kPage = 128 * kTables;
    static constexpr Heap kScalarParts = 1024;
    static constexpr int kChunkVectors = 64;  // the most between two refreshes of the tables
    static constexpr Heap kLongestChunk = kChunkVectors * kLanes;

    // One chunk of splits: the slot and bit of each, and per vector the lanes with a missing value.
    struct Hits {
        alignas(32) uint8_t slots[kLongestChunk], bits[kLongestChunk];
        uint32_t lanes[kChunkVectors] = {};
    };

    // A value is stored as two bytes, both compatible with XOR: its byte slot within its page,
    // and the rest (bit within the slot, then page number).
    void record(Heap heap) {
        unsigned value = sequence_.value[heap];
        Heap mirror = end_ - 1 - heap;
        slot_[heap] = slot_reversed_[mirror] = value % kPage / 8;
        rest_[heap] = rest_reversed_[mirror] = value % 8 + value / kPage * 8;
        value_reversed_[mirror] = value;
    }

    unsigned mex(Heap heap) {
        const Value* value = sequence_.value.data();
        seen_.assign(std::max(sequence_.bound, kPage), 0);
        uint8_t* seen = seen_.data();
        for (Heap take : rules_.clear) seen[0] |= take == heap;
        for (Heap take : rules_.shrink) {
            if (take < heap) seen[value[heap - take]] = 1;
        }
        for (Heap take : rules_.split) {
            if (take < heap) mark_first_splits(heap - take);
        }
        for (unsigned page = 0; page * kPage < sequence_.bound; ++page) {
            unsigned missing = complete_page(heap, page);
            if (missing < kPage) return page * kPage + missing;
        }
        return sequence_.bound;
    }

    // Most of the first splits give a new value, so a filter would not help there.
    void mark_first_splits(Heap total) {
        const Value* value = sequence_.value.data();
        const Value* other = value_reversed_.data() + (end_ - 1 - total);
        uint8_t* seen = seen_.data();
        Heap part = 1, last = std::min(total / 2, kScalarParts);
        for (; part + 15 <= last; part += 16) {
            uint64_t options[4], others[4];  // all loads first: they would wait behind the stores
            std::memcpy(options, value + part, sizeof options);
            std::memcpy(others, other + part, sizeof others);
            for (int i = 0; i < 4; ++i) options[i] ^= others[i];
            for (uint64_t four : options) {
                for (int shift = 0; shift < 64; shift += 16) seen[Value(four >> shift)] = 1;
            }
        }
        for (; part <= last; ++part) seen[value[part] ^ other[part]] = 1;
    }

    // Marks the options in one page, stopping if it fills. Returns the first missing offset,
    // or kPage if there is none.
    unsigned complete_page(Heap heap, unsigned page) {
        for (unsigned word = 0; word < kPage / 32; ++word) {
            Vec marks = load(&seen_[page * kPage + 32 * word]);
            missing_[word] = _mm256_movemask_epi8(_mm256_cmpeq_epi8(marks, bytes(0)));
        }
        for (Heap from = kScalarParts + 1, word = 0;;) {
            while (missing_[word] == 0) {
                if (++word == kPage / 32) return kPage;
            }
            if (from > heap / 2 || rules_.split.empty()) {
                return 32 * word + _tzcnt_u32(missing_[word]);
            }
            Heap to = from + std::min(from - 1, kLongestChunk);
            for (Heap take : rules_.split) {
                filter_chunk(heap - take, from, std::min(to, (heap - take) / 2 + 1), page);
            }
            from = to;
        }
    }

    // Clears from `missing_` the values of the splits of `total` with a small part in from..to-1.
    // May run up to 31 parts further; those are legal splits as well.
    void filter_chunk(Heap total, Heap from, Heap to, unsigned page) {
        if (from >= to) return;
        // Table i holds the difference to table i-1, so the XOR of lookups 0..i selects table i.
        Vec table[kTables], previous = bytes(0);
        for (int i = 0; i < kTables; ++i) {
            Vec next = _mm256_broadcastsi128_si256(
                _mm_loadu_si128(reinterpret_cast<const __m128i*>(&missing_[4 * i])));
            table[i] = next ^ previous;
            previous = next;
        }
        const Heap mirror = end_ - 1 - total;
        const uint8_t *slot = slot_.data(), *other_slot = slot_reversed_.data() + mirror;
        const uint8_t *rest = rest_.data(), *other_rest = rest_reversed_.data() + mirror;
        const Vec page_key = bytes(page * 8);

        Hits hits;
        const int vectors = (to - from + kLanes - 1) / kLanes;
        for (int i = 0; i < vectors; ++i) {
            Heap part = from + i * kLanes;
            Vec index = load(slot + part) ^ load(other_slot + part);
            Vec bit = load(rest + part) ^ load(other_rest + part) ^ page_key;
            bit = _mm256_shuffle_epi8(low_bit_table(), only_nibbles(bit));
            Vec found = _mm256_shuffle_epi8(table[0], index);
            for (int t = 1; t < kTables; ++t) {
                found ^= _mm256_shuffle_epi8(table[t], _mm256_sub_epi8(index, bytes(16 * t)));
            }
            hits.lanes[i] = ~_mm256_movemask_epi8(_mm256_cmpeq_epi8(found & bit, bytes(0)));
            store(hits.slots + i * kLanes, index);
            store(hits.bits + i * kLanes, bit);
        }
        clear_hits(hits, vectors);
    }

    // Takes one hit per vector per round, which keeps the branches predictable.
    void clear_hits(Hits& hits, int vectors) {
        constexpr int kHalves = kPage / 256;
        const Vec slot_numbers = _mm256_setr_epi64x(0x0706050403020100, 0x0F0E0D0C0B0A0908,
                                                    0x1716151413121110, 0x1F1E1D1C1B1A1918);
        Vec missing[kHalves];
        for (int i = 0; i < kHalves; ++i) missing[i] = load(&missing_[8 * i]);
        for (;;) {
            uint64_t pending = 0;
            uint32_t current[kChunkVectors];
            for (int i = 0; i < vectors; i += 8) {
                Vec lanes = load(hits.lanes + i);
                Vec empty = _mm256_cmpeq_epi32(lanes, bytes(0));
                pending |= uint64_t(0xFF ^ _mm256_movemask_ps(_mm256_castsi256_ps(empty))) << i;
                store(current + i, lanes);
                store(hits.lanes + i, lanes & _mm256_sub_epi32(lanes, _mm256_set1_epi32(1)));
            }
            if (pending == 0) break;
            for (; pending != 0; pending &= pending - 1) {
                size_t vector = _tzcnt_u64(pending);
                size_t at = kLanes * vector + _tzcnt_u32(current[vector]);
                Vec slot = bytes(hits.slots[at]), bit = bytes(hits.bits[at]);
                for (int i = 0; i < kHalves; ++i) {
                    missing[i] &= ~(bit & _mm256_cmpeq_epi8(slot, slot_numbers | bytes(32 * i)));
                }
            }
        }
        for (int i = 0; i < kHalves; ++i) store(&missing_[8 * i], missing[i]);
    }

    const Rules& rules_;
    Sequence& sequence_;
    Heap end_;
    std::vector<uint8_t> slot_, rest_, slot_reversed_, rest_reversed_, seen_;
    std::vector<Value> value_reversed_;
    uint32_t missing_[kPage / 32];  // bit set over the current page
};

// ---------------------------------------------------------------------------------------------
// Sparse kernel: 32 heaps at a time, one per byte lane. The list of rare heaps gives every common
// option. Each smaller rare value needs a witness: a learned one, or one found by a scan.

// A value is common at a heap if its bits under `mask` have odd parity, optionally flipped on
// every second heap. Splitting into two heaps of one colour always gives a rare option.
struct Colouring {
    unsigned mask = 0;
    unsigned flip[2] = {0, 0};  // for even and odd heaps

    bool operator==(const Colouring& other) const {
        return mask == other.mask && flip[0] == other.flip[0] && flip[1] == other.flip[1];
    }
    bool common(unsigned value, Heap heap) const { return parity(value & mask) != flip[heap & 1]; }

    // Dropping the mask's lowest bit keeps XOR, and keeps the order within a colour.
    unsigned index(unsigned value) const {
        unsigned below = (mask & -mask) - 1;
        return (value & below) | (value >> 1 & ~below);
    }
    unsigned value(unsigned index, unsigned wanted_parity) const {
        unsigned dropped = mask & -mask, below = dropped - 1;
        unsigned spread = (index & below) | (index & ~below) << 1;
        return parity(spread & mask) == wanted_parity ? spread : spread | dropped;
    }
};

class SparseKernel {
public:
    SparseKernel(const Rules& rules, Sequence& sequence, Colouring colouring)
        : rules_(rules), sequence_(sequence), colouring_(colouring),
          indices_(std::max(sequence.bound / 2, kPage)), row_((indices_ + 64) / kGroup),
          page_stride_(rules.digits + sequence.value.size() + kLanes),
          exact_(indices_ / kGroup), common_marks_(kLanes * row_), rare_marks_(kLanes * row_),
          bit_(2 * indices_) {
        Heap size = indices_ / kPage * page_stride_;
        if (size > INT32_MAX) throw std::runtime_error("N is too large for values of this size");
        pages_.resize(size);
        for (unsigned wanted : {0, 1}) {
            for (unsigned index = 0; index <= indices_; ++index) {
                value_of_[wanted].push_back(colouring.value(index, wanted));
            }
        }
        for (unsigned index = 0; index < 64; ++index) bit_[index] = uint64_t{1} << index;
        // Shrinking moves that keep the colour; `mark_block` handles the others.
        for (Heap take : rules.shrink) {
            if (colouring.flip[take & 1] == colouring.flip[0]) add_exact_move(take, 0);
        }
    }

    bool fits(const Colouring& colouring) const {
        return colouring == colouring_ && sequence_.bound <= 2 * indices_;
    }

    // Stops before `end` if the values outgrow the tables or the rare heaps double in number.
    void run(Heap end) {
        while (recorded_ < sequence_.known) record_next();
        witnesses_.assign(exact_.size(), {});
        std::fill(common_marks_.begin(), common_marks_.end(), 0);
        std::fill(rare_marks_.begin(), rare_marks_.end(), 0);
        groups_ = 1;
        size_t rare_limit = 2 * rare_.size() + 64;
        while (sequence_.known < end && rare_.size() < rare_limit) {
            mark_block();
            finish_block(std::min<Heap>(kLanes, end - sequence_.known));
            if (!fits(colouring_)) return;
            while (recorded_ < sequence_.known) record_next();
        }
    }

private:
    static constexpr unsigned kPage = 128;    // indices per byte array
    static constexpr unsigned kGroup = 16;    // indices marked by one pass
    static constexpr Heap kDebtLimit = 2000;  // cycles of scanning that buy one more witness

    // The move "XOR the value `distance` heaps back with a constant", prepared for one group.
    struct FarMove {
        int32_t offset;
        uint32_t key;
    };
    // The same move for a partner inside the block.
    struct NearMove {
        Heap distance;
        unsigned index;
    };
    // Scans add their cost to `debt`; each block pays off about half of what the list costs.
    struct Witnesses {
        std::vector<FarMove> moves;
        Heap debt = 0;
    };
    struct Split {
        Heap part, take;
    };

    FarMove far_move(Heap distance, unsigned index, unsigned group) const {
        unsigned source = index ^ group * kGroup;
        return {static_cast<int32_t>(source / kPage * page_stride_ - distance),
                (0x80 | source % kPage) * 0x01010101u};
    }

    void add_exact_move(Heap distance, unsigned index) {
        for (unsigned group = 0; group < exact_.size(); ++group) {
            exact_[group].push_back(far_move(distance, index, group));
        }
        if (distance >= kLanes) return;
        auto place = std::find_if(near_.begin(), near_.end(),
                                  [&](const NearMove& move) { return move.distance < distance; });
        near_.insert(place, {distance, index});
        for (Heap lane = 0; lane < distance; ++lane) ++near_skip_[lane];
    }

    // Zero means "no common heap of this page here"; that covers rare, future and empty heaps.
    uint8_t* page_byte(Heap heap) { return pages_.data() + rules_.digits + heap; }

    void record_next() {
        Heap heap = recorded_++;
        unsigned value = sequence_.value[heap], index = colouring_.index(value);
        if (colouring_.common(value, heap)) {
            page_byte(heap)[index / kPage * page_stride_] = 0x80 | index % kPage;
        } else {
            rare_.push_back(heap);
            for (Heap take : rules_.split) add_exact_move(heap + take, index);
        }
    }

    // Marks, for 32 heaps at once, the options that `moves` reach in one group of 16 indices.
    void mark_group(const std::vector<FarMove>& moves, uint16_t* marks) {
        const uint8_t* block = page_byte(sequence_.known);
        Vec low = bytes(0), high = bytes(0);
#pragma GCC unroll 4
        for (const FarMove& move : moves) {
            Vec option = only_nibbles(load(block + move.offset) ^ _mm256_set1_epi32(move.key));
            low |= _mm256_shuffle_epi8(low_bit_table(), option);
            high |= _mm256_shuffle_epi8(high_bit_table(), option);
        }
        uint16_t words[kLanes];
        low = _mm256_permute4x64_epi64(low, 0xD8);
        high = _mm256_permute4x64_epi64(high, 0xD8);
        store(words, _mm256_unpacklo_epi8(low, high));
        store(words + 16, _mm256_unpackhi_epi8(low, high));
        const size_t row = row_;
        for (int lane = 0; lane < kLanes; ++lane) marks[lane * row] = words[lane];
    }

    // Common marks are complete for partners before the block. Rare marks are true but partial.
    void mark_block() {
        for (unsigned group = 0; group < groups_; ++group) {
            mark_group(exact_[group], &common_marks_[group]);
        }
        for (unsigned group = 0; group < witnesses_.size(); ++group) {
            Witnesses& list = witnesses_[group];
            if (list.moves.empty()) continue;
            mark_group(list.moves, &rare_marks_[group]);
            list.debt = std::max<Heap>(0, list.debt - Heap(list.moves.size()));
        }
        // Under a parity colouring, shrinking to a rare heap can give a common option.
        const Heap start = sequence_.known;
        for (auto rare = rare_.rbegin(); rare != rare_.rend(); ++rare) {
            if (*rare + rules_.digits < start) break;
            unsigned value = sequence_.value[*rare], index = colouring_.index(value);
            for (Heap take : rules_.shrink) {
                Heap lane = *rare + take - start;
                if (lane >= 0 && lane < kLanes && index / kGroup < groups_ &&
                    colouring_.common(value, start + lane)) {
                    common_marks_[lane * row_ + index / kGroup] |= 1 << index % kGroup;
                }
            }
        }
    }

    // Settles the heaps in order. A rare heap adds moves, so it ends the block.
    void finish_block(Heap lanes) {
        const Heap start = sequence_.known;
        const unsigned limit = groups_ * kGroup;
        const NearMove *near = near_.data(), *near_end = near + near_.size();
        const uint64_t* bit = bit_.data();
        unsigned block[kLanes];  // indices of the heaps settled so far
        Heap lane = 0;
        for (; lane < lanes; ++lane) {
            unsigned index = 0, gap = 0;  // the first unmarked common and rare index
            for (unsigned base = 0; index == base; base += 64) {
                uint64_t marks = word(common_marks_, lane, base);
                for (const NearMove* move = near + near_skip_[lane]; move != near_end; ++move) {
                    marks |= bit[block[lane - move->distance] ^ move->index ^ base];
                }
                index += _tzcnt_u64(~marks);
            }
            for (unsigned base = 0; gap == base; base += 64) {
                gap += _tzcnt_u64(~word(rare_marks_, lane, base));
            }
            const unsigned flip = colouring_.flip[(start + lane) & 1];
            const unsigned value = value_of_[flip ^ 1][index];
            if (index >= limit || value_of_[flip][gap] < value) {
                if (index >= limit && limit < indices_) {
                    ++groups_;  // the marks ran out: redo from this heap with one more group
                    break;
                }
                unsigned settled = settle_rare_values(lane, gap, value);
                if (settled != value || index == indices_) {
                    sequence_.push(settled);
                    break;
                }
            }
            block[lane] = index;
            sequence_.push(value);
        }
        uint8_t* page = page_byte(start);
        const Heap stride = page_stride_;
        for (Heap i = 0; i < lane; ++i) {
            page[block[i] / kPage * stride + i] = 0x80 | block[i] % kPage;
        }
        recorded_ += lane;
    }

    uint64_t word(const std::vector<uint16_t>& marks, Heap lane, unsigned base) const {
        uint64_t bits;
        std::memcpy(&bits, &marks[lane * row_ + base / kGroup], sizeof bits);
        return bits;
    }

    // The least rare value below `candidate` that is not an option, or else `candidate`.
    [[gnu::noinline]] unsigned settle_rare_values(Heap lane, unsigned index, unsigned candidate) {
        const Heap heap = sequence_.known;
        for (;; ++index) {
            unsigned value = value_of_[colouring_.flip[heap & 1]][index];
            if (value >= candidate) return candidate;
            if (rare_marks_[lane * row_ + index / kGroup] >> index % kGroup & 1) continue;
            if (index == indices_ || !has_witness(heap, value)) return value;
        }
    }

    // Exact: the answer "no" comes only after a full scan.
    bool has_witness(Heap heap, unsigned target) {
        const Value* value = sequence_.value.data();
        for (Heap take : rules_.shrink) {
            if (value[heap - take] == target) return true;
        }
        std::optional<Split> split = find_split(heap, target, 1, heap);
        if (!split) return false;

        unsigned group = colouring_.index(target) / kGroup;
        Witnesses& list = witnesses_[group];
        list.debt += 60 + split->part * rules_.split.size() / 8;
        if (list.debt > kDebtLimit) {
            list.debt = 0;
            // A learned move serves all lanes only if it reaches before the block.
            if (split->part < kLanes) split = find_split(heap, target, kLanes, 2048);
            if (split && colouring_.common(value[split->part], split->part)) {
                unsigned index = colouring_.index(value[split->part]);
                list.moves.push_back(far_move(split->part + split->take, index, group));
            }
        }
        return true;
    }

    // A split worth `target` whose small part is at least `from`; tries all parts below `to`.
    std::optional<Split> find_split(Heap heap, unsigned target, Heap from, Heap to) const {
        const Value* value = sequence_.value.data();
        const Vec wanted = _mm256_set1_epi16(static_cast<short>(target));
        const Vec reverse = _mm256_broadcastsi128_si256(
            _mm_setr_epi8(14, 15, 12, 13, 10, 11, 8, 9, 6, 7, 4, 5, 2, 3, 0, 1));
        constexpr Heap kWindow = 256;
        for (; from < std::min(to, heap / 2 + 1); from += kWindow) {
            for (Heap take : rules_.split) {
                Heap total = heap - take, stop = std::min(from + kWindow, total / 2 + 1);
                for (Heap part = from; part < stop; part += 16) {
                    Vec large = _mm256_permute4x64_epi64(load(value + total - part - 15), 0x4E);
                    Vec option = _mm256_shuffle_epi8(large, reverse) ^ load(value + part);
                    if (uint32_t hit = _mm256_movemask_epi8(_mm256_cmpeq_epi16(option, wanted))) {
                        return Split{part + _tzcnt_u32(hit) / 2, take};
                    }
                }
            }
        }
        return std::nullopt;
    }

    const Rules& rules_;
    Sequence& sequence_;
    const Colouring colouring_;
    const unsigned indices_;  // a power of two above the index of every option
    const unsigned row_;      // 16-bit words of marks per lane, with room for a clear bit
    const Heap page_stride_;
    std::vector<uint8_t> pages_;               // per page and heap: 0x80 | index, or 0
    std::vector<std::vector<FarMove>> exact_;  // per group: every move to a common option
    std::vector<Witnesses> witnesses_;         // per group: learned moves to rare options
    std::vector<NearMove> near_;               // by falling distance
    unsigned near_skip_[kLanes] = {};          // how many of them reach before the block
    std::vector<uint16_t> common_marks_, rare_marks_;  // per lane, a bit set of indices
    std::vector<uint32_t> value_of_[2];  // by parity under the mask, then by index
    std::vector<uint64_t> bit_;          // 1 << index, or 0 from index 64 on
    std::vector<Heap> rare_;
    Heap recorded_ = 1;
    unsigned groups_ = 1;  // groups of common marks in use
};

// ---------------------------------------------------------------------------------------------
// Choice of kernel.

// Counts of (value, heap parity), from which every colouring is scored at once.
class Census {
public:
    // The colouring with the fewest rare heaps, if it promises to beat the dense kernel.
    std::optional<Colouring> choose(const Rules& rules, const Sequence& sequence) {
        const Heap known = sequence.known;
        if (rules.split.empty() || known < 2 * rules.digits + 128) return std::nullopt;
        counts_.resize(2 * sequence.bound);
        for (Heap heap = counted_; heap < known; ++heap) {
            ++counts_[2 * sequence.value[heap] + (heap & 1)];
        }
        counted_ = known;

        // Walsh-Hadamard transform: entry 2 * mask + p becomes the number of heaps for which
        // parity(value & mask) ^ (heap & p) is 0, less the number for which it is 1.
        std::vector<Heap> balance = counts_;
        for (size_t half = 1; half < balance.size(); half *= 2) {
            for (size_t i = 0; i < balance.size(); ++i) {
                if (i & half) continue;
                Heap a = balance[i], b = balance[i + half];
                balance[i] = a + b;
                balance[i + half] = a - b;
            }
        }
        // Heap parity may join the colour only if all splits remove amounts of one parity.
        unsigned phase = rules.split[0] & 1;
        bool alternating = std::all_of(rules.split.begin(), rules.split.end(),
                                       [&](Heap take) { return (take & 1) == phase; });
        Colouring best;
        Heap fewest = known;
        for (unsigned mask = 1; mask < sequence.bound; ++mask) {
            for (unsigned p = 0; p <= alternating; ++p) {
                Heap surplus = (p & phase) ? -balance[2 * mask + p] : balance[2 * mask + p];
                Heap rare = (known - 1 + surplus) / 2;
                if (rare < fewest) {
                    fewest = rare;
                    best = {mask, {p & phase, p & ~phase}};
                }
            }
        }
        // Rough cycles per heap and splitting digit. Each new rare heap wastes a block.
        Heap sample = std::min<Heap>(known / 4, 4096), fresh = 0;
        for (Heap heap = known - sample; heap < known; ++heap) {
            fresh += !best.common(sequence.value[heap], heap);
        }
        double groups = std::max(1u, sequence.bound / 32), rate = double(fresh) / sample;
        double sparse = (0.05 * fewest + 10) * groups * (1 + kLanes * rate) + rate * known / 16;
        double dense = std::min<Heap>(known / 2, 1024) + 0.06 * known + 2.0 * sequence.bound;
        return sparse < dense ? std::optional(best) : std::nullopt;
    }

private:
    std::vector<Heap> counts_;
    Heap counted_ = 1;
};

std::vector<Value> nim_sequence(const Rules& rules, Heap count) {
    Sequence sequence(count);
    Census census;
    std::optional<SparseKernel> sparse;
    while (sequence.known < count) {
        if (std::optional<Colouring> colouring = census.choose(rules, sequence)) {
            if (!sparse || !sparse->fits(*colouring)) sparse.emplace(rules, sequence, *colouring);
            sparse->run(std::min(count, 2 * sequence.known));
        } else {
            DenseKernel(rules, sequence, std::min(count, sequence.known * 5 / 4 + 128)).run();
        }
    }
    return std::move(sequence.value);
}

}  // namespace

int main(int argc, char** argv) try {
    if (argc != 3) throw std::runtime_error("usage: octal CODE N");
    char* rest;
    long long last = std::strtoll(argv[2], &rest, 10);
    if (rest == argv[2] || *rest || last < 0 || last > 1'000'000'000) {
        throw std::runtime_error("N must be an integer from 0 to 1000000000");
    }
    std::vector<Value> values = nim_sequence(Rules(argv[1]), last + 1);

    // The checksum is a += G(n), b += a, modulo 2^16; `sum` serves as a.
    uint64_t sum = 0, sum_of_sums = 0, zeros = 0;
    Value max = 0;
    for (Value value : values) {
        sum += value;
        sum_of_sums += sum;
        max = std::max(max, value);
        zeros += value == 0;
    }
    std::printf("%zu %llu %u %llu %X\n", values.size(), static_cast<unsigned long long>(sum), max,
                static_cast<unsigned long long>(zeros),
                static_cast<unsigned>(sum_of_sums << 16 | (sum & 0xFFFF)));
} catch (const std::exception& error) {
    std::fprintf(stderr, "octal: %s\n", error.what());
    return 2;
}
