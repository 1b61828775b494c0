#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <functional>
#include <string>
#include <vector>

#include "reseed/core/errors.hpp"
#include "reseed/core/random.hpp"
#include "reseed/io/input.hpp"
#include "tests/support/broken_promise.hpp"
#include "tests/support/scratch_folder.hpp"

namespace reseed {

using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;

using Rows = std::vector<std::vector<float>>;

inline SparseMatrix sparse_of(const Rows& rows) {
    SparseMatrix matrix;
    matrix.genes = rows.front().size();
    for (const auto& row : rows) {
        for (Index gene = 0; gene < row.size(); ++gene) {
            if (row[gene] == 0) continue;
            matrix.columns.push_back(gene);
            matrix.values.push_back(row[gene]);
        }
        matrix.offsets.push_back(matrix.values.size());
    }
    return matrix;
}

/// Mostly zeros and ones, with a long tail.
inline Rows random_counts(std::size_t cells, std::size_t genes, std::uint64_t seed) {
    Random random{seed};
    Rows rows(cells, std::vector<float>(genes));
    for (auto& row : rows) {
        for (float& count : row) count = std::floor(0.4F / static_cast<float>(random.uniform() + 0.005));
    }
    return rows;
}

inline Texts numbered(const std::string& stem, std::size_t count) {
    Texts names;
    for (std::size_t number = 0; number < count; ++number) names.push_back(stem + std::to_string(number));
    return names;
}

/// The message of the `InputError` that `work` throws.
inline std::string refusal(const std::function<void()>& work) {
    try {
        work();
    } catch (const InputError& error) {
        return error.what();
    }
    return "nothing was refused";
}

/// A test with a folder of its own.
class FileTest : public testing::Test, protected ScratchFolder {
protected:
    static Dataset read(const std::vector<std::filesystem::path>& paths, const ReadOptions& options = {}) {
        Dataset dataset = read_inputs(paths, options);
        if (dataset.expression) {
            EXPECT_EQ(broken_promise(dataset), "");
        }
        return dataset;
    }
    static std::string refused(const std::vector<std::filesystem::path>& paths, const ReadOptions& options = {}) {
        return refusal([&] { read_inputs(paths, options); });
    }
};

}  // namespace reseed
