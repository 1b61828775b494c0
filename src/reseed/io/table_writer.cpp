#include <algorithm>
#include <array>
#include <cerrno>
#include <charconv>
#include <fstream>
#include <system_error>

#include "reseed/core/files.hpp"
#include "reseed/core/parallel.hpp"
#include "reseed/io/fields.hpp"
#include "reseed/io/gzip.hpp"
#include "reseed/io/table_file.hpp"

namespace reseed {
namespace {

/// Formats blocks of rows. A factor's levels are escaped once.
class RowFormatter {
public:
    explicit RowFormatter(const Table& table) : columns_(table.columns()), levels_(columns_.size()) {
        for (std::size_t column = 0; column < columns_.size(); ++column) {
            if (const auto* factor = std::get_if<Factor>(&columns_[column].values)) {
                for (const std::string& level : factor->levels) append_field(levels_[column].emplace_back(), level);
            }
        }
    }

    std::string rows(std::size_t begin, std::size_t end) const {
        std::string text;
        for (std::size_t row = begin; row < end; ++row) {
            for (std::size_t column = 0; column < columns_.size(); ++column) {
                append_value(text, column, row);
                text += '\t';
            }
            text.back() = '\n';
        }
        return text;
    }

private:
    static void append_short(std::string& text, std::string_view value) {
        for (const char letter : value) text += letter;  // Quicker than a call to copy one or two bytes.
    }

    void append_value(std::string& text, std::size_t column, std::size_t row) const {
        const Column::Values& values = columns_[column].values;
        if (const auto* integers = std::get_if<Integers>(&values)) {
            if ((*integers)[row] == kMissingInteger) return;
            std::array<char, 12> digits{};
            append_short(text, {digits.data(), std::to_chars(digits.begin(), digits.end(), (*integers)[row]).ptr});
        } else if (const auto* factor = std::get_if<Factor>(&values)) {
            if (factor->codes[row] != kAbsent) append_short(text, levels_[column][factor->codes[row]]);
        } else if (const auto* texts = std::get_if<Texts>(&values)) {
            append_field(text, (*texts)[row]);
        } else {
            text += columns_[column].text(row);
        }
    }

    const std::vector<Column>& columns_;
    std::vector<Texts> levels_;
};

}  // namespace

// Blocks of a fixed number of values are formatted and compressed in parallel, each as a gzip member.
void write_table(const std::filesystem::path& path, const Table& table) {
    constexpr std::size_t kBlockValues = std::size_t{1} << 18;
    const std::size_t block = kBlockValues / (table.columns().size() + 1) + 1;
    const bool compress = path.extension() == ".gz";
    const RowFormatter formatter(table);
    const auto make_block = [&](std::size_t begin) {
        std::string text = formatter.rows(begin, std::min(begin + block, table.rows()));
        if (begin == 0) text.insert(0, header_line(table.names()));
        return compress ? gzip(text, 1) : text;
    };
    write_atomically(path, [&](const std::filesystem::path& temporary) {
        std::ofstream file(temporary, std::ios::binary);
        const std::size_t blocks = std::max<std::size_t>(1, (table.rows() + block - 1) / block);
        const std::size_t wave = 8 * thread_count();
        for (std::size_t first = 0; first < blocks && file; first += wave) {
            Texts pieces(std::min(wave, blocks - first));
            parallel_each(pieces.size(),
                          [&](std::size_t piece) { pieces[piece] = make_block((first + piece) * block); });
            for (const std::string& piece : pieces) file << piece;
        }
        file.close();
        if (!file) throw std::system_error(errno, std::generic_category(), "Cannot write " + path.string());
    });
}

}  // namespace reseed
