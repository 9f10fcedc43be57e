#include "report.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "core/print.hpp"
#include "device/backend.hpp"
#include "device/estimate.hpp"

namespace lab::matrix {
namespace {

using Json = nlohmann::ordered_json;

constexpr const char* kColumns = "{:<5}{:>12}  {:<18}{:>18}{:>13}{:>13}{:>18}{:>10}  {}{}\n";

const char* nameOf(Operation operation) { return operation == Operation::Add ? "add" : "mult"; }
std::string nameOf(dim3 block) { return fmt::format("{}x{}", block.x, block.y); }

double billionsPerSecond(double amount, const Times& times) {
    return amount / times.milliseconds / 1e6;
}

template <typename T>
Json orNull(const std::optional<T>& value) {
    return value ? Json(*value) : Json();
}

std::string causeColumn(const std::string& text) {
    return isEstimating() ? fmt::format("{:<17}", text) : "";
}

std::string verdictOn(const Measurement& m) {
    if (!m.error) return "";
    if (!m.measured)
        return fmt::format("not computed; {} at N = {}", m.right() ? "right" : "WRONG", kProofSide);
    return fmt::format("{} (error {:.0e})", m.right() ? "right" : "WRONG", *m.error);
}

void addTimes(Json& result, const std::string& prefix, const Measurement& m,
              const std::optional<Times>& times) {
    result[prefix + "ms"] = times ? Json(times->milliseconds) : Json();
    result[prefix + "ms_with_copies"] = times ? orNull(times->withCopies) : Json();
    result[prefix + "gflops"] = times ? Json(billionsPerSecond(m.flops(), *times)) : Json();
    result[prefix + "gb_per_s"] = times ? Json(billionsPerSecond(m.bytes(), *times)) : Json();
    result[prefix + "speedup"] = times ? orNull(times->speedup) : Json();
}

}  // namespace

std::string tableHeading() {
    const std::string note =
        isEstimating() ? fmt::format("A ~ marks an estimate for the {}.\n", estimatedCard()) : "";
    return note + fmt::format(fmt::runtime(kColumns), "", "size", "run on", "operations", "ms",
                              "with copies", "rate", "speed-up", causeColumn("limited by"),
                              "result");
}

std::string tableRow(const Measurement& m) {
    // The simulator's own time says nothing of a GPU, and nor does that of a wrong result.
    const bool isEstimate = kSimulated && m.variant != "cpu";
    const std::optional<Times>& times = isEstimate ? m.estimated : m.measured;
    const auto figure = [&](std::optional<double> value, int decimals) {
        return value ? fmt::format("{}{:.{}f}", isEstimate ? "~" : "", *value, decimals) : "";
    };
    std::string milliseconds = "-", withCopies, rate, speedup, cause;
    if (times && m.right()) {
        milliseconds = figure(times->milliseconds, 4);
        withCopies = figure(times->withCopies, 4);
        // Memory sets the pace of a sum, and arithmetic that of a product.
        rate = m.operation == Operation::Add
                   ? figure(billionsPerSecond(m.bytes(), *times), 1) + " GB/s"
                   : figure(billionsPerSecond(m.flops(), *times), 1) + " GFLOP/s";
        speedup = figure(times->speedup, 2);
        cause = m.cause;
    }
    return fmt::format(fmt::runtime(kColumns), nameOf(m.operation), toString({m.n, m.p}),
                       m.variant + (m.block ? " " + nameOf(*m.block) : ""),
                       withCommas(static_cast<std::int64_t>(m.flops())), milliseconds, withCopies,
                       rate, speedup, causeColumn(cause), verdictOn(m));
}

std::string toJson(const std::string& sweep, const std::vector<Measurement>& measurements) {
    Json results = Json::array();
    for (const Measurement& m : measurements) {
        Json result = {{"operation", nameOf(m.operation)},
                       {"variant", m.variant},
                       {"n", m.n},
                       {"p", m.p},
                       {"block", m.block ? Json(nameOf(*m.block)) : Json()},
                       {"flops", m.flops()},
                       {"bytes", m.bytes()}};
        addTimes(result, "", m, m.measured);
        result["max_error"] = m.measured ? orNull(m.error) : Json();
        result["right"] = m.measured || !m.right() ? Json(m.right()) : Json();
        if (isEstimating()) {
            addTimes(result, "estimated_", m, m.right() ? m.estimated : std::nullopt);
            result["limit"] = m.estimated ? Json(m.limit) : Json();
            result["cause"] = m.estimated ? Json(m.cause) : Json();
        }
        results.push_back(result);
    }
    Json report = {
        {"kind", "matrix"}, {"sweep", sweep}, {"backend", kBackend}, {"device", deviceName()}};
    if (isEstimating()) report["estimated_card"] = estimatedCard();
    report["results"] = results;
    return report.dump(1);
}

}  // namespace lab::matrix
