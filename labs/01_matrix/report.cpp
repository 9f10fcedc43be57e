#include "report.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "core/print.hpp"
#include "device/backend.hpp"

namespace lab::matrix {
namespace {

using Json = nlohmann::ordered_json;

constexpr const char* kColumns = "{:<5}{:>12}  {:<18}{:>18}{:>11}{:>13}{:>17}{:>10}  {}\n";

const char* nameOf(Operation operation) { return operation == Operation::Add ? "add" : "mult"; }
std::string nameOf(dim3 block) { return fmt::format("{}x{}", block.x, block.y); }

double billionsPerSecond(double amount, const Measurement& measurement) {
    return amount / measurement.milliseconds / 1e6;
}

template <typename T>
Json orNull(const std::optional<T>& value) {
    return value ? Json(*value) : Json();
}

}  // namespace

std::string tableHeading() {
    return fmt::format(fmt::runtime(kColumns), "", "size", "run on", "operations", "ms",
                       "with copies", "rate", "speed-up", "result");
}

std::string tableRow(const Measurement& m) {
    // Memory sets the pace of a sum, and arithmetic that of a product.
    const std::string rate = m.operation == Operation::Add
                                 ? fmt::format("{:.1f} GB/s", billionsPerSecond(m.bytes(), m))
                                 : fmt::format("{:.1f} GFLOP/s", billionsPerSecond(m.flops(), m));
    const std::string verdict =
        m.error ? fmt::format("{} (error {:.0e})", m.right() ? "right" : "WRONG", *m.error) : "";
    return fmt::format(fmt::runtime(kColumns), nameOf(m.operation), toString({m.n, m.p}),
                       m.variant + (m.block ? " " + nameOf(*m.block) : ""),
                       withCommas(static_cast<std::int64_t>(m.flops())),
                       fmt::format("{:.4f}", m.milliseconds),
                       m.withCopies ? fmt::format("{:.4f}", *m.withCopies) : "", rate,
                       m.speedup ? fmt::format("{:.2f}", *m.speedup) : "", verdict);
}

std::string toJson(const std::string& sweep, const std::vector<Measurement>& measurements) {
    Json results = Json::array();
    for (const Measurement& m : measurements) {
        results.push_back({{"operation", nameOf(m.operation)},
                           {"variant", m.variant},
                           {"n", m.n},
                           {"p", m.p},
                           {"block", m.block ? Json(nameOf(*m.block)) : Json()},
                           {"flops", m.flops()},
                           {"bytes", m.bytes()},
                           {"ms", m.milliseconds},
                           {"ms_with_copies", orNull(m.withCopies)},
                           {"gflops", billionsPerSecond(m.flops(), m)},
                           {"gb_per_s", billionsPerSecond(m.bytes(), m)},
                           {"speedup", orNull(m.speedup)},
                           {"max_error", orNull(m.error)},
                           {"right", m.right()}});
    }
    const Json report = {{"kind", "matrix"},
                         {"sweep", sweep},
                         {"backend", kBackend},
                         {"device", deviceName()},
                         {"results", results}};
    return report.dump(1);
}

}  // namespace lab::matrix
