#pragma once

#include <cstdint>
#include <limits>
#include <string_view>
#include <utility>

#include "reseed/core/errors.hpp"

namespace reseed {

/// The seed as the type that `tool` takes. Throws `InputError` if it does not fit.
template <class Seed>
Seed narrow_seed(std::int64_t seed, std::string_view tool) {
    if (std::in_range<Seed>(seed)) return static_cast<Seed>(seed);
    throw InputError("The seed {} is outside the range from {} to {} that {} takes; change --seeds.", seed,
                     std::numeric_limits<Seed>::min(), std::numeric_limits<Seed>::max(), tool);
}

}  // namespace reseed
