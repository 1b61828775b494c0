#include "reseed/experiment/runner.hpp"

#include <gmock/gmock.h>

#include "reseed/core/parallel.hpp"
#include "reseed/core/random.hpp"
#include "reseed/experiment/perturb.hpp"
#include "tests/support/scratch_folder.hpp"

namespace reseed {

class RunnerTest : public testing::Test {
protected:
    RunnerTest() {
        Embedding& points = origin.embeddings.emplace_back(origin.cells, 6);
        Random random{1};
        for (float& value : points.values) value = static_cast<float>(random.uniform());
        for (const Condition condition :
             {Condition(), Condition{Perturbation::cells, 0, 0.8}, Condition{Perturbation::order}}) {
            for (const int dims : {4, 6}) {
                for (const double resolution : {0.5, 1.5}) {
                    const reseed::Run base{.condition = condition,
                                           .graph = {.dims = dims},
                                           .cluster = {.resolution = resolution, .starts = 2}};
                    for (const int seed : {0, 1}) plan.push_back({"", with_seed(base, seed, Vary::all)});
                }
            }
        }
    }

    std::vector<Outcome> outcomes(const Store& store, const RunnerOptions& options = {}) const {
        Runner runner(origin, store, options);
        runner.execute(plan_tasks(plan));
        return runner.collect(plan).outcomes;
    }

    Origin origin{.cells = 150};
    Plan plan;
};

TEST_F(RunnerTest, SharingStagesEqualsMakingEachRunAlone) {
    const auto shared = outcomes(Store());
    for (std::size_t number = 0; number < plan.size(); ++number) {
        const reseed::Run& run = plan[number].value;
        const Graph graph = GraphBuilder(embedding_under(run.condition, origin), run.graph).build(run.graph_seed);
        const Labels alone = Clusterer(graph).run(run.cluster, run.cluster_seed).labels;
        const Labels& labels = shared[number].clustering.labels;
        EXPECT_EQ(select(labels, cells_under(run.condition, origin.cells)), alone);
        EXPECT_EQ(std::ranges::count(labels, kAbsent), origin.cells - alone.size());
    }
}

TEST_F(RunnerTest, ThreadsAndTheCapChangeNothing) {
    const auto expected = outcomes(Store());
    for (const std::size_t threads : {1, 7}) {
        with_threads(threads, [&] { EXPECT_EQ(outcomes(Store(), {.most_in_flight = threads / 3}), expected); });
    }
}

TEST_F(RunnerTest, RemoteRepliesMayComeInAnyOrder) {
    const auto backwards = [](const Batch& batch, const auto& deliver) {
        for (std::size_t task = batch.tasks.size(); task-- > 0;)
            deliver(task, execute_packed(batch.stage, batch.tasks[task]));
    };
    EXPECT_EQ(outcomes(Store(), {.scheduler = backwards}), outcomes(Store()));
}

TEST_F(RunnerTest, ShardsMakeEachRunOnceBetweenThem) {
    const ScratchFolder folder;
    const Store store(folder.path());
    std::size_t computed = 0;
    for (std::size_t index = 1; index <= 5; ++index) {
        Runner shard(origin, store);
        shard.execute(tasks_of_shard(plan_tasks(plan), {index, 5}));
        EXPECT_EQ(shard.runs_reused(), 0);
        computed += shard.runs_computed();
    }
    EXPECT_EQ(computed, plan.size());
    EXPECT_EQ(outcomes(store), outcomes(Store()));
}

TEST_F(RunnerTest, AnotherInputFindsNothingInTheStore) {
    const ScratchFolder folder;
    const Store store(folder.path());
    outcomes(store);
    origin.embeddings[0].values[7] += 1;
    Runner runner(origin, store);
    runner.execute(plan_tasks(plan));
    EXPECT_EQ(runner.runs_reused(), 0);
}

}  // namespace reseed
