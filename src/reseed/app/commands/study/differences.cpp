// What the results of a study do not have in common.
#include <fmt/ranges.h>

#include "reseed/app/commands/study/studied.hpp"

namespace reseed {
namespace {

/// An input that the user names, and the hash that tells two of one name apart.
struct NamedInput {
    const char* key;
    const char* hash;
};
constexpr std::array<NamedInput, 6> kNamedInputs{{{"subset", ""},
                                                  {"genes", "variable_genes"},
                                                  {"regress", ""},
                                                  {"embedding", "embedding"},
                                                  {"batch", ""},
                                                  {"graph", "graph"}}};

/// Null if there is none. It makes no copy, since every pair of results is compared.
const Json& entry_of(const Json& object, std::string_view key) {
    static const Json none;
    const auto found = object.find(key);
    return found == object.end() ? none : *found;
}

/// Empty if it does not apply, or was not recorded.
std::string setting_of(const Result& result, const std::string& key) {
    const Json& value = entry_of(entry_of(result.summary, "settings"), key);
    if (value.is_array()) return fmt::to_string(fmt::join(value.get<Texts>(), ","));
    return value.is_null() ? "" : value_text(value);
}

/// Hashes of different cells always differ, so they count only among results of the same.
std::string input_of(const Result& result, const NamedInput& input, std::span<const Studied> datasets) {
    const auto hash_in = [&](const Result& each) {
        return each.summary.value("/provenance/hashes"_json_pointer, Json::object()).value(input.hash, "");
    };
    const std::string name = setting_of(result, input.key);
    if (name.empty()) return "none";
    const auto is_namesake = [&](const Studied& other) {
        return same_cells(*other.main, result) && setting_of(*other.main, input.key) == name &&
               hash_in(*other.main) != hash_in(result);
    };
    return std::ranges::any_of(datasets, is_namesake) ? fmt::format("{} [{:.6}]", name, hash_in(result)) : name;
}

/// For each thing that the user chooses, its value in each dataset.
std::vector<Named<Texts>> choices_of(std::span<const Studied> datasets) {
    std::vector<Named<Texts>> choices;
    const auto add = [&](const std::string& key, const auto& value_in) {
        choices.push_back({key, {}});
        for (const Studied& each : datasets) choices.back().value.push_back(value_in(*each.main));
    };
    const auto add_setting = [&](const std::string& key) {
        add(key, [&](const Result& result) { return setting_of(result, key); });
    };
    add_setting("start");
    for (const NamedInput& input : kNamedInputs)
        add(input.key, [&](const Result& result) { return input_of(result, input, datasets); });
    for (const Setting& setting : all_settings()) add_setting(setting.key());
    add_setting("gene_batch");
    add_setting("vary");
    return choices;
}

}  // namespace

bool same_cells(const Result& first, const Result& second) {
    const auto same = [&](const char* key) { return entry_of(first.summary, key) == entry_of(second.summary, key); };
    return first.summary.contains("input_id") && same("input_id") && same("cells") &&
           setting_of(first, "subset") == setting_of(second, "subset");
}

bool same_coordinates(const Result& first, const Result& second) {
    const auto same = [&](const char* key) { return setting_of(first, key) == setting_of(second, key); };
    return same_cells(first, second) && same("genes") && same("regress") && same("gene_batch") && same("embedding") &&
           same("batch");
}

void present_differences(std::span<const Studied> datasets, Result& result) {
    Texts differing;
    std::array<Texts, 3> columns;
    result.summary["differences"] = Json::array();
    for (const auto& [setting, values] : choices_of(datasets)) {
        const Texts levels = make_factor(values).levels;
        if (levels.size() < 2) continue;
        differing.push_back(fmt::format("{} ({})", setting, listed(levels, 4)));
        result.summary["differences"].push_back(setting);
        for (std::size_t row = 0; row < datasets.size(); ++row) {
            columns[0].push_back(setting);
            columns[1].push_back(datasets[row].name);
            columns[2].push_back(values[row]);
        }
    }
    result.tables["differences"]
        .add("setting", "A setting that is not the same in all results.", columns[0])
        .add("dataset", "A result.", columns[1])
        .add("value", "Its value there; missing if it does not apply or was not recorded.", columns[2]);
    if (differing.empty()) return;
    const std::string text = fmt::format(
        "The results were made with different settings: {}. A comparison that changes two things isolates neither.",
        listed(differing, differing.size()));
    result.add_finding("differences", text);
    result.add_method(text);
}

}  // namespace reseed
