// The one list of the analyses of many runs at one setting, which every command uses. The computing is done in
// stability/; a part presents it, as tables, a finding and a sentence of methods.
#pragma once

#include <span>

#include "reseed/core/table.hpp"

namespace reseed {

class JudgedRuns;
struct Result;

struct Part {
    std::string_view name;
    /// Throws `Unavailable`, before it has added anything, if the input does not allow it.
    void (*present)(const JudgedRuns&, Result&);
    std::string_view within = {};  ///< The part with which `--only` selects it, if not its own name.
    const char* stage = nullptr;   ///< What progress shows meanwhile.
    Texts options = {};            ///< Those that serve it alone.
    bool reads_expression = false;
    bool reads_coordinates = false;
    const char* conclusion = nullptr;  ///< What the methods call untested without it.
    bool for_types = false;            ///< The cell types of `--annotation` get it too.

    std::string_view chosen_as() const { return within.empty() ? name : within; }
};

/// In the order in which they are presented. The first, and those within it, are always there.
std::span<const Part> all_parts();

/// Presents the parts that the options ask for, then closes the methods with what was not tested.
void present_parts(const JudgedRuns& runs, Result& result);

/// Presents those that are `for_types`, and gives the conclusions that they tested.
Texts present_type_parts(const JudgedRuns& types, Result& result);

}  // namespace reseed
