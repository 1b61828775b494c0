#include "reseed/core/labels.hpp"

#include <algorithm>
#include <string_view>
#include <tuple>
#include <unordered_map>

namespace reseed {
namespace {

/// Splits off a closing number: among equal stems, the shorter number is the smaller.
auto natural_key(std::string_view text) {
    const std::size_t stem = text.find_last_not_of("0123456789") + 1;
    return std::tuple(text.substr(0, stem), text.size(), text);
}

}  // namespace

std::size_t label_bound(LabelView labels) {
    Label highest = kAbsent;
    for (const Label label : labels) highest = std::max(highest, label);
    return static_cast<std::size_t>(highest) + 1;
}

std::vector<std::size_t> cluster_sizes(LabelView labels) {
    std::vector<std::size_t> sizes(label_bound(labels));
    for (const Label label : labels) {
        if (label != kAbsent) ++sizes[label];
    }
    return sizes;
}

std::size_t count_clusters(LabelView labels) {
    const auto sizes = cluster_sizes(labels);
    return sizes.size() - std::count(sizes.begin(), sizes.end(), 0);
}

Labels relabel_by_first_appearance(LabelView labels) {
    Labels renamed(label_bound(labels), kAbsent);
    Labels result(labels.begin(), labels.end());
    Label next = 0;
    for (Label& label : result) {
        if (label == kAbsent) continue;
        if (renamed[label] == kAbsent) renamed[label] = next++;
        label = renamed[label];
    }
    return result;
}

Factor make_factor(std::span<const std::string> texts) {
    std::unordered_map<std::string_view, Label> code_of{{"", kAbsent}};
    Factor factor;
    for (const std::string& text : texts) {
        if (code_of.try_emplace(text, 0).second) factor.levels.push_back(text);
    }
    std::sort(factor.levels.begin(), factor.levels.end(),
              [](const auto& a, const auto& b) { return natural_key(a) < natural_key(b); });
    for (std::size_t level = 0; level < factor.levels.size(); ++level) {
        code_of.at(factor.levels[level]) = static_cast<Label>(level);
    }
    factor.codes.reserve(texts.size());
    for (const std::string& text : texts) factor.codes.push_back(code_of.at(text));
    return factor;
}

Factor drop_unused_levels(Factor factor) {
    const auto sizes = cluster_sizes(factor.codes);
    Labels renamed(sizes.size());
    std::vector<std::string> used;
    for (std::size_t level = 0; level < sizes.size(); ++level) {
        renamed[level] = static_cast<Label>(used.size());
        if (sizes[level] > 0) used.push_back(std::move(factor.levels[level]));
    }
    for (Label& code : factor.codes) {
        if (code != kAbsent) code = renamed[code];
    }
    factor.levels = std::move(used);
    return factor;
}

}  // namespace reseed
