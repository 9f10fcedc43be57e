#include "estimates/card.hpp"

#include <fmt/format.h>

#include <fstream>
#include <map>
#include <nlohmann/json.hpp>

#include "runtime/context.hpp"

namespace sim {
namespace {

constexpr int kCardFormat = 1;
constexpr std::size_t kLargestCard = 1 << 16;

constexpr std::array<const char*, cuda_sim::kOperationCount> kOperationNames = {
    "integer",    "integer_divide", "long_divide", "special",       "shuffle",     "tile_product",
    "float",      "float_divide",   "float_sqrt",  "float_exp",     "float_log",   "float_sin",
    "float_tanh", "float_pow",      "double",      "double_divide", "double_sqrt", "double_exp",
    "double_log", "double_sin",     "double_tanh", "double_pow"};

std::string textOfCard(const std::string& name) {
    const std::map<std::string, const char*> shipped = {
#include "shipped_cards.inc"
    };
    if (shipped.contains(name)) return shipped.at(name);
    std::ifstream file(name, std::ios::binary);
    if (!file) refuse(fmt::format("{} is no card: give h100, h200 or a card's file", name));
    std::string text(kLargestCard, '\0');
    text.resize(file.read(text.data(), kLargestCard).gcount());
    return text;
}

}  // namespace

MeasuredCard::MeasuredCard() {
    const std::string& source = the<Settings>().card;
    const auto fail = [&](const std::string& fault) {
        refuse(fmt::format("{}: {}. `lab calibrate` writes a card.", source, fault));
    };
    auto card = nlohmann::json::parse(textOfCard(source), nullptr, /*allow_exceptions=*/false);
    if (!card.is_object()) fail("this is not JSON in UTF-8, of at most 64 KB");
    if (!card["name"].is_string() || !card["constants"].is_object()) fail("this is no card");
    if (card["format"] != kCardFormat) fail("this release reads cards of format 1");
    name = card["name"];

    const auto constant = [&](const std::string& key) -> double {
        const nlohmann::json& value = card["constants"][key];
        if (!value.is_number() || value <= 0 || value > 1e12)
            fail(fmt::format("the constant `{}` must be a number above 0", key));
        return value;
    };
    const auto price = [&](const std::string& key) {
        return Price{constant(key + ".cycles"), constant(key + ".latency")};
    };

    multiprocessors = constant("multiprocessors");
    clockMhz = constant("clock.mhz");
    l2Bytes = constant("l2.bytes");
    copyEngines = constant("copy_engines");
    warps = constant("multiprocessor.warps");
    blocks = constant("multiprocessor.blocks");
    registers = constant("multiprocessor.registers");
    sharedBytes = constant("shared.bytes");
    l1Bytes = constant("l1.bytes");

    launchUs = constant("launch.us");
    queuedLaunchUs = constant("queued_launch.us");
    blockStart = price("block_start");
    warpStartCycles = constant("warp_start.cycles");

    for (std::size_t index = 0; index < prices.size(); ++index)
        prices[index] = price(kOperationNames[index]);
    barrier = price("barrier");
    branchLatency = constant("branch.latency");

    l1 = price("l1");
    shared = price("shared");
    constantCycles = constant("constant.cycles");
    l2Latency = constant("l2.latency");
    dramLatency = constant("dram.latency");
    missLineCycles = constant("miss_line.cycles");
    storeSectorCycles = constant("store_sector.cycles");
    storeLineCycles = constant("store_line.cycles");
    readSectorNs = constant("l2_read_sector.ns");
    readLineNs = constant("l2_read_line.ns");
    writeSectorNs = constant("l2_write_sector.ns");
    writeLineNs = constant("l2_write_line.ns");
    dramGbps = constant("dram.gbps");

    atomicNs = constant("atomic.ns");
    floatAtomicNs = constant("float_atomic.ns");
    spreadAtomicNs = constant("spread_atomic.ns");
    sharedFloatAtomic = price("shared_float_atomic");
    busySharedFloatAtomicCycles = constant("busy_shared_float_atomic.cycles");

    copyUs = constant("copy.us");
    pinnedGbps = constant("pinned.gbps");
    pageableToDeviceGbps = constant("pageable_to_device.gbps");
    pageableToHostGbps = constant("pageable_to_host.gbps");
}

}  // namespace sim
