#include "reseed/io/fields.hpp"

#include <fast_float/fast_float.h>

#include <algorithm>

namespace reseed {
namespace {

bool is_line_end(char letter) { return letter == '\n' || letter == '\r'; }

/// Text that already starts with apostrophes gets one more, so that the guard can be undone.
bool needs_guard(std::string_view text) {
    const std::size_t first = text.find_first_not_of('\'');
    return first != std::string_view::npos && std::string_view("=+-@\t\r").find(text[first]) != std::string_view::npos;
}

/// The position of the quote that closes the one that `text` starts with, or `npos`.
std::size_t closing_quote(std::string_view text) {
    std::size_t quote = text.find('"', 1);
    while (quote != std::string_view::npos && text.substr(quote).starts_with("\"\"")) quote = text.find('"', quote + 2);
    return quote;
}

}  // namespace

RecordReader::RecordReader(std::string_view text, Dialect dialect)
    : next_(text.data()), end_(text.data() + text.size()), dialect_(dialect) {}

bool RecordReader::next() {
    while (next_ != end_) {
        split_record();
        if (dialect_.exact || filled() > 0) return true;
    }
    return false;
}

std::size_t RecordReader::filled() const {
    std::size_t count = fields_.size();
    while (count > 0 && fields_[count - 1].empty()) --count;
    return count;
}

void RecordReader::split_record() {
    fields_.clear();
    if (!unescaped_.empty()) unescaped_.clear();
    start_ = next_;
    for (;; ++next_) {
        skip_spaces();
        const auto quoted = next_ != end_ && *next_ == '"' ? quoted_field() : std::nullopt;
        fields_.push_back(quoted ? *quoted : plain_field());
        if (next_ == end_ || *next_ != dialect_.separator) break;
    }
    if (next_ != end_ && *next_++ == '\r' && next_ != end_ && *next_ == '\n') ++next_;
}

void RecordReader::skip_spaces() {
    while (next_ != end_ && *next_ == ' ' && !dialect_.exact) ++next_;
}

std::string_view RecordReader::plain_field() {
    const char* first = next_;
    const char* last = first;
    while (last != end_ && *last != dialect_.separator && !is_line_end(*last)) ++last;
    next_ = last;
    while (last != first && last[-1] == ' ' && !dialect_.exact) --last;
    return {first, last};
}

/// Nothing if the quotes only enclose the start of a field on one line, as in `"Late" cells`.
std::optional<std::string_view> RecordReader::quoted_field() {
    const char* opening = next_;
    const std::size_t closing = closing_quote(rest());
    if (closing == std::string_view::npos) throw TextFault(opening, "a quote opens here and is never closed");
    std::string_view field(opening + 1, closing - 1);
    next_ += closing + 1;
    if (dialect_.separator != ' ') skip_spaces();
    if (next_ != end_ && *next_ != dialect_.separator && !is_line_end(*next_)) {
        if (std::ranges::any_of(field, is_line_end))
            throw TextFault(opening, "a quote opens here and is not closed at the end of a field");
        next_ = opening;
        return std::nullopt;
    }
    if (field.find('"') == std::string_view::npos) return field;
    std::string& plain = unescaped_.emplace_back();
    for (std::size_t place = 0; place < field.size(); place += field[place] == '"' ? 2 : 1) plain += field[place];
    return plain;
}

std::size_t whole_records(std::string_view text, char separator) {
    constexpr std::size_t kNone = std::string_view::npos;
    std::size_t whole = 0;
    for (std::size_t from = 0;;) {
        const std::size_t quote = text.find('"', from);
        std::string_view outside = text.substr(from, quote - from);
        if (quote == kNone && outside.ends_with('\r')) outside.remove_suffix(1);  // Its line feed may be to come.
        if (const std::size_t end = outside.find_last_of("\r\n"); end != kNone) whole = from + end + 1;
        if (quote == kNone) return whole;

        const std::size_t before = text.substr(0, quote).find_last_not_of(separator == ' ' ? "" : " ");
        const bool opens = before == kNone || text[before] == separator || is_line_end(text[before]);
        const std::size_t closing = opens ? closing_quote(text.substr(quote)) : 0;
        if (closing == kNone) return whole;
        from = quote + closing + 1;
    }
}

void append_field(std::string& line, std::string_view text) {
    const bool quoted =
        text.starts_with(kByteOrderMark) || text.starts_with(' ') || text.ends_with(' ') ||
        std::ranges::any_of(text, [](char letter) { return letter == '\t' || letter == '"' || is_line_end(letter); });
    if (quoted) line += '"';
    if (needs_guard(text)) line += '\'';
    if (!quoted) {
        line += text;
        return;
    }
    for (const char letter : text) line.append(letter == '"' ? 2 : 1, letter);
    line += '"';
}

std::string header_line(const std::vector<std::string>& names) {
    std::string line;
    for (const std::string& name : names) {
        if (&name != names.data()) line += '\t';
        append_field(line, name);
    }
    return line + '\n';
}

std::string_view unguarded(std::string_view field) {
    return field.starts_with('\'') && needs_guard(field) ? field.substr(1) : field;
}

std::optional<double> parse_number(std::string_view field, char separator) {
    if (field.size() == 1 && field[0] >= '0' && field[0] <= '9') return field[0] - '0';
    if (field.starts_with('+')) field.remove_prefix(1);
    const char mark = separator == ';' && field.find(',') != std::string_view::npos ? ',' : '.';
    const char* end = field.data() + field.size();
    double number = 0;
    const auto parsed = fast_float::from_chars_advanced(
        field.data(), end, number, fast_float::parse_options(fast_float::chars_format::general, mark));
    if (parsed.ec != std::errc() || parsed.ptr != end) return std::nullopt;
    return number;
}

}  // namespace reseed
