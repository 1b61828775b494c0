#include "reseed/io/stored_matrix.hpp"

#include "reseed/core/parallel.hpp"
#include "reseed/io/packed_arrays.hpp"
#include "tests/io/helpers.hpp"

namespace reseed {
namespace {

template <class Number, class Position = std::int32_t>
struct Compressed {
    std::vector<Number> values;
    std::vector<Position> indices;
    std::vector<Position> offsets{0};

    StoredMatrix view(std::size_t cells, std::size_t columns, bool by_cell = true) const {
        return {cells,
                columns,
                by_cell,
                view_array(std::span(values)),
                view_array(std::span(indices)),
                view_array(std::span(offsets))};
    }
};

/// Lines ascend, descend or are shuffled. The shuffled ones store some zeros, and some counts in two parts.
template <class Number, class Position>
Compressed<Number, Position> untidy(const Rows& rows, bool by_cell) {
    Compressed<Number, Position> stored;
    Random random{1};
    const auto add = [&](Index index, float value) {
        stored.indices.push_back(index);
        stored.values.push_back(value);
    };
    for (std::size_t line = 0; line < (by_cell ? rows.size() : rows[0].size()); ++line) {
        Indices order = all_indices(by_cell ? rows[0].size() : rows.size());
        if (line % 3 == 1) std::ranges::reverse(order);
        if (line % 3 == 2) random.shuffle(order);
        for (const Index index : order) {
            const float count = by_cell ? rows[line][index] : rows[index][line];
            const float part = line % 3 == 2 && count > 2 ? 1 : 0;
            if (count != 0 || index % 7 == 0) add(index, count - part);
            if (part != 0) add(index, part);
        }
        stored.offsets.push_back(stored.values.size());
    }
    return stored;
}

/// Claims any size, and computes what is read.
class Formula : public Array {
public:
    Formula(std::size_t size, std::function<double(std::size_t)> value) : size_(size), value_(std::move(value)) {}
    std::size_t size() const override { return size_; }
    void read(std::size_t first, Target target) const override {
        Numbers numbers(size_of(target));
        for (double& number : numbers) number = value_(first++);
        convert_numbers(std::span<const double>(numbers), target);
    }

private:
    std::size_t size_;
    std::function<double(std::size_t)> value_;
};

}  // namespace

TEST(StoredMatrix, OfPackedRowsGivesAnyStretchOfItsArrays) {
    Random random{4};
    SparseMatrix rows{.genes = 700};
    for (int row = 0; row < 40; ++row) {
        for (Index gene = 0; row % 3 != 0 && gene < rows.genes; gene += 1 + random.below(300)) {
            rows.columns.push_back(gene);
            rows.values.push_back(static_cast<float>(1 + random.below(400)) / (row % 2 == 0 ? 1.0F : -8.0F));
        }
        rows.offsets.push_back(rows.values.size());
    }
    const StoredMatrix stored = as_stored(rows);
    EXPECT_TRUE(to_counts(stored, "It") == CountMatrix(rows));
    for (std::size_t first = 0; first <= rows.values.size(); ++first) {
        const std::size_t count = random.below(rows.values.size() - first + 1);
        Indices columns(count);
        std::vector<double> values(count);
        stored.indices->read(first, std::span(columns));
        stored.values->read(first, std::span(values));
        EXPECT_TRUE(std::ranges::equal(columns, std::span(rows.columns).subspan(first, count)));
        EXPECT_TRUE(std::ranges::equal(values, std::span(rows.values).subspan(first, count)));
    }
}

TEST(StoredMatrix, AnyLayoutAndWidthGivesTheSameMatrix) {
    const Rows rows = random_counts(700, 300, 0);
    const SparseMatrix expected = sparse_of(rows);
    for (const std::size_t threads : {1, 3}) {
        with_threads(threads, [&] {
            for (const bool by_cell : {true, false}) {
                EXPECT_EQ(to_counts(untidy<float, std::int32_t>(rows, by_cell).view(700, 300, by_cell), "m"), expected);
                EXPECT_EQ(to_counts(untidy<std::uint8_t, std::uint64_t>(rows, by_cell).view(700, 300, by_cell), "m"),
                          expected);
                EXPECT_EQ(to_counts(untidy<std::int64_t, double>(rows, by_cell).view(700, 300, by_cell), "m"),
                          expected);
                Numbers dense(700 * 300);
                for (std::size_t at = 0; at < dense.size(); ++at)
                    dense[at] = by_cell ? rows[at / 300][at % 300] : rows[at % 700][at / 700];
                EXPECT_EQ(to_counts({700, 300, by_cell, view_array(std::span<const double>(dense))}, "m"), expected);
            }
        });
    }
}

TEST(StoredMatrix, KeepsOnlyTheGenesAskedFor) {
    const Rows rows = random_counts(60, 40, 1);
    const Indices genes{0, 5, 6, 39};
    Rows kept;
    for (const auto& row : rows) kept.push_back(select(row, genes));
    for (const bool by_cell : {true, false}) {
        EXPECT_EQ(to_counts(untidy<float, int>(rows, by_cell).view(60, 40, by_cell), "m", genes), sparse_of(kept));
    }
}

TEST(StoredMatrix, IsReadAcrossSeveralWaves) {
    constexpr std::size_t kSide = 3000;
    const auto formula = [](std::size_t size, std::function<double(std::size_t)> value) {
        return std::make_shared<Formula>(size, std::move(value));
    };
    StoredMatrix stored{kSide,
                        kSide,
                        true,
                        formula(kSide * kSide, [](std::size_t entry) { return entry % 1001; }),
                        formula(kSide * kSide, [](std::size_t entry) { return entry % kSide; }),
                        formula(kSide + 1, [](std::size_t line) { return line * kSide; })};
    for (const bool by_cell : {true, false}) {
        stored.by_cell = by_cell;
        Rows expected(kSide);
        for (std::size_t cell = 0; cell < kSide; ++cell) {
            for (const std::size_t gene : {1, 2999})
                expected[cell].push_back((by_cell ? cell * kSide + gene : gene * kSide + cell) % 1001);
        }
        EXPECT_EQ(to_counts(stored, "m", Indices{1, 2999}), sparse_of(expected));
    }
}

TEST(StoredMatrix, OffsetsMayExceed32BitsButNotMemoryAndDisk) {
    constexpr std::size_t kCells = 5'000'000;
    constexpr std::size_t kGenes = 10'000'000;
    const StoredMatrix stored{
        kCells,
        kGenes,
        true,
        std::make_shared<Formula>(kCells * kGenes, [](std::size_t) { return 70'000; }),
        std::make_shared<Formula>(kCells * kGenes, [](std::size_t entry) { return entry % kGenes; }),
        std::make_shared<Formula>(kCells + 1, [](std::size_t cell) { return cell * kGenes; })};
    const SparseMatrix first = unpacked(first_lines(stored, "m"));
    EXPECT_THAT(first.offsets, ElementsAre(0, kGenes));
    EXPECT_EQ(first.values.back(), 70'000);
    EXPECT_THAT(refusal([&] { to_counts(stored, "m"); }),
                AllOf(HasSubstr("50,000,000,000,000 values"), HasSubstr("memory")));
}

TEST(StoredMatrix, DamageIsRefusedWithItsPlace) {
    const auto fault = [](const Compressed<double, std::int64_t>& stored) {
        return refusal([&] { to_counts(stored.view(2, 3), "m"); });
    };
    EXPECT_THAT(fault({{1, 1}, {0, 3}, {0, 1, 2}}), HasSubstr("cell 2 has the index 3, but there are 3 columns"));
    EXPECT_THAT(fault({{1, 1}, {-1, 0}, {0, 1, 2}}), HasSubstr("cell 1 has the index -1"));
    EXPECT_THAT(fault({{1, 1}, {0, 1LL << 32}, {0, 1, 2}}), HasSubstr("index 4294967296"));
    EXPECT_THAT(fault({{1, 1}, {0, 1}, {0, 1, -2147483648}}), HasSubstr("from 1 to -2147483648 at cell 2"));
    EXPECT_THAT(fault({{1, 1}, {0, 1}, {0, 1, 3}}), HasSubstr("from 0 to 3, but it has 2 values"));
    EXPECT_THAT(fault({{1, 1}, {0, 1}, {0, 2}}), HasSubstr("2 offsets for 2 cells"));
    EXPECT_THAT(fault({{1}, {0, 1}, {0, 1, 2}}), HasSubstr("1 value for 2 positions"));
    EXPECT_THAT(fault({{1, kMissingNumber}, {0, 2}, {0, 1, 2}}), HasSubstr("NaN for cell 2 in column 3"));
}

TEST(StoredMatrix, GraphKeepsItsOrderAndKnowsWhetherItIsSimple) {
    const Compressed<float> path{{0.5, 0.5, 0, 2, 2}, {1, 0, 1, 2, 1}, {0, 1, 4, 5}};
    EXPECT_EQ(to_graph(path.view(3, 3), "g"), (Graph{{0, 1, 3, 4}, {1, 0, 2, 1}, {0.5, 0.5, 2, 2}, {}, true}));
    const Compressed<float> unsorted{{0.5, 2, 0.5, 2}, {1, 2, 0, 1}, {0, 1, 3, 4}};
    EXPECT_EQ(to_graph(unsorted.view(3, 3), "g"), (Graph{{0, 1, 3, 4}, {1, 2, 0, 1}, {0.5, 2, 0.5, 2}, {}, false}));
    const Compressed<float> arrow{{3}, {1}, {0, 1, 1}};
    EXPECT_EQ(to_graph(arrow.view(2, 2, false), "g"), (Graph{{0, 0, 1}, {0}, {3}, {}, false}));
    const Compressed<float> negative{{-3}, {1}, {0, 1, 1}};
    EXPECT_THAT(refusal([&] { to_graph(negative.view(2, 2), "g"); }), HasSubstr("negative weight -3"));
}

TEST(StoredMatrix, EmbeddingMayBeStoredByColumn) {
    const Numbers columns{1, 2, 3, 4, 5, 6};
    EXPECT_THAT(to_embedding({3, 2, false, view_array(std::span(columns))}, "e").values, ElementsAre(1, 4, 2, 5, 3, 6));
}

}  // namespace reseed
