// The report and the trace, for programs to read. docs/simulator.md lists their fields.
#include <fmt/format.h>

#include <fstream>
#include <nlohmann/json.hpp>

#include "checks/profiler.hpp"
#include "checks/report.hpp"

namespace sim {
namespace {

using Json = nlohmann::json;

constexpr int kFormat = 1;

Json toJson(uint3 index) { return std::vector<unsigned>{index.x, index.y, index.z}; }

void addPlace(Json& object, const ThreadPlace& place) {
    object["block"] = toJson(place.block);
    object["thread"] = toJson(place.thread);
}

void addLine(Json& object, const SourceLine& where) {
    object["file"] = where.file;
    object["line"] = where.line;
}

Json toJson(const Finding& finding) {
    const std::list<std::string> sentences = circumstances(finding);
    std::string message = finding.message + ".";
    for (const std::string& sentence : sentences) message += " " + sentence;

    Json object;
    object["kind"] = idOf(finding.kind);
    object["severity"] = idOf(finding.severity);
    addLine(object, finding.where);
    object["message"] = message + " " + finding.cause();
    object["summary"] = finding.message;
    object["circumstances"] = sentences;
    object["cause"] = finding.cause();
    object["reason"] = idOf(finding.reason);
    object["count"] = finding.count;
    if (!finding.kernel.empty()) object["kernel"] = finding.kernel;
    if (finding.moment != 0) object["moment"] = finding.moment;
    if (finding.launch) object["launch"] = *finding.launch;
    if (finding.place) addPlace(object, *finding.place);
    if (finding.access) object["access"] = idOf(*finding.access);
    if (!finding.buffer.empty()) object["buffer"] = finding.buffer;
    if (finding.allocated.line != 0) addLine(object["allocated"], finding.allocated);
    if (finding.calledFrom.line != 0) addLine(object["called_from"], finding.calledFrom);
    if (finding.index) object["index"] = *finding.index;
    if (finding.size) object["size"] = *finding.size;
    if (finding.other) {
        addLine(object["other"], finding.other->where);
        if (finding.other->place) addPlace(object["other"], *finding.other->place);
        object["other"]["access"] = idOf(finding.other->access);
    }
    return object;
}

void addUsage(Json& object, const Usage& usage, std::uint64_t threads) {
    constexpr std::array<const char*, kOperations> kNames{
        "global_loads", "global_stores", "shared_loads", "shared_stores", "constant_loads"};
    const auto ratio = [](std::uint64_t count, std::uint64_t per) {
        return per != 0 ? static_cast<double>(count) / static_cast<double>(per) : 0.0;
    };
    for (std::size_t operation = 0; operation < kOperations; ++operation) {
        const Requests& counts = usage[operation];
        const std::string name = kNames[operation];
        Json& entry = object[name];
        entry["per_thread"] = ratio(counts.accesses, threads);
        entry["requests"] = counts.requests;
        entry["active_lanes"] = ratio(counts.accesses, counts.requests);
        if (name.starts_with("shared")) entry["bank_conflicts"] = counts.conflicts;
        if (name.starts_with("global")) {
            entry["sectors_per_request"] = ratio(counts.sectors, counts.requests);
        }
    }
}

Json toJson(const Footprint& footprint) {
    Json object;
    object["name"] = footprint.name;
    object["shared"] = footprint.isShared;
    object["size"] = footprint.size;
    object["thread_reads"] = footprint.threadReads;
    object["thread_writes"] = footprint.threadWrites;
    object["warp_reads"] = footprint.warpReads;
    object["warp_writes"] = footprint.warpWrites;
    return object;
}

Json toJson(const KernelProfile& profile) {
    const LaunchRecord& launch = profile.firstLaunch;
    Json object;
    object["kernel"] = launch.kernel;
    addLine(object, {launch.file, launch.line});
    object["grid"] = toJson(launch.grid);
    object["block"] = toJson(launch.block);
    object["launches"] = profile.launches;
    object["threads"] = profile.threads;
    object["idle_threads"] = profile.idleThreads;
    addUsage(object, profile.total(), profile.workingThreads());

    Json& lines = object["lines"] = Json::array();
    for (const auto& [place, usage] : profile.byLine()) {
        Json& line = lines.emplace_back();
        addLine(line, {place.first, place.second});
        addUsage(line, usage, profile.workingThreads());
    }
    addPlace(object["followed"], profile.followed);
    Json& buffers = object["followed"]["buffers"] = Json::array();
    for (const Footprint& footprint : profile.footprints) buffers.push_back(toJson(footprint));
    return object;
}

Json toJson(const TracedBuffer& buffer) {
    constexpr std::array kSpaces{"global", "global", "global", "host", "shared", "constant"};
    return {{"name", buffer.name},
            {"space", kSpaces.at(static_cast<std::size_t>(buffer.space))},
            {"type", buffer.element.name},
            {"bytes", buffer.element.bytes},
            {"size", buffer.size},
            {"row_length", buffer.element.rowLength}};
}

Json toJson(const TracedLaunch& launch) {
    Json object = {{"number", launch.record.number},
                   {"kernel", launch.record.kernel},
                   {"grid", toJson(launch.record.grid)},
                   {"block", toJson(launch.record.block)},
                   {"arguments", Json::array()},
                   {"index_remark", launch.indexRemark},
                   {"ignores_an_index", launch.ignoresAnIndex},
                   {"whole_blocks", launch.wholeBlocks},
                   {"has_all_writes", launch.hasAllWrites},
                   {"contents", Json::object()}};
    addLine(object, {absolutePath(launch.record.file), launch.record.line});
    for (const auto& [name, value, buffer] : launch.arguments) {
        object["arguments"].push_back({{"name", name}, {"value", value}});
        if (buffer) object["arguments"].back()["buffer"] = *buffer;
    }
    for (const auto& [buffer, values] : launch.contents)
        object["contents"][std::to_string(buffer)] = values;
    return object;
}

void writeFile(const std::string& path, std::string_view bytes) {
    std::ofstream file(path, std::ios::binary);
    file << bytes << std::flush;
    if (!file) fmt::print(stderr, "simulator: cannot write {}\n", path);
}

void writeDocument(const std::string& path, const Json& document) {
    writeFile(path, document.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n");
}

}  // namespace

void writeJson(const std::string& path, const std::list<Finding>& all) {
    Json document;
    document["format"] = kFormat;
    document["findings"] = Json::array();
    for (const Finding& finding : all) document["findings"].push_back(toJson(finding));
    for (const KernelProfile& profile : the<Profiler>().kernels()) {
        document["kind"] = "accesses";
        document["profile"].push_back(toJson(profile));
    }
    writeDocument(path, document);
}

void writeTrace(const std::string& path, const Trace& trace) {
    Json document = {{"format", kFormat},
                     {"launches", Json::array()},
                     {"buffers", Json::array()},
                     {"lines", Json::array()},
                     {"variables", trace.variables},
                     {"has_all_writes", trace.hasAllWrites}};
    for (const TracedLaunch& launch : trace.launches)
        document["launches"].push_back(toJson(launch));
    for (const TracedBuffer& buffer : trace.buffers) document["buffers"].push_back(toJson(buffer));
    for (const void* site : trace.sites) addLine(document["lines"].emplace_back(), lineOf(site));
    writeFile(path + kEventsSuffix, {reinterpret_cast<const char*>(trace.events.data()),
                                     trace.events.size() * sizeof(Event)});
    writeDocument(path, document);
}

}  // namespace sim
