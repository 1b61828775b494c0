#include "anndata.hpp"

#include <nanobind/ndarray.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <atomic>
#include <csignal>

#include "columns.hpp"
#include "reseed/app/input/load.hpp"
#include "reseed/core/errors.hpp"
#include "reseed/core/parallel.hpp"
#include "reseed/core/shelf.hpp"
#include "reseed/io/anndata.hpp"
#include "reseed/io/cell_tables.hpp"
#include "reseed/io/count_table.hpp"

namespace nb = nanobind;

namespace reseed {
namespace {

template <std::size_t Choice = 0>
TypedNumbers view_of(const nb::ndarray<nb::ro, nb::c_contig>& array) {
    if constexpr (Choice == std::variant_size_v<TypedNumbers>) {
        throw nb::type_error("A matrix must hold integers, or 32-bit or 64-bit floats.");
    } else {
        using Number = typename std::variant_alternative_t<Choice, TypedNumbers>::value_type;
        if (array.dtype() != nb::dtype<Number>()) return view_of<Choice + 1>(array);
        return std::span(static_cast<const Number*>(array.data()), array.size());
    }
}

/// Numbers that stay in a file which Python has open. It is asked for them a stretch at a time.
class FiledArray : public Array {
public:
    /// `filed` is a `FiledNumbers` or a `ViewedNumbers`, which the caller keeps alive.
    explicit FiledArray(nb::handle filed)
        : filed_(filed),
          size_(nb::cast<std::size_t>(filed.attr("size"))),
          grain_(nb::cast<std::size_t>(filed.attr("grain"))),
          is_double_(nb::cast<bool>(filed.attr("is_double"))) {}

    std::size_t size() const override { return size_; }
    std::size_t grain() const override { return grain_; }
    bool is_double() const override { return is_double_; }
    bool is_tied_to_thread() const override { return true; }
    void read(std::size_t first, Target target) const override {
        const auto numbers = nb::cast<nb::ndarray<nb::ro, nb::c_contig>>(filed_.attr("read")(first, size_of(target)));
        convert_numbers(view_of(numbers), target);
    }

private:
    nb::handle filed_;
    std::size_t size_;
    std::size_t grain_;
    bool is_double_;
};

class PythonSource : public AnnDataSource {
public:
    explicit PythonSource(nb::handle source) : source_(source) {}

    Texts keys(const std::string& part) const override { return nb::cast<Texts>(source_.attr("keys")(part)); }
    Texts index(const std::string& frame) const override { return nb::cast<Texts>(source_.attr("index")(frame)); }
    std::string setting(const std::string& path) const override {
        return nb::cast<std::string>(source_.attr("setting")(path));
    }

    std::optional<Column::Values> column(const std::string& frame, const std::string& name) const override {
        const nb::object column = source_.attr("column")(frame, name);
        if (column.is_none()) return std::nullopt;
        return column_from_python(column);
    }

    std::optional<StoredMatrix> matrix(const std::string& path) const override {
        const nb::object parts = source_.attr("matrix")(path);
        if (parts.is_none()) return std::nullopt;
        return borrow_matrix(parts);
    }

    Dataset read(const ReadOptions& options) const {
        const auto name = nb::cast<std::string>(source_.attr("name"));
        Dataset dataset{.why_no_counts = "No counts were given."};
        if (nb::cast<bool>(source_.attr("is_anndata"))) dataset = read_anndata(*this, name, options);
        if (const nb::object counts = source_.attr("counts"); !counts.is_none())
            dataset = read_count_table(borrow_table(counts), name, options, Orientation::cells_in_rows);
        for (const nb::handle stage : source_.attr("stages")) {
            const auto add = nb::cast<std::string>(stage[0]) == "graph" ? add_graph : add_embedding;
            const auto key = nb::cast<std::string>(stage[1]);
            add(dataset, key, borrow_table(stage[2]), "The " + key);
        }
        return dataset;
    }

private:
    NumberTable borrow_table(const nb::object& table) const {
        return {columns_from_python(table.attr("sides")), nb::cast<Texts>(table.attr("headings")),
                borrow_matrix(table.attr("numbers"))};
    }

    StoredMatrix borrow_matrix(const nb::object& parts) const {
        return {.cells = nb::cast<std::size_t>(parts.attr("cells")),
                .columns = nb::cast<std::size_t>(parts.attr("columns")),
                .by_cell = nb::cast<bool>(parts.attr("by_cell")),
                .values = borrow(parts.attr("values")),
                .indices = borrow(parts.attr("indices")),
                .offsets = borrow(parts.attr("offsets"))};
    }

    std::shared_ptr<const Array> borrow(const nb::object& numbers) const {
        if (numbers.is_none()) return nullptr;
        if (nb::hasattr(numbers, "read")) return std::make_shared<FiledArray>(filed_.emplace_back(numbers));
        return view_array(view_of(borrowed_.emplace_back(nb::cast<nb::ndarray<nb::ro, nb::c_contig>>(numbers))));
    }

    nb::handle source_;
    mutable std::vector<nb::ndarray<nb::ro, nb::c_contig>> borrowed_;
    mutable std::vector<nb::object> filed_;
};

/// Python only notes a Ctrl-C until it next runs, so meanwhile the signal must also cancel the copying.
/// The interpreter's lock keeps two of these from starting at once.
class InterruptRelay {
public:
    explicit InterruptRelay(Progress& progress) {
        struct sigaction current {};
        sigaction(SIGINT, nullptr, &current);
        active_ = target == nullptr && current.sa_handler != SIG_DFL && current.sa_handler != SIG_IGN &&
                  (current.sa_flags & SA_SIGINFO) == 0;
        if (!active_) return;
        python_action = current;
        target = &progress;
        current.sa_handler = [](int signal) {
            if (Progress* copying = target) copying->cancel();
            python_action.sa_handler(signal);
        };
        sigaction(SIGINT, &current, nullptr);
    }
    InterruptRelay(const InterruptRelay&) = delete;
    InterruptRelay& operator=(const InterruptRelay&) = delete;
    ~InterruptRelay() {
        if (!active_) return;
        sigaction(SIGINT, &python_action, nullptr);
        target = nullptr;
    }

private:
    static inline std::atomic<Progress*> target = nullptr;
    static inline struct sigaction python_action {};
    bool active_;
};

}  // namespace

Dataset dataset_from_python(nb::handle source, const Options& options) {
    Progress progress;
    const ProgressScope scope(&progress);
    const InterruptRelay relay(progress);
    shelve_beside(options.output);
    const PythonSource parts(source);
    Dataset dataset;
    try {
        with_threads(options.threads, [&] { dataset = parts.read(parts_to_read(options)); });
    } catch (const Cancelled&) {
        if (PyErr_CheckSignals() != 0) throw nb::python_error();
        throw;
    }
    return dataset;
}

}  // namespace reseed
