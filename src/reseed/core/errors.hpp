// The three ways in which work stops short. Any other exception is a fault of the program or the machine.
#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <utility>

namespace reseed {

/// A wrong call or unusable input: one sentence that names the place, the cause and the remedy.
class InputError : public std::runtime_error {
public:
    template <class... Args>
    explicit InputError(fmt::format_string<Args...> sentence, Args&&... args)
        : std::runtime_error(fmt::format(sentence, std::forward<Args>(args)...)) {}
};

/// An analysis that this input does not allow: says why, and what would allow it. The job goes on without it.
class Unavailable : public std::runtime_error {
public:
    template <class... Args>
    explicit Unavailable(fmt::format_string<Args...> sentence, Args&&... args)
        : std::runtime_error(fmt::format(sentence, std::forward<Args>(args)...)) {}
};

class Cancelled : public std::runtime_error {
public:
    Cancelled() : std::runtime_error("Interrupted.") {}
};

}  // namespace reseed
