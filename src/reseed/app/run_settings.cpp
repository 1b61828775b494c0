#include "reseed/app/run_settings.hpp"

#include <array>

#include "reseed/app/spelling.hpp"
#include "reseed/core/errors.hpp"
#include "reseed/core/words.hpp"

namespace reseed {

Run with_given_settings(Run run, const Options& options) {
    const auto take = [&](const char* name, auto& setting, const auto& given) {
        if (options.was_given(name)) setting = given;
    };
    const auto take_single = [&](const char* name, auto& setting, const auto& given) {
        if (given.size() == 1) take(name, setting, given.front());
    };
    take_single("dims", run.graph.dims, options.dims);
    take_single("k", run.graph.k, options.k);
    take("neighbors", run.graph.neighbors, options.graph_options.neighbors);
    take("edges", run.graph.weights, options.graph_options.weights);
    take_single("resolution", run.cluster.resolution, options.resolution);
    const bool was_leiden = run.cluster.algorithm == Algorithm::leiden;
    take("algorithm", run.cluster.algorithm, options.cluster.algorithm);
    if (was_leiden && run.cluster.algorithm != Algorithm::leiden) {
        run.cluster = {.algorithm = run.cluster.algorithm, .resolution = run.cluster.resolution};
    }
    take("flavor", run.cluster.flavor, options.cluster.flavor);
    take("starts", run.cluster.starts, options.cluster.starts);
    take("iterations", run.cluster.iterations, options.cluster.iterations);

    if (run.cluster.algorithm == Algorithm::leiden) {
        run.cluster.starts = 1;
    } else if (options.was_given("flavor")) {
        throw InputError("--flavor applies only with --algorithm leiden.");
    } else if (run.cluster.iterations < 0) {
        throw InputError("--iterations -1 applies only with --algorithm leiden.");
    }
    return run;
}

std::string describe_clustering(const ClusterOptions& options) {
    if (options.algorithm == Algorithm::leiden) {
        return fmt::format("Leiden ({} flavour, resolution {}, {})", name_of(options.flavor), options.resolution,
                           options.iterations < 0 ? "until stable" : counted(options.iterations, "iteration"));
    }
    constexpr std::array kNames{"Louvain", "refined Louvain", "SLM"};
    return fmt::format("{} (resolution {}, best of {})", kNames.at(static_cast<std::size_t>(options.algorithm)),
                       options.resolution, counted(options.starts, "start"));
}

}  // namespace reseed
