// A Matrix Market file, read as a graph; or, with its barcodes and features after '~' signs, as a 10x folder.
#include "reseed/io/annotations.hpp"
#include "reseed/io/formats.hpp"
#include "tests/fuzz/harness.hpp"

namespace reseed {
namespace {

void read_parts(std::string_view text) {
    const auto next_part = [&](const char* name) {
        const std::string_view part = text.substr(0, text.find('~'));
        text.remove_prefix(std::min(text.size(), part.size() + 1));
        return put_file(name, part);
    };
    SampleFiles files{.matrix = next_part("matrix.mtx")};
    if (text.empty()) {
        const Graph graph = read_graph(files.matrix);
        return require(graph.offsets.back() == graph.edges() &&
                       std::ranges::all_of(graph.targets, [&](Index node) { return node < graph.nodes(); }));
    }
    files.barcodes = next_part("barcodes.tsv");
    files.features = next_part("features.tsv");
    check_dataset(read_matrix_folder(files, {}).dataset);
}

}  // namespace
}  // namespace reseed

extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {
    reseed::attempt([&] { reseed::read_parts({bytes, size}); });
    return 0;
}
