// `compare`: the analyses of `run`, for labels from any tool.
#pragma once

#include "reseed/app/command.hpp"
#include "reseed/app/output_folder.hpp"

namespace reseed {

void compare_labels(Request& request, const Options& options, OutputFolder& folder, Result& result);

}  // namespace reseed
