#include "cli/terminal.hpp"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <iostream>

namespace reseed {
namespace {

constexpr const char* kClearLine = "\r\x1b[K";
constexpr std::size_t kBarWidth = 24;
constexpr std::size_t kWidestText = 100;
constexpr std::chrono::seconds kFirstLogLine{3};
constexpr std::chrono::seconds kBetweenLogLines{15};

std::size_t columns_of(int descriptor) {
    winsize size{};
    return ioctl(descriptor, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : kWidestText;
}

std::string progress_text(const ProgressState& state) {
    if (state.total == 0) return state.stage + " ...";
    const std::string bar(kBarWidth * std::min(state.done, state.total) / state.total, '#');
    const std::string left =
        state.seconds_left ? fmt::format(", about {} left", duration_text(std::ceil(*state.seconds_left))) : "";
    return fmt::format("{} [{:-<{}}] {}/{}{}", state.stage, bar, kBarWidth, state.done, state.total, left);
}

}  // namespace

ProgressLine::ProgressLine()
    : on_terminal_(isatty(STDERR_FILENO) != 0), next_log_line_(std::chrono::steady_clock::now() + kFirstLogLine) {}

ProgressLine::~ProgressLine() {
    if (on_terminal_) std::cerr << kClearLine;
}

void ProgressLine::show(const ProgressState& state) {
    const auto now = std::chrono::steady_clock::now();
    if (on_terminal_) {
        std::cerr << kClearLine + progress_text(state).substr(0, columns_of(STDERR_FILENO) - 1);
    } else if (now >= next_log_line_) {
        std::cerr << progress_text(state) + "\n";
        next_log_line_ = now + kBetweenLogLines;
    }
}

std::string duration_text(double seconds) {
    const long whole = std::lround(seconds);
    if (seconds < 9.9) return fmt::format("{:.2g} s", seconds);
    if (whole < 60) return fmt::format("{} s", whole);
    if (whole < 3600) return fmt::format("{} min {} s", whole / 60, whole % 60);
    return fmt::format("{} h {} min", whole / 3600, whole % 3600 / 60);
}

std::size_t text_width() { return std::min(columns_of(STDOUT_FILENO), kWidestText); }

}  // namespace reseed
