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
constexpr std::size_t kMaxTextOfTrace = 400;
constexpr std::size_t kMaxNeeds = 300'000;
constexpr std::size_t kMaxPrintedBytes = 2'000;

std::string dump(const Json& json) {
    return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

Json parseUntrusted(const std::string& json) {
    const auto shallow = [](int depth, Json::parse_event_t, Json&) { return depth < kMaxDepth; };
    return Json::parse(json, shallow, false);
}

// These throw if a field is missing or of another type.

std::string textIn(const Json& json, const char* key) {
    return json.at(key).get<std::string>().substr(0, kMaxTextOfTrace);
}

Trace::Line toLine(const Json& json) { return {json.at("file"), json.at("line")}; }

Trace::Launch toLaunch(const Json& json, std::size_t buffers) {
    Trace::Launch launch{.number = json.at("number"),
                         .kernel = textIn(json, "kernel"),
                         .where = toLine(json),
                         .grid = json.at("grid"),
                         .block = json.at("block"),
                         .parameters = {},
                         .numbers = {},
                         .indexRemark = textIn(json, "index_remark"),
                         .ignoresAnIndex = json.at("ignores_an_index")};
    for (const Json& argument : json.at("arguments")) {
        if (argument.value("buffer", buffers) < buffers && argument.at("value") == 0) {
            const auto [entry, isNew] =
                launch.parameters.emplace(argument["buffer"], textIn(argument, "name"));
            if (!isNew) entry->second.clear();  // either name could be the wrong one
        } else if (!argument.contains("buffer") && argument.at("value").is_number()) {
            launch.numbers.push_back(fmt::format("{} = {:g}", textIn(argument, "name"),
                                                 argument["value"].get<double>()));
        }
    }
    return launch;
}

bool isValid(const Trace& trace) {
    const auto isKnown = [&](const Event& event) {
        if (event.line >= trace.lines.size()) return false;
        if (event.launch != Event::kHost && event.launch >= trace.launches.size()) return false;
        if (!event.reads() && !event.writes()) return true;
        return event.subject < trace.buffers.size() &&
               event.is(Event::kOutside) ==
                   (event.cell < 0 ||
                    std::cmp_greater_equal(event.cell, trace.buffers[event.subject].size));
    };
    return std::ranges::count(trace.launches, 0, &Trace::Launch::threads) == 0 &&
           std::ranges::all_of(trace.events, isKnown);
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
    for (const Mistake& mistake : mistakes)
        list.push_back({{"id", mistake.id}, {"message", mistake.message}});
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
            list.back()["doubted"] = finding.isDoubted;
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
    Model::follow(trial, {}, result, [&](const Store& store) {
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
    return {{wishes.at("sizes"), wishes.at("inputs")},
            wishes.at("all_printed"),
            wishes.at("keep_at"),
            wishes.at("timed_work")};
}

std::optional<std::vector<Finding>> parseFindings(const std::string& json) {
    const Json document = parseUntrusted(json);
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

Trace parseTrace(const std::string& json, const std::string& events) {
    Trace trace;
    try {
        const Json document = parseUntrusted(json);
        for (const Json& buffer : document.at("buffers"))
            trace.buffers.push_back(
                {textIn(buffer, "name"), buffer.at("size"), buffer.at("space") == "shared"});
        for (const Json& launch : document.at("launches"))
            trace.launches.push_back(toLaunch(launch, trace.buffers.size()));
        for (const Json& line : document.at("lines")) trace.lines.push_back(toLine(line));
        trace.hasAllWrites = document.at("has_all_writes");
    } catch (const Json::exception&) {
        return {};
    }
    trace.events.resize(events.size() / sizeof(Event));
    events.copy(reinterpret_cast<char*>(trace.events.data()), trace.events.size() * sizeof(Event));
    return isValid(trace) ? std::move(trace) : Trace();
}

Finding makeFinding(Kind kind, const std::string& message) {
    return *toFinding({{"kind", idOf(kind)},
                       {"severity", "error"},
                       {"line", 0},
                       {"message", message},
                       {"summary", message}});
}

std::string toJson(const Timing& timing) {
    return dump({{"estimates", timing.estimates},
                 {"refused", timing.isRefused},
                 {"measured_ms", timing.measuredMs ? Json(*timing.measuredMs) : Json()}});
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
