// `study`: finished results side by side, what holds across them, and the paper's validation checks.
#pragma once

#include <span>

#include "reseed/app/result.hpp"
#include "reseed/core/dataset.hpp"

namespace reseed {

/// `results` have their summaries and all their tables except `labels`.
void analyse_study(std::span<const Named<Result>> results, Result& result);

}  // namespace reseed
