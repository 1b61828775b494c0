// The loom format, seen as an AnnData: its matrices have a row a gene, and its attributes are the two frames.
#include <algorithm>

#include "reseed/core/errors.hpp"
#include "reseed/io/anndata.hpp"
#include "reseed/io/formats.hpp"
#include "reseed/io/names.hpp"

namespace reseed {
namespace {

class LoomSource : public AnnDataSource {
public:
    explicit LoomSource(Hdf5Node root) : root_(std::move(root)) {}

    Texts keys(const std::string& part) const override {
        if (part == "layers") return root_.find(part) ? root_.at(part).children() : Texts();
        if (!is_one_of(part, {"obs", "var", "obsm"})) return {};
        Texts names = attributes(part).children();
        std::erase(names, index_name(part));
        return names;
    }

    Texts index(const std::string& frame) const override { return attributes(frame).at(index_name(frame)).texts(); }

    std::optional<Column::Values> column(const std::string& frame, const std::string& name) const override {
        const auto node = attributes(frame).find(name);
        return node ? node->column() : std::nullopt;
    }

    std::optional<StoredMatrix> matrix(const std::string& path) const override {
        const bool by_cell = path.starts_with("obsm/");
        const auto node = by_cell ? attributes("obs").find(path.substr(5)) : root_.find(path == "X" ? "matrix" : path);
        if (!node || !node->numeric() || node->shape().size() != 2) return std::nullopt;
        return StoredMatrix{node->shape()[by_cell ? 0 : 1], node->shape()[by_cell ? 1 : 0], by_cell, node->array()};
    }

    std::string setting(const std::string& /*path*/) const override { return ""; }

private:
    Hdf5Node attributes(const std::string& part) const { return root_.at(part == "var" ? "row_attrs" : "col_attrs"); }

    std::string index_name(const std::string& part) const {
        const Hdf5Node group = attributes(part);
        const Texts names = group.children();
        const auto usual = std::ranges::find(names, part == "var" ? "Gene" : "CellID");
        if (usual != names.end()) return *usual;
        const auto headed = std::ranges::find_if(names, part == "var" ? is_gene_heading : is_cell_heading);
        if (headed != names.end()) return *headed;
        throw InputError("{} has no attribute {} with the names.", group.source(), part == "var" ? "Gene" : "CellID");
    }

    Hdf5Node root_;
};

}  // namespace

Dataset read_loom(const Hdf5Node& root, const ReadOptions& options) {
    return read_anndata(LoomSource(root), root.source(), options);
}

}  // namespace reseed
