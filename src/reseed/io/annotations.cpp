#include "reseed/io/annotations.hpp"

#include <algorithm>
#include <unordered_map>

#include "reseed/core/errors.hpp"
#include "reseed/core/parallel.hpp"
#include "reseed/core/words.hpp"
#include "reseed/io/limits.hpp"
#include "reseed/io/names.hpp"
#include "reseed/io/table_layout.hpp"

namespace reseed {
namespace {

/// A table with a row a cell: one column of names, and the others values.
class CellTable {
public:
    /// `noun` is what each of the other columns is.
    CellTable(const std::filesystem::path& path, std::string_view noun) : file_(path), layout_(read_layout(file_)) {
        const Texts& header = layout_.header;
        check_limit(header.size(), kMostTableColumns, "column", file_.name());
        const auto headed = std::ranges::find_if(header, is_cell_heading);
        name_column_ = headed == header.end() ? 0 : headed - header.begin();
        for (Index column = 0; column < header.size(); ++column) {
            const bool row_numbers = column == 0 && header.front().empty();
            if (column != name_column_ && !row_numbers) value_columns_.push_back(column);
        }
        if (value_columns_.empty())
            throw InputError("{} needs a column of cell names, and a column for each {}.", file_.name(), noun);
    }

    const TableLayout& layout() const { return layout_; }
    const Indices& value_columns() const { return value_columns_; }

    /// As `parse_records`. Returns the cells.
    template <class Part, class Visit, class Commit>
    Texts read(Visit visit, Commit commit) {
        using NamedPart = std::pair<Texts, Part>;
        Texts cells;
        const auto visit_row = [&](const RecordReader& record, NamedPart& part) {
            layout_.check_width(record);
            if (part.first.emplace_back(unguarded(record.fields()[name_column_])).empty())
                throw TextFault(record.start(), "the cell has no name");
            visit(record, part.second);
        };
        parse_records<NamedPart>(file_, layout_.dialect, visit_row, [&](NamedPart part) {
            move_append(cells, std::move(part.first));
            check_limit(cells.size(), kMostCells, "cell", file_.name());
            commit(std::move(part.second));
        });
        if (cells.empty()) throw InputError("{} has a header, but no cells.", file_.name());
        refuse_totals(cells, file_.name());
        if (!is_cell_heading(layout_.header[name_column_]) && contains(cells.front(), ".") &&
            parse_number(cells.front())) {
            throw InputError("{} needs a column of cell names, first or headed 'cell', but starts with the number {}.",
                             file_.name(), cells.front());
        }
        if (const NameIndex index(cells); !index.repeats().empty()) {
            const Index repeat = index.repeats().front();
            throw InputError(
                "{} has {} in rows {} and {} of its column of cell names; each cell needs a name of its own.",
                file_.name(), in_quotes(cells[repeat]), with_commas(index.find(cells[repeat]) + 1),
                with_commas(repeat + 1));
        }
        return cells;
    }

private:
    TextFile file_;
    TableLayout layout_;
    std::size_t name_column_ = 0;
    Indices value_columns_;
};

/// Most labels are small numbers, which stand for themselves while a table is read. Other labels are numbered from
/// here.
constexpr Label kFirstWord = 1000;

Label small_number_or_word(std::string_view field) {
    if (is_missing(field)) return kAbsent;
    if (field.size() > 3 || (field.size() > 1 && field.front() == '0')) return kFirstWord;
    Label number = 0;
    for (const char digit : field) {
        if (digit < '0' || digit > '9') return kFirstWord;
        number = 10 * number + (digit - '0');
    }
    return number;
}

class LabelColumn {
public:
    void add(Label code) { codes_.push_back(code); }
    Label code_of(std::string word) {
        return words_.try_emplace(std::move(word), kFirstWord + words_.size()).first->second;
    }

    Factor finish() {
        Texts names(kFirstWord + words_.size());
        for (const auto& [word, code] : words_) names[code] = word;
        for (const Label code : codes_) {
            if (code != kAbsent && names[code].empty()) names[code] = std::to_string(code);
        }
        Factor of_names = make_factor(names);
        for (Label& code : codes_) code = code == kAbsent ? kAbsent : of_names.codes[code];
        return {std::move(codes_), std::move(of_names.levels)};
    }

private:
    Labels codes_;
    std::unordered_map<std::string, Label> words_;
};

}  // namespace

Texts read_gene_list(const std::filesystem::path& path) {
    TextFile file(path);
    auto records = read_records(file, {find_separator(file.head(), "\t;,")});
    std::erase_if(records, [](const Texts& record) { return record.front().starts_with('#'); });
    const auto is_heading = [](const std::string& field) {
        return is_gene_heading(field) || field == "x" || field == "0";
    };
    const auto top = records.begin() + static_cast<std::ptrdiff_t>(std::min<std::size_t>(records.size(), 8));
    const auto header = std::find_if(records.begin(), top, [&](const Texts& record) {
        return std::ranges::any_of(record, is_gene_heading) || (&record == records.data() && is_heading(record.back()));
    });

    Texts genes;
    if (header != top) {
        const std::size_t headed = std::ranges::find_if(*header, is_heading) - header->begin();
        for (auto record = header + 1; record != records.end(); ++record) {
            const std::size_t column = headed + (record->size() == header->size() + 1 ? 1 : 0);  // After R's row names.
            if (column < record->size()) genes.push_back((*record)[column]);
        }
    } else if (records.size() == 1) {
        genes = records.front();
    } else {
        for (const Texts& record : records) {
            if (record.size() > 1)
                throw InputError("{} has several columns and none headed 'gene'; give one gene a line.", file.name());
            genes.push_back(record.front());
        }
    }
    std::erase(genes, "");
    if (genes.empty()) throw InputError("{} lists no genes.", file.name());
    return genes;
}

LabelTable read_labels(const std::filesystem::path& path) {
    struct Part {
        Labels codes;
        Texts words;
    };
    CellTable table(path, "run");
    std::vector<LabelColumn> columns(table.value_columns().size());
    const auto visit = [&](const RecordReader& record, Part& part) {
        for (const Index column : table.value_columns()) {
            const std::string_view field = record.fields()[column];
            if (part.codes.emplace_back(small_number_or_word(field)) == kFirstWord)
                part.words.emplace_back(unguarded(field));
        }
    };
    const auto commit = [&](Part part) {
        auto word = part.words.begin();
        for (auto code = part.codes.begin(); code != part.codes.end();) {
            for (LabelColumn& column : columns) {
                const Label label = *code++;
                column.add(label == kFirstWord ? column.code_of(std::move(*word++)) : label);
            }
        }
    };
    LabelTable result{table.read<Part>(visit, commit), select(table.layout().column_names(), table.value_columns())};
    result.labels.resize(columns.size());
    parallel_each(columns.size(), [&](std::size_t run) { result.labels[run] = columns[run].finish(); });
    return result;
}

NamedEmbedding read_embedding(const std::filesystem::path& path) {
    CellTable table(path, "coordinate");
    NamedEmbedding result;
    const auto visit = [&](const RecordReader& record, Buffer<float>& part) {
        for (const Index column : table.value_columns()) part.push_back(number_in(record, table.layout(), column));
    };
    result.cells = table.read<Buffer<float>>(
        visit, [&](Buffer<float> part) { move_append(result.embedding.values, std::move(part)); });
    result.embedding.cells = result.cells.size();
    result.embedding.dims = table.value_columns().size();
    return result;
}

}  // namespace reseed
