#include "reseed/io/limits.hpp"

#include "reseed/core/errors.hpp"
#include "reseed/core/machine.hpp"
#include "reseed/core/words.hpp"

namespace reseed {

void check_limit(std::size_t count, std::size_t limit, std::string_view noun, std::string_view source) {
    if (count > limit) {
        throw InputError("{} has {}, but the limit is {}.", source, counted(count, noun), with_commas(limit));
    }
}

void check_fits(std::size_t count, std::size_t bytes_each, std::string_view source) {
    constexpr std::size_t kAlwaysFits = std::size_t{1} << 24;
    if (bytes_each == 0 || count <= kAlwaysFits / bytes_each) return;
    if (const std::size_t memory = available_memory(); count > memory / bytes_each) {
        throw InputError("{} has {} of {} bytes each, which do not fit in the {} of memory available.", source,
                         counted(count, "value"), with_commas(bytes_each), byte_size(memory));
    }
}

}  // namespace reseed
