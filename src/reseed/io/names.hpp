// Names of cells and genes, which are opaque text.
#pragma once

#include <initializer_list>
#include <string>
#include <string_view>

#include "reseed/core/table.hpp"

namespace reseed {

/// Finds names in a list, for about 12 bytes a name. The list must stay in place.
class NameIndex {
public:
    explicit NameIndex(std::span<const std::string> names);

    /// The first position of `name`, or `kNoRow`.
    Index find(std::string_view name) const { return slots_[slot_of(name)]; }
    /// The positions of names that also stand earlier, ascending.
    const Indices& repeats() const { return repeats_; }

private:
    std::size_t slot_of(std::string_view name) const;

    std::span<const std::string> names_;
    Indices slots_;
    Indices repeats_;
};

/// As R's `make.unique`: a repeat gets the lowest unused suffix .1, .2, … Returns the positions that changed.
Indices make_unique(Texts& names);

/// Lower-case letters and digits alone, so that "Cell_ID" and "cell id" are the same word.
std::string bare_word(std::string_view text);

bool is_one_of(std::string_view text, std::initializer_list<std::string_view> words);
bool contains(std::string_view text, std::string_view part);

/// Whether this is a usual heading for a column of cell names, or of gene names.
bool is_cell_heading(std::string_view heading);
bool is_gene_heading(std::string_view heading);

/// The length of the run of bases that `text` starts with; 0 if it is too short for a barcode.
std::size_t barcode_length(std::string_view text);

/// The length of the longest prefix that is UTF-8 with no zero byte.
std::size_t valid_text_length(std::string_view text);

/// Users' text as it stands in a message: in quotes, on one line, and cut short if it is long.
std::string in_quotes(std::string_view text);

}  // namespace reseed
