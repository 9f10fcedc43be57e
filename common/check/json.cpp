#include "check/json.hpp"

#include <nlohmann/json.hpp>
#include <set>

#include "check/model.hpp"
#include "check/verdict.hpp"

namespace lab::check {
namespace {

using Json = nlohmann::json;

constexpr int kMaxDepth = 8;
constexpr int kReportFormat = 1;
constexpr int kMaxFindings = 20;  // of each severity, so that no warning takes an error's place
constexpr std::size_t kMaxShownValues = 20'000;
constexpr std::size_t kMaxNeeds = 300'000;
constexpr std::size_t kMaxPrintedBytes = 2'000;

std::string dump(const Json& json) {
    return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::optional<Finding> toFinding(const Json& json) {
    const auto text = [&](const char* key) {
        return json.contains(key) && json[key].is_string() ? json[key].get<std::string>() : "";
    };
    const auto number = [&](const char* key) -> std::optional<std::int64_t> {
        if (!json.contains(key) || !json[key].is_number_integer()) return std::nullopt;
        return json[key].get<std::int64_t>();
    };
    const auto kind = fromId(sim::kKinds, text("kind"));
    const auto reason = fromId(sim::kReasons, text("reason"));
    const auto severity = fromId(sim::kSeverities, text("severity"));
    if (!kind || !severity || (!reason && json.contains("reason"))) return std::nullopt;
    return Finding{.kind = *kind,
                   .reason = reason,
                   .buffer = text("buffer"),
                   .isError = severity == sim::Severity::error,
                   .line = static_cast<int>(number("line").value_or(0)),
                   .index = number("index"),
                   .size = number("size"),
                   .json = dump(json)};
}

Json toJson(const std::vector<Mistake>& mistakes) {
    Json list = Json::array();
    for (const auto& [id, message] : mistakes) list.push_back({{"id", id}, {"message", message}});
    return list;
}

// Each line's findings once, from the trial on show where it has them.
Json findingsOf(const Verdict& verdict) {
    Json list = Json::array();
    std::set<std::tuple<Kind, int, bool>> seen;
    const auto addFrom = [&](const Trial& trial) {
        for (const Finding& finding : trial.findings) {
            if (!seen.emplace(finding.kind, finding.line, finding.isError).second) continue;
            list.push_back(Json::parse(finding.json));
            list.back()["case"] = trial.describe();
        }
    };
    addFrom(verdict.trials[verdict.shown]);
    for (const Trial& trial : verdict.trials) addFrom(trial);
    return list;
}

// One character a cell: = is right, * is wrong, and . was never written.
Json toJson(const Matrix& matrix) {
    Json json = {{"name", matrix.name}, {"shape", matrix.shape}, {"axes", matrix.axes}};
    if (matrix.role != Role::Output) json["input"] = matrix.initial;
    if (!matrix.isResult()) return json;
    std::string marks;
    for (std::size_t cell = 0; cell < matrix.size(); ++cell)
        marks += !matrix.isWritten(cell) ? '.' : matrix.isRight(cell) ? '=' : '*';
    json.update({{"obtained", matrix.obtained}, {"marks", marks}});
    if (matrix.hasOneAnswer) json["expected"] = matrix.expected;
    return json;
}

// For each cell of a result, the cells of each input that the model reads.
Json needsOf(const Trial& trial, int result) {
    Json cells(trial.matrices[result].size(), Json::object());
    std::size_t room = kMaxNeeds;
    Model::compute(trial, {}, result, [&](const Store& store) {
        for (const auto& [matrix, cell] : distinct(store.reads))
            cells[store.cell][trial.matrices[matrix].name].push_back(cell);
        room -= std::min(room, store.reads.size());
        return room > 0;
    });
    return room > 0 ? cells : Json();
}

Json toJson(const Fact& fact) {
    Json json = {{"matrix", fact.matrix},   {"cell", fact.cell}, {"summary", fact.summary},
                 {"details", fact.details}, {"file", fact.file}, {"line", fact.line}};
    if (const auto& writer = fact.writer)
        json.update(
            {{"launch", writer->launch}, {"block", writer->block}, {"thread", writer->thread}});
    return json;
}

}  // namespace

Wishes parseWishes(const std::string& json) {
    const Json wishes = Json::parse(json);
    return {
        {wishes.at("sizes"), wishes.at("inputs")}, wishes.at("all_printed"), wishes.at("keep_at")};
}

std::optional<std::vector<Finding>> parseFindings(const std::string& json) {
    const auto shallow = [](int depth, Json::parse_event_t, Json&) { return depth < kMaxDepth; };
    const Json document = Json::parse(json, shallow, false);
    const bool isReport = document.contains("format") && document["format"] == kReportFormat &&
                          document.contains("findings") && document["findings"].is_array();
    if (!isReport) return std::nullopt;

    std::vector<Finding> findings;
    int errors = 0;
    int warnings = 0;
    for (const Json& entry : document["findings"]) {
        const std::optional<Finding> finding = toFinding(entry);
        if (!finding) return std::nullopt;
        if (++(finding->isError ? errors : warnings) <= kMaxFindings) findings.push_back(*finding);
    }
    return findings;
}

Finding makeFinding(Kind kind, const std::string& message) {
    return *toFinding({{"kind", idOf(kind)},
                       {"severity", "error"},
                       {"line", 0},
                       {"message", message},
                       {"summary", message}});
}

std::string toJson(const Verdict& verdict, const Wishes& wishes) {
    Json json = {{"status", verdict.status},
                 {"mistakes", toJson(verdict.mistakes)},
                 {"warnings", toJson(verdict.warnings)},
                 {"evidence", verdict.evidence},
                 {"link_errors", verdict.linkErrors}};
    if (verdict.trials.empty()) return dump(json);

    for (const Trial& trial : verdict.trials)
        json["cases"].push_back({{"sizes", trial.describe()}, {"passed", trial.passed()}});
    const Trial& shown = verdict.trials[verdict.shown];
    json["case"] = shown.describe();
    json["findings"] = findingsOf(verdict);
    if (verdict.fact) json["fact"] = toJson(*verdict.fact);
    json["printed"] = wishes.allPrinted ? shown.printed : shown.printed.substr(0, kMaxPrintedBytes);
    for (int index = 0; index < std::ssize(shown.matrices); ++index) {
        const Matrix& matrix = shown.matrices[index];
        if (matrix.size() > kMaxShownValues && wishes.chosen.isEmpty()) continue;
        json["matrices"].push_back(toJson(matrix));
        if (matrix.isResult() && !wishes.keepAt.empty())
            json["matrices"].back()["needs"] = needsOf(shown, index);
    }
    return dump(json);
}

}  // namespace lab::check
