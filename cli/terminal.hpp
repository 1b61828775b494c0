#pragma once

#include <chrono>
#include <string>

#include "reseed/core/progress.hpp"

namespace reseed {

/// Progress on standard error: one line that is redrawn on a terminal, and a line now and then in a log.
class ProgressLine {
public:
    ProgressLine();
    ProgressLine(const ProgressLine&) = delete;
    ProgressLine& operator=(const ProgressLine&) = delete;
    ~ProgressLine();

    void show(const ProgressState& state);

private:
    bool on_terminal_;
    std::chrono::steady_clock::time_point next_log_line_;
};

/// "4.2 s", "3 min 20 s", "2 h 5 min"
std::string duration_text(double seconds);

/// Columns for running text on standard output.
std::size_t text_width();

}  // namespace reseed
