// The random draws behind a forest. `of_node` gives the generator for a node, whose picks lie below their bound.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "reseed/core/random.hpp"

namespace reseed {

/// Seed 0: Annoy's one KISS64 stream, so the nodes must be split in Annoy's order.
class AnnoyStream {
public:
    static constexpr bool kSequential = true;

    AnnoyStream& of_node(std::size_t /*tree*/, std::size_t /*begin*/, std::size_t /*size*/, std::size_t /*use*/) {
        return *this;
    }
    Index pick(std::size_t bound) { return static_cast<Index>(next() % bound); }
    std::array<Index, 2> pick_two(std::size_t bound) { return {pick(bound), pick(bound)}; }
    bool coin() { return (next() & 1) != 0; }

private:
    std::uint64_t next() {
        z_ = 6906969069 * z_ + 1234567;
        y_ ^= y_ << 13;
        y_ ^= y_ >> 17;
        y_ ^= y_ << 43;
        const std::uint64_t addend = (x_ << 58) + carry_;
        carry_ = x_ >> 6;
        x_ += addend;
        carry_ += x_ < addend ? 1 : 0;
        return x_ + y_ + z_;
    }

    std::uint64_t x_ = 1234567890987654321;
    std::uint64_t y_ = 362436362436362436;
    std::uint64_t z_ = 1066149217761810;
    std::uint64_t carry_ = 123456123456123456;
};

/// Any other seed: a stream for each use of each node, so the nodes may be split in any order.
class NodeStreams {
public:
    static constexpr bool kSequential = false;

    class Stream {
    public:
        explicit Stream(Random random) : random_(random) {}
        Index pick(std::size_t bound) { return random_.below(bound); }
        /// From the halves of one draw. No pick's chance is off by more than 2^-32.
        std::array<Index, 2> pick_two(std::size_t bound) {
            const std::uint64_t bits = random_.next();
            return {static_cast<Index>((bits >> 32) * bound >> 32),
                    static_cast<Index>((bits & 0xFFFFFFFF) * bound >> 32)};
        }
        bool coin() { return (random_.next() & 1) != 0; }

    private:
        Random random_;
    };

    explicit NodeStreams(std::int64_t seed) : seed_(static_cast<std::uint64_t>(seed)) {}

    Stream of_node(std::size_t tree, std::size_t begin, std::size_t size, std::size_t use) const {
        return Stream(Random{seed_, tree << 32 | begin, size << 8 | use});
    }

private:
    std::uint64_t seed_;
};

}  // namespace reseed
