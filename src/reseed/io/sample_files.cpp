#include "reseed/io/sample_files.hpp"

#include <algorithm>
#include <array>
#include <fstream>

#include "reseed/core/errors.hpp"
#include "reseed/core/words.hpp"
#include "reseed/io/names.hpp"

namespace reseed {
namespace {

namespace fs = std::filesystem;
using Paths = std::vector<fs::path>;

fs::path without_gz(const fs::path& path) { return path.extension() == ".gz" ? path.stem() : path.filename(); }
std::string stem_of(const fs::path& path) { return without_gz(path).stem().string(); }
bool has_type(const fs::path& path, std::initializer_list<std::string_view> types) {
    return is_one_of(bare_word(without_gz(path).extension().string()), types);
}

std::string without_last(std::string text, std::string_view part) {
    const std::size_t place = text.rfind(part);
    return place == std::string::npos ? text : text.erase(place, part.size());
}

/// Sorted, without hidden entries, and without the gzipped copy of a file that is also there unpacked.
Paths list_folder(const fs::path& folder) {
    Paths entries;
    std::error_code error;
    for (const auto& entry : fs::directory_iterator(folder, error)) {
        const fs::path& path = entry.path();
        const bool is_copy = path.extension() == ".gz" && fs::exists(folder / path.stem());
        if (!path.filename().string().starts_with('.') && !is_copy) entries.push_back(path);
    }
    if (error) throw InputError("{} cannot be opened: {}.", folder.string(), error.message());
    std::ranges::sort(entries);
    return entries;
}

/// The list whose name is the matrix's, with one of `words` in place of "matrix"; else one that all samples share.
fs::path find_companion(const fs::path& matrix, std::initializer_list<std::string_view> words) {
    const Paths entries = list_folder(matrix.has_parent_path() ? matrix.parent_path() : ".");
    const std::string sample = without_last(bare_word(stem_of(matrix)), "matrix");
    Paths possible;
    for (const std::string_view word : words) {
        for (const fs::path& entry : entries) {
            const std::string stem = bare_word(stem_of(entry));
            if (!has_type(entry, {"tsv", "txt", "csv"}) || !contains(stem, word)) continue;
            if (without_last(stem, word) == sample) return entry;
            if (sample.starts_with(without_last(stem, word))) possible.push_back(entry);
        }
    }
    if (possible.size() == 1) return possible.front();
    throw InputError("{} needs its list of {} beside it, named as in {}.", matrix.string(), *words.begin(),
                     without_last(stem_of(matrix), "matrix") + std::string(*words.begin()) + ".tsv.gz");
}

void refuse_foreign(const fs::path& path) {
    const fs::path name = path.has_filename() ? path : path.parent_path();
    if (has_type(name, {"rds", "rda", "rdata", "qs", "qs2", "h5seurat"})) {
        throw InputError("{} holds an R object; load it in R and use the reseed package there.", path.string());
    }
    if (has_type(name, {"zarr"}) || name.string().ends_with(".zarr.zip") || fs::exists(path / ".zgroup") ||
        fs::exists(path / "zarr.json")) {
        throw InputError("{} is a zarr store; open it with anndata and use the reseed package in Python.",
                         path.string());
    }
}

/// The matrices nearest the top of `folder`.
Paths find_matrices(const fs::path& folder, int depth) {
    const Paths entries = list_folder(folder);
    Paths found;
    std::ranges::copy_if(entries, std::back_inserter(found),
                         [](const fs::path& entry) { return has_type(entry, {"mtx"}); });
    if (!found.empty()) return found;
    std::ranges::copy_if(entries, std::back_inserter(found), [](const fs::path& entry) {
        const std::string stem = stem_of(entry);
        return has_type(entry, {"h5", "h5ad", "loom"}) && !contains(stem, "molecule_info") &&
               !contains(stem, "probe_bc");
    });
    if (!found.empty() || depth == 0) return found;
    for (const fs::path& entry : entries) {
        if (fs::is_directory(entry)) std::ranges::copy(find_matrices(entry, depth - 1), std::back_inserter(found));
    }
    return found;
}

/// Drops the unfiltered droplets of a sample whose filtered cells are there too.
void prefer_filtered(Paths& matrices) {
    const Paths all = matrices;
    std::erase_if(matrices, [&](const fs::path& raw) {
        return std::ranges::any_of(all, [&](const fs::path& other) {
            return other != raw &&
                   is_one_of(without_last(other.string(), "filtered"),
                             {without_last(raw.string(), "raw"), without_last(raw.string(), "unfiltered")});
        });
    });
}

/// Where `part_of` gives several matrices different names, they are parts of one sample, of which one is kept.
void choose_part(Paths& matrices, const std::function<std::string(const fs::path&)>& part_of, std::string_view wanted,
                 std::string_view option, const fs::path& folder) {
    Texts parts;
    for (const fs::path& matrix : matrices) parts.push_back(part_of(matrix));
    const Texts choices = make_factor(parts).levels;
    if (choices.empty() || (choices.size() == 1 && wanted.empty())) return;
    if (std::ranges::find(choices, wanted) == choices.end()) {
        throw InputError("{} holds {}; choose one with {}.", folder.string(), listed(choices), option);
    }
    std::erase_if(matrices, [&](const fs::path& matrix) { return !is_one_of(part_of(matrix), {"", wanted}); });
}

std::string genome_of(const fs::path& matrix) {
    const bool by_genome =
        matrix.parent_path().parent_path().filename().string().find("_gene_bc_matrices") != std::string::npos;
    return by_genome ? matrix.parent_path().filename().string() : "";
}

std::string splicing_of(const fs::path& matrix) {
    const std::string stem = stem_of(matrix);
    const std::string last = stem.substr(stem.find_last_of("._") + 1);
    return has_type(matrix, {"mtx"}) &&
                   is_one_of(last, {"spliced", "unspliced", "mature", "nascent", "ambiguous", "total"})
               ? last
               : "";
}

Paths matrices_in(const fs::path& folder, const ReadOptions& options, Notices& notices) {
    Paths matrices = find_matrices(folder, 4);
    if (matrices.empty())
        throw InputError("{} holds no .mtx, .h5, .h5ad or .loom file; give the file with the counts itself.",
                         folder.string());
    const bool has_choice = matrices.size() > 1;
    prefer_filtered(matrices);
    choose_part(matrices, genome_of, options.genome, "--genome", folder);
    choose_part(matrices, splicing_of, options.layer, "--layer", folder);
    Texts names;
    for (const fs::path& matrix : matrices) names.push_back(matrix.lexically_relative(folder).string());
    if (has_choice) notices.push_back(fmt::format("Read from {}: {}.", folder.string(), listed(names, 6)));
    return matrices;
}

/// The nearest part of the path that says more than what kind of file it is.
std::string sample_name(const fs::path& matrix) {
    fs::path folder = fs::absolute(matrix).lexically_normal().parent_path();
    if (!genome_of(matrix).empty()) folder = folder.parent_path();
    for (std::string name = stem_of(matrix); folder.has_relative_path() || !name.empty();
         folder = folder.parent_path()) {
        constexpr std::array kPlainWords{"h5",       "matrix",        "matrices", "bc",    "feature", "gene",
                                         "filtered", "unfiltered",    "raw",      "count", "counts",  "outs",
                                         "dem",      "cells_x_genes", "spliced"};
        for (std::size_t length = 0; length != name.size();) {
            length = name.size();
            name.erase(name.find_last_not_of("._- ") + 1);
            const auto plain = std::ranges::find_if(kPlainWords, [&](std::string_view word) {
                return name == word ||
                       (name.ends_with(word) && contains("._- ", name.substr(name.size() - word.size() - 1, 1)));
            });
            if (plain != kPlainWords.end()) name = without_last(name, *plain);
        }
        if (!name.empty() && valid_text_length(name) == name.size()) return name;
        name = folder.filename().string();
    }
    return "sample";
}

SampleFiles describe_file(const fs::path& path) {
    std::ifstream file(path, std::ios::binary);
    if (!file) throw InputError("{} cannot be opened: {}.", path.string(), std::generic_category().message(errno));
    std::string start(14, '\0');
    if (file.read(start.data(), static_cast<std::streamsize>(start.size())).gcount() == 0)
        throw InputError("{} is empty.", path.string());
    if (start.starts_with("\x89HDF") || (has_type(path, {"h5", "hdf5", "h5ad", "loom"}) && path.extension() != ".gz")) {
        return {sample_name(path), Container::hdf5, path};
    }
    if (start != "%%MatrixMarket" && !has_type(path, {"mtx"})) return {sample_name(path), Container::text, path};
    return {sample_name(path), Container::matrix_market, path, find_companion(path, {"barcodes"}),
            find_companion(path, {"features", "genes"})};
}

}  // namespace

std::vector<SampleFiles> find_samples(std::span<const fs::path> paths, const ReadOptions& options,
                                      Notices& notices) try {
    if (paths.empty()) throw InputError("No input was given.");
    std::vector<SampleFiles> samples;
    Texts names;
    Texts places;
    for (const fs::path& path : paths) {
        if (!fs::exists(path)) throw InputError("{} does not exist.", path.string());
        refuse_foreign(path);
        if (!fs::is_directory(path) && !fs::is_regular_file(path))
            throw InputError("{} is no file or folder; save it as a file first.", path.string());
        for (const fs::path& matrix : fs::is_directory(path) ? matrices_in(path, options, notices) : Paths{path}) {
            names.push_back(samples.emplace_back(describe_file(matrix)).name);
            places.push_back(fs::canonical(matrix).string());
        }
    }
    if (const NameIndex index(places); !index.repeats().empty()) {
        throw InputError("{} is among the inputs twice.", samples[index.repeats().front()].matrix.string());
    }
    for (const Index renamed : make_unique(names)) samples[renamed].name = names[renamed];
    return samples;
} catch (const fs::filesystem_error& error) {
    throw InputError("{} cannot be opened: {}.", error.path1().string(), error.code().message());
}

}  // namespace reseed
