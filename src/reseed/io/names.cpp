#include "reseed/io/names.hpp"

#include <algorithm>
#include <bit>
#include <boost/locale/utf.hpp>
#include <cstdint>
#include <unordered_map>

namespace reseed {

NameIndex::NameIndex(std::span<const std::string> names)
    : names_(names), slots_(std::bit_ceil(2 * names.size() + 1), kNoRow) {
    for (Index position = 0; position < names.size(); ++position) {
        Index& slot = slots_[slot_of(names[position])];
        if (slot == kNoRow) {
            slot = position;
        } else {
            repeats_.push_back(position);
        }
    }
}

std::size_t NameIndex::slot_of(std::string_view name) const {
    const std::size_t mask = slots_.size() - 1;
    std::size_t slot = std::hash<std::string_view>()(name) & mask;
    while (slots_[slot] != kNoRow && names_[slots_[slot]] != name) slot = (slot + 1) & mask;
    return slot;
}

Indices make_unique(Texts& names) {
    const NameIndex originals(names);
    // Only first appearances are indexed, and they never change. Two new names differ in stem or in suffix.
    std::unordered_map<Index, std::size_t> last_suffix;
    for (const Index position : originals.repeats()) {
        const Index first = originals.find(names[position]);
        do {
            names[position] = names[first] + "." + std::to_string(++last_suffix[first]);
        } while (originals.find(names[position]) != kNoRow);
    }
    return originals.repeats();
}

std::string bare_word(std::string_view text) {
    std::string word;
    for (const char letter : text) {
        if (letter >= 'A' && letter <= 'Z') word += static_cast<char>(letter - 'A' + 'a');
        if ((letter >= 'a' && letter <= 'z') || (letter >= '0' && letter <= '9')) word += letter;
    }
    return word;
}

bool is_one_of(std::string_view text, std::initializer_list<std::string_view> words) {
    return std::ranges::find(words, text) != words.end();
}

bool contains(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }

bool is_cell_heading(std::string_view heading) {
    return is_one_of(bare_word(heading), {"cell", "cells", "cellid", "cellids", "cellindex", "cellname", "cellnames",
                                          "cellbarcode", "barcode", "barcodes", "obsnames"});
}

bool is_gene_heading(std::string_view heading) {
    return is_one_of(bare_word(heading), {"gene", "genes", "geneid", "geneids", "genename", "genenames", "genesymbol",
                                          "symbol", "feature", "features", "featurename", "varnames"});
}

std::size_t barcode_length(std::string_view text) {
    const std::size_t bases = std::min(text.size(), text.find_first_not_of("ACGTN"));
    return bases >= 6 ? bases : 0;
}

std::size_t valid_text_length(std::string_view text) {
    std::uint8_t beyond_ascii = 0;  // A loop without branches, which the compiler vectorises.
    for (const char byte : text) beyond_ascii |= byte | (byte - 1);
    if (beyond_ascii < 0x80) return text.size();

    namespace utf = boost::locale::utf;
    const char* end = text.data() + text.size();
    for (const char* next = text.data(); next != end;) {
        const char* place = next;
        const utf::code_point point = utf::utf_traits<char>::decode(next, end);
        if (point == 0 || point == utf::illegal || point == utf::incomplete) return place - text.data();
    }
    return text.size();
}

std::string in_quotes(std::string_view text) {
    constexpr std::size_t kLongest = 60;
    std::string shown(text.substr(0, valid_text_length(text.substr(0, kLongest))));
    std::ranges::replace_if(
        shown, [](unsigned char byte) { return byte < ' '; }, ' ');
    return "'" + shown + (shown.size() < text.size() ? "...'" : "'");
}

}  // namespace reseed
