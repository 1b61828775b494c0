#include "reseed/community/cluster.hpp"

#include "reseed/community/louvain.hpp"
#include "reseed/core/errors.hpp"

namespace reseed {

struct Clusterer::Prepared {
    explicit Prepared(const Graph& graph) : louvain(graph) {}
    Louvain louvain;
};

Clusterer::Clusterer(const Graph& graph) : prepared_(std::make_unique<Prepared>(graph)) {}
Clusterer::~Clusterer() = default;

Clustering Clusterer::run(const ClusterOptions& options, std::int64_t seed) const {
    if (options.algorithm == Algorithm::leiden) throw InputError("Leiden is not available.");
    return prepared_->louvain.run(options, seed);
}

}  // namespace reseed
