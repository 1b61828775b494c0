#include "reseed/io/input.hpp"

#include <algorithm>
#include <map>

#include "reseed/core/errors.hpp"
#include "reseed/core/hash.hpp"
#include "reseed/core/parallel.hpp"
#include "reseed/core/words.hpp"
#include "reseed/io/features.hpp"
#include "reseed/io/formats.hpp"
#include "reseed/io/names.hpp"

namespace reseed {
namespace {

/// An option that no input has a use for would be ignored without a word.
void check_options_apply(std::span<const SampleFiles> samples, const ReadOptions& options) {
    const auto require = [&](std::string_view option, bool given, const auto& applies) {
        if (given && std::ranges::none_of(samples, applies))
            throw InputError("{} offers nothing for {} to choose; leave it out.", samples.front().matrix.string(),
                             option);
    };
    require("--layer", !options.layer.empty(), [&](const SampleFiles& files) {
        return is_anndata(files) || names_layer(files.matrix, options.layer) ||
               contains(stem_of(files.matrix), "quants_mat");
    });
    require("--genome", !options.genome.empty(), [&](const SampleFiles& files) {
        return files.format == Format::tenx_hdf5 ||
               (files.format == Format::matrix_market && contains(files.matrix.string(), options.genome));
    });
    require("--rows", options.orientation != Orientation::detect, [](const SampleFiles& files) {
        return files.format == Format::text || files.format == Format::matrix_market;
    });
}

Dataset read_sample(const SampleFiles& files, ReadOptions options) {
    if (names_layer(files.matrix, options.layer)) options.layer.clear();
    switch (files.format) {
        case Format::tenx_hdf5:
        case Format::other_hdf5:
            return read_tenx_hdf5(Hdf5Node(files.matrix), options);
        case Format::h5ad:
            return read_h5ad(Hdf5Node(files.matrix), options);
        case Format::h5mu:
            return read_h5mu(Hdf5Node(files.matrix), options);
        case Format::loom:
            return read_loom(Hdf5Node(files.matrix), options);
        case Format::matrix_market:
            return read_matrix_folder(files, options);
        case Format::text:
            break;
    }
    return read_text_matrix(files.matrix, options).dataset;
}

/// With their counts, which tell whether they are the same cells. A folder's matrices of antibodies or peaks are
/// passed over, if it has one of genes.
std::vector<Sample> read_each_sample(std::span<const SampleFiles> found, ReadOptions options) {
    options.stored = false;
    options.expression = true;
    std::vector<Sample> samples;
    // A folder may hold the same cells several times over, so only an input of one matrix is sure to add to the job.
    StatedSize sure;
    bool is_sure = false;
    options.admit = [&sure, &is_sure, admit = options.admit](const StatedSize& size) {
        const StatedSize total{sure.entries + size.entries, sure.cells + size.cells};
        admit(total);
        if (is_sure) sure = total;
    };
    for (std::size_t place = 0; place < found.size(); ++place) {
        const SampleFiles& files = found[place];
        is_sure = std::ranges::count(found, files.input, &SampleFiles::input) == 1;
        try {
            samples.push_back({read_sample(files, options), files});
        } catch (const NoGenes&) {
            const bool has_more = place + 1 < found.size() && found[place + 1].input == files.input;
            if (!has_more && (samples.empty() || samples.back().files.input != files.input)) throw;
        }
    }
    return samples;
}

/// Leaves in `found` the samples that were used.
Dataset read_samples(std::vector<SampleFiles>& found, const ReadOptions& options) {
    if (found.size() == 1) return read_sample(found.front(), options);
    Notices notices;
    std::vector<Sample> samples = read_each_sample(found, options);
    drop_repeated_samples(samples, options.stored, notices);
    drop_stray_objects(samples, notices);
    found.clear();
    for (Sample& sample : samples) {
        found.push_back(sample.files);
        if (options.expression) continue;
        sample.dataset.expression.reset();
        sample.dataset.why_no_counts.clear();
    }
    Dataset dataset = samples.size() > 1 ? join_samples(std::move(samples)) : std::move(samples.front().dataset);
    if (found.size() == 1 && options.stored && is_anndata(found.front())) {  // Now its embeddings and graphs hold.
        dataset = {};
        dataset = read_sample(found.front(), options);
    }
    dataset.notices.insert(dataset.notices.begin(), notices.begin(), notices.end());
    return dataset;
}

/// The totals show empty droplets only where they are many, and far below the cells.
std::string unfiltered_notice(std::span<const SampleFiles> samples) {
    Texts names;
    for (const SampleFiles& files : samples) {
        if (named_as_all_droplets(files.matrix)) names.push_back(files.matrix.string());
    }
    if (names.empty()) return "";
    return fmt::format("To judge by its name, the input is unfiltered, and may hold empty droplets: {}.",
                       listed(names));
}

}  // namespace

Dataset read_inputs(std::span<const std::filesystem::path> paths, const ReadOptions& options) {
    const auto found = find_samples(paths, options);
    check_options_apply(found, options);

    Dataset dataset;
    auto used = found;
    std::map<std::filesystem::path, std::string> checksums;
    const auto take_checksums = [&] {
        for (const SampleFiles& files : found) {
            for (const auto& path : files.all()) checksums[path] = hash_file(path);
        }
    };
    parallel_each(2, [&](std::size_t job) {
        if (job == 0) dataset = read_samples(used, options);
        if (job == 1) take_checksums();
    });
    for (const SampleFiles& files : used) {
        for (const auto& path : files.all()) dataset.sources.push_back({path.string(), checksums[path]});
    }

    Notices notices{unfiltered_notice(used)};
    for (std::size_t input = 0; input < paths.size(); ++input) {
        if (!std::filesystem::is_directory(paths[input])) continue;
        notices.push_back(folder_notice(paths[input], input, used));
    }
    std::erase(notices, "");
    dataset.notices.insert(dataset.notices.begin(), notices.begin(), notices.end());
    return dataset;
}

}  // namespace reseed
