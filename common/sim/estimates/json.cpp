// The estimates, for programs to read. docs/estimates.md lists their fields.
#include <fmt/format.h>

#include <fstream>
#include <nlohmann/json.hpp>

#include "estimates/estimator.hpp"

namespace sim {
namespace {

using Json = nlohmann::ordered_json;

Json toJson(const LaunchSite& site) {
    const Estimate& estimate = site.longest;
    Json limits = Json::object();
    for (const auto& [limit, ms] : estimate.limits) limits[limit] = ms;
    Json lines = Json::array();
    for (const auto& [file, line, share] : estimate.lines)
        lines.push_back({{"file", file}, {"line", line}, {"share", share}});
    return {{"kernel", estimate.kernel},
            {"file", estimate.file},
            {"line", estimate.line},
            {"ms", estimate.ms},
            {"limit", estimate.limit},
            {"limit_in_words", estimate.limitInWords},
            {"cause", estimate.cause},
            {"advice", estimate.advice},
            {"limits", limits},
            {"lines", lines},
            {"grid", {estimate.grid.x, estimate.grid.y, estimate.grid.z}},
            {"block", {estimate.block.x, estimate.block.y, estimate.block.z}},
            {"launch_numbers", site.numbers},
            {"launches", site.launches},
            {"total_ms", site.totalMs},
            {"occupancy", estimate.occupancy},
            {"blocks_per_multiprocessor", estimate.blocksPerMultiprocessor},
            {"registers", estimate.registers},
            {"flops", estimate.flops},
            {"bytes", estimate.bytes},
            {"blocks_measured", estimate.blocksMeasured},
            {"computed", estimate.isComputed},
            {"fault", estimate.hasFault},
            {"doubt", estimate.doubt}};
}

}  // namespace

void writeEstimates(const std::string& path, const Estimator& estimator) {
    const MeasuredCard& card = estimator.card;
    const double warpsPerNs = card.multiprocessors * card.clockMhz / 1000;
    const double flopsOfWarp = 2 * kWarpSize / card.priceOf(cuda_sim::Operation::floats).cycles;
    Json document = {
        {"card",
         {{"name", card.name}, {"gflops", warpsPerNs * flopsOfWarp}, {"gb_per_s", card.dramGbps}}},
        {"computed", estimator.isAllComputed},
        {"copies_ms", estimator.copyMs},
        {"not_estimated", estimator.libraryCalls},
        {"refused", Json::array()},
        {"estimates", Json::array()}};
    for (const auto& [where, why] : estimator.refused)
        document["refused"].push_back(
            {{"file", where.first}, {"line", where.second}, {"message", why}});
    for (const LaunchSite& site : estimator.sites) document["estimates"].push_back(toJson(site));

    std::ofstream file(path, std::ios::binary);
    file << document.dump(-1, ' ', false, Json::error_handler_t::replace) << '\n' << std::flush;
    if (!file) fmt::print(stderr, "simulator: cannot write {}\n", path);
}

}  // namespace sim
