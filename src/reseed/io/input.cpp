#include "reseed/io/input.hpp"

#include <algorithm>

#include "reseed/core/errors.hpp"
#include "reseed/core/hash.hpp"
#include "reseed/core/parallel.hpp"
#include "reseed/io/formats.hpp"
#include "reseed/io/names.hpp"

namespace reseed {
namespace {

enum class Format : std::uint8_t { tenx_hdf5, h5ad, loom, matrix_market, text };

Format format_of(const SampleFiles& files) {
    if (files.container != Container::hdf5)
        return files.container == Container::text ? Format::text : Format::matrix_market;
    const Hdf5Node root(files.matrix);
    if (root.find("obs") && root.find("var")) return Format::h5ad;
    return root.find("col_attrs") ? Format::loom : Format::tenx_hdf5;
}

/// An option that no input has a use for would be ignored without a word.
void check_options_apply(std::span<const SampleFiles> samples, const ReadOptions& options) {
    const auto require = [&](std::string_view option, std::string_view path_part, Format first, Format second) {
        const auto applies = [&](const SampleFiles& files) {
            const Format format = format_of(files);
            return format == first || format == second ||
                   (format == Format::matrix_market && contains(files.matrix.string(), path_part));
        };
        if (std::ranges::none_of(samples, applies))
            throw InputError("{} offers nothing for {} to choose; leave it out.", samples.front().matrix.string(),
                             option);
    };
    if (!options.layer.empty()) require("--layer", options.layer, Format::h5ad, Format::loom);
    if (!options.genome.empty()) require("--genome", options.genome, Format::tenx_hdf5, Format::tenx_hdf5);
    if (options.orientation != Orientation::detect) require("--rows", "", Format::text, Format::matrix_market);
}

Sample read_sample(const SampleFiles& files, const ReadOptions& options) {
    switch (format_of(files)) {
        case Format::tenx_hdf5:
            return read_tenx_hdf5(Hdf5Node(files.matrix), options);
        case Format::h5ad:
            return {read_h5ad(Hdf5Node(files.matrix), options)};
        case Format::loom:
            return {read_loom(Hdf5Node(files.matrix), options)};
        case Format::matrix_market:
            return read_matrix_folder(files, options);
        case Format::text:
            break;
    }
    return read_text_matrix(files.matrix, options);
}

Dataset read_samples(std::span<const SampleFiles> all_files, ReadOptions options) {
    if (all_files.size() == 1) return read_sample(all_files.front(), options).dataset;
    options.stored = false;
    std::vector<Sample> samples;
    Texts names;
    for (const SampleFiles& files : all_files) {
        samples.push_back(read_sample(files, options));
        names.push_back(files.name);
    }
    return join_samples(std::move(samples), names);
}

}  // namespace

Dataset read_inputs(std::span<const std::filesystem::path> paths, const ReadOptions& options) {
    Notices notices;
    const auto samples = find_samples(paths, options, notices);
    check_options_apply(samples, options);

    Dataset dataset;
    std::vector<SourceFile> sources;
    const auto take_checksums = [&] {
        for (const SampleFiles& files : samples) {
            for (const auto& path : {files.matrix, files.barcodes, files.features}) {
                if (!path.empty()) sources.push_back({path.string(), hash_file(path)});
            }
        }
    };
    parallel_each(2, [&](std::size_t job) {
        if (job == 0) dataset = read_samples(samples, options);
        if (job == 1) take_checksums();
    });
    dataset.sources = std::move(sources);
    dataset.notices.insert(dataset.notices.begin(), notices.begin(), notices.end());
    return dataset;
}

}  // namespace reseed
