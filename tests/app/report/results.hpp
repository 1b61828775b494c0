// Finished results, made in memory.
#pragma once

#include <functional>

#include "reseed/app/command.hpp"
#include "reseed/pipeline/simulate.hpp"

namespace reseed {

/// `compare` on cells that have a UMAP, where `label(cell, run)` is empty for a cell that the run lacks.
inline Result compared(std::size_t cells, std::size_t runs,
                       const std::function<std::string(std::size_t, std::size_t)>& label,
                       const Arguments& arguments = {}) {
    Dataset data{.umap = Embedding(cells, 2)};
    Texts parity;
    for (std::size_t cell = 0; cell < cells; ++cell) {
        data.cells.push_back("barcode" + std::to_string(cell));
        data.umap->row(cell)[0] = static_cast<float>(cell);
        parity.emplace_back(cell % 2 == 0 ? "even" : "odd");
    }
    data.metadata.add("parity", "", parity);
    LabelTable table{.cells = data.cells};
    for (std::size_t run = 0; run < runs; ++run) {
        Texts labels;
        for (std::size_t cell = 0; cell < cells; ++cell) labels.push_back(label(cell, run));
        table.runs.push_back("run" + std::to_string(run));
        table.labels.push_back(make_factor(labels));
    }
    return execute({.command = Command::compare, .arguments = arguments, .dataset = data, .labels = table});
}

/// A small job on simulated counts.
inline Result clustered(Command command, Arguments arguments) {
    arguments.insert({{"seeds", "3"}, {"starts", "1"}, {"n-genes", "100"}, {"dims", "5"}, {"qc", "none"}});
    SimulateOptions options;
    options.cells = 150;
    options.genes = 600;
    return execute({.command = command, .arguments = arguments, .dataset = simulate(options)});
}

}  // namespace reseed
