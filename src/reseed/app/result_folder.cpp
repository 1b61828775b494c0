#include "reseed/app/result_folder.hpp"

#include <array>

#include "reseed/app/output_folder.hpp"
#include "reseed/app/report/report.hpp"
#include "reseed/app/spelling.hpp"
#include "reseed/core/errors.hpp"
#include "reseed/core/files.hpp"
#include "reseed/core/progress.hpp"
#include "reseed/io/table_file.hpp"

namespace reseed {
namespace {

constexpr const char* kSummaryFile = "summary.json";
constexpr const char* kReportFile = "report.html";

/// Each type of column under its name in summary.json, in the order of `Column::Values`.
const std::vector<Named<Column::Values>>& column_types() {
    static const std::vector<Named<Column::Values>> types{
        {"integer", Integers()}, {"number", Numbers()}, {"flag", Flags()}, {"text", Texts()}, {"category", Factor()}};
    return types;
}

/// Table names in a summary come from outside, so they never reach beyond its folder.
std::string table_file_name(const std::string& table) {
    return std::filesystem::path(table + (table == "labels" ? ".tsv.gz" : ".tsv")).filename().string();
}

Json schema_of(const std::string& name, const Table& table) {
    Json columns = Json::array();
    for (const Column& column : table.columns()) {
        columns.push_back({{"name", column.name},
                           {"type", column_types()[column.values.index()].name},
                           {"description", column.description}});
        if (const auto* factor = std::get_if<Factor>(&column.values)) columns.back()["levels"] = factor->levels;
    }
    return {{"file", table_file_name(name)}, {"rows", table.rows()}, {"columns", columns}};
}

Table load_table(const std::filesystem::path& path, const Json& schema) {
    Table shape;
    for (const Json& column : schema.at("columns")) {
        const Column::Values* type = find_named(column_types(), column.at("type").get<std::string>());
        if (type == nullptr) throw InputError("{} has a column of an unknown type.", path.string());
        Column::Values values = *type;
        if (auto* factor = std::get_if<Factor>(&values)) column.at("levels").get_to(factor->levels);
        shape.add(column.at("name"), column.at("description"), std::move(values));
    }
    Table table = read_written_table(path, shape);
    if (table.rows() != schema.at("rows")) {
        throw InputError("{} has {} rows, but was written with {}.", path.string(), table.rows(),
                         schema["rows"].dump());
    }
    return table;
}

void write_result_files(const Result& result, const std::filesystem::path& folder) {
    Json summary = result.summary;
    summary["tables"] = Json::object();
    for (const auto& [name, table] : result.tables) {
        write_table(folder / table_file_name(name), table);
        summary["tables"][name] = schema_of(name, table);
    }
    write_file(folder / kReportFile, render_report(result));
    write_file(folder / kSummaryFile, summary.dump(2, ' ', false, Json::error_handler_t::replace) + "\n");
}

}  // namespace

std::vector<std::filesystem::path> files_replaced(const Result& result, const std::filesystem::path& folder) {
    std::vector files{folder / kSummaryFile, folder / kReportFile};
    for (const auto& table : result.tables) files.push_back(folder / table_file_name(table.first));
    const Json earlier = Json::parse(read_file(folder / kSummaryFile).value_or(""), nullptr, false);
    if (!earlier.is_object() || !earlier.contains("input_id") || !earlier.contains("tables")) return files;
    for (const auto& table : earlier["tables"].items()) files.push_back(folder / table_file_name(table.key()));
    return files;
}

// All is written aside first, so that a full disk leaves the earlier result whole. The summary goes first and comes
// last, so a folder that has one is complete.
void save_result(const Result& result, const std::filesystem::path& folder) {
    const auto staging = folder / ".result.reseed-partial";
    std::filesystem::remove_all(staging);
    std::filesystem::create_directories(staging);
    try {
        write_result_files(result, staging);
        check_cancelled();
    } catch (...) {
        std::filesystem::remove_all(staging);
        throw;
    }
    for (const auto& file : files_replaced(result, folder)) std::filesystem::remove(file);
    const std::vector<std::filesystem::path> files(std::filesystem::directory_iterator(staging), {});
    for (const auto& file : files) {
        if (file.filename() != kSummaryFile) std::filesystem::rename(file, folder / file.filename());
    }
    std::filesystem::rename(staging / kSummaryFile, folder / kSummaryFile);
    std::filesystem::remove(staging);
}

void save_result_as(const Result& result, const std::filesystem::path& folder, bool force) {
    const auto command = from_name<Command>(result.summary.value("command", ""));
    if (!command || !result.summary.contains("input_id")) throw InputError("Only a finished result can be saved.");
    OutputFolder(Options{.command = *command, .output = folder, .force = force}).claim(result.summary["input_id"]);
    save_result(result, folder);
}

Result load_result(const std::filesystem::path& folder, bool with_labels) {
    const auto text = read_file(folder / kSummaryFile);
    if (!text) throw InputError("{} is not a finished result of reseed: it has no {}.", folder.string(), kSummaryFile);
    try {
        Result result{.summary = Json::parse(*text)};
        if (result.summary.at("format_version").get<int>() > kFormatVersion) {
            throw InputError("{} was written by a later release of reseed; upgrade to open it.", folder.string());
        }
        for (const auto& table : result.summary.at("tables").items()) {
            if (!with_labels && table.key() == "labels") continue;
            result.tables[table.key()] = load_table(folder / table_file_name(table.key()), table.value());
        }
        result.summary.erase("tables");
        return result;
    } catch (const Json::exception& error) {
        throw InputError("{} is damaged: {}.", (folder / kSummaryFile).string(), error.what());
    }
}

}  // namespace reseed
