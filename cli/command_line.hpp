#pragma once

#include <string>
#include <vector>

namespace reseed {

/// The `reseed` command, given the words after its name. The exit status is 0 on success, 2 for a wrong call or
/// unusable input, and 1 otherwise.
int run_command_line(std::vector<std::string> words);

}  // namespace reseed
