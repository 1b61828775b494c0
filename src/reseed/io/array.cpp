#include "reseed/io/array.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "reseed/core/parallel.hpp"
#include "reseed/core/round_up.hpp"

namespace reseed {
namespace {

template <class To, class From>
To convert_number(From number) {
    constexpr To kHighest = std::numeric_limits<To>::max();
    if constexpr (std::is_floating_point_v<To>) {
        return static_cast<To>(number);
    } else if constexpr (std::is_floating_point_v<From>) {
        const bool fits = number >= std::numeric_limits<To>::min() && number < static_cast<From>(kHighest);
        return fits ? static_cast<To>(number) : kHighest;
    } else if constexpr (sizeof(From) > sizeof(To)) {
        // Compares the upper half alone, for which every processor has a vector instruction.
        return static_cast<To>(number) | -static_cast<To>(static_cast<To>(number >> 32) != 0);
    } else {
        return std::in_range<To>(number) ? static_cast<To>(number) : kHighest;
    }
}

class MemoryArray : public Array {
public:
    explicit MemoryArray(TypedNumbers numbers) : numbers_(numbers) {}

    std::size_t size() const override { return size_of(numbers_); }
    bool is_double() const override { return std::holds_alternative<std::span<const double>>(numbers_); }
    void read(std::size_t first, Target target) const override {
        convert_numbers(part_of(numbers_, first, size_of(target)), target);
    }

private:
    TypedNumbers numbers_;
};

class OwnedArray : public Array {
public:
    OwnedArray(std::vector<double> numbers, bool is_double) : numbers_(std::move(numbers)), is_double_(is_double) {}

    std::size_t size() const override { return numbers_.size(); }
    bool is_double() const override { return is_double_; }
    void read(std::size_t first, Target target) const override {
        convert_numbers(std::span(numbers_).subspan(first, size_of(target)), target);
    }

private:
    std::vector<double> numbers_;
    bool is_double_;
};

}  // namespace

std::shared_ptr<const Array> own_array(std::vector<double> numbers, bool is_double) {
    return std::make_shared<OwnedArray>(std::move(numbers), is_double);
}

std::shared_ptr<const Array> view_array(TypedNumbers numbers) { return std::make_shared<MemoryArray>(numbers); }

void convert_numbers(TypedNumbers numbers, Array::Target target) {
    const auto convert = []<class From, class To>(std::span<const From> from, std::span<To> to) {
        std::ranges::transform(from, to.begin(), [](From number) { return convert_number<To>(number); });
    };
    std::visit(convert, numbers, target);
}

std::size_t block_size(const Array& array) {
    constexpr std::size_t kLeast = std::size_t{1} << 17;
    return round_up(kLeast, array.grain());
}

void read_in_parallel(const Array& array, std::size_t first, Array::Target target) {
    const std::size_t block = block_size(array);
    const std::size_t lead = first % block;
    if (size_of(target) == 0) return;
    if (array.is_tied_to_thread()) return array.read(first, target);
    parallel_for(lead + size_of(target), block, [&](std::size_t begin, std::size_t end) {
        const std::size_t offset = std::max(begin, lead) - lead;
        array.read(first + offset, part_of(target, offset, end - lead - offset));
    });
}

}  // namespace reseed
