#include "estimates/model.hpp"

namespace sim {
namespace {

// L2 is in two halves that copy from each other. Data that fill less than the first of these shares
// of it are all still there from the last launch or copy, and past the second none are.
constexpr double kAlwaysCached = 0.5;
constexpr double kNeverCached = 0.85;

struct DramTraffic {
    double footprint = 0;
    double leastBytes = 0;  // if nothing were read or written twice
    double bytes = 0;
    double shareOfReads = 0;  // of those that miss L1, the share that miss L2 too
};

// A byte that several blocks read is taken to come from device memory once.
DramTraffic dramTraffic(const MeasuredCard& card, const Tally& all, const MemorySystem& memory,
                        double sampled) {
    // A few blocks, drawn at random, span only this share of what all of them do.
    const double spanned = sampled < all.blocks ? (sampled - 0.99) / (sampled + 1) : 1;
    DramTraffic dram;
    double asked = 0, readOnce = 0, readAgain = 0, written = 0;
    for (const auto& [buffer, traffic] : all.buffers) {
        const Span& span = memory.spans.at(buffer);
        const double size = std::min(static_cast<double>(span.end - span.first) / spanned,
                                     static_cast<double>(buffer->bytes));
        const double read = std::min(traffic.read, size);
        const double sectors = std::min(traffic.written, size);
        const double missRate = std::max(1 - kAlwaysCached * card.l2Bytes / size, 0.0);
        // A sector that is only partly written has to be read first.
        const bool isPartial = traffic.stored < 0.75 * sectors;

        dram.footprint += std::min(read + sectors, size);
        dram.leastBytes += read + sectors;
        asked += traffic.read + traffic.readAgain;
        readOnce += read;
        // A line that several blocks use is kept in L2 by all of them.
        const double users = std::max(traffic.read / size, 1.0);
        readAgain += traffic.readAgain / users + missRate * std::max(traffic.scattered - size, 0.0);
        written += sectors + (isPartial ? std::max(sectors - read, 0.0) : 0);
    }
    const double missing = std::clamp(
        (dram.footprint / card.l2Bytes - kAlwaysCached) / (kNeverCached - kAlwaysCached), 0.0, 1.0);
    dram.bytes = missing * (readOnce + readAgain + written);
    dram.shareOfReads = asked > 0 ? missing * (readOnce + readAgain) / asked : 0;
    return dram;
}

class Model {
public:
    Model(const MeasuredCard& card, const Sample& sample, const BlockMeter& meter) : card_(card) {
        result.fit = meter.occupancy();
        result.all.add(sample.longBlocks, 1);
        result.all.add(sample.shortBlocks, 1);
        const Counts& total = result.all.total;
        const DramTraffic dram =
            dramTraffic(card, result.all, meter.memory, static_cast<double>(sample.blocksMeasured));
        coldShare_ = dram.shareOfReads;
        result.leastBytes = dram.leastBytes;
        result[Limit::launch] = card.launchUs / 1000;
        result[Limit::l2] = total[l2Nanoseconds] / 1e6;
        result[Limit::dram] = dram.bytes / card.dramGbps / 1e6;
        result[Limit::atomics] = meter.memory.hottestAtomicNs(total[atomicSteps]) / 1e6;
        result[Limit::blockStarts] = startingMs(result.all.blocks);

        // Blocks that leave at a guard mostly come after the others, so their time is added.
        const bool areApart = sample.longBlocks.blocks > 0 &&
                              sample.shortBlocks.blocks > result.fit.blocks * card.multiprocessors;
        const Tally& working = areApart ? sample.longBlocks : result.all;
        const double inside =
            std::max(multiprocessorMs(working), card.toMs(expected(sample.longestBlock)));
        const double outside = together(result[Limit::l2], result[Limit::dram]);
        result.ms = std::max(
            {together(inside, outside), startingMs(working.blocks), result[Limit::atomics]});
        if (areApart) {
            result.ms += std::max(multiprocessorMs(sample.shortBlocks),
                                  startingMs(sample.shortBlocks.blocks));
        }
        result.ms += result[Limit::launch];

        result.limit =
            static_cast<Limit>(std::ranges::max_element(result.alone) - result.alone.begin());
        result.workingBlocks = working.blocks;
        const double resident = std::min(working.blocks / card.multiprocessors, result.fit.blocks);
        result.occupancy = resident * result.fit.warps / card.warps;
    }

    Prediction result;

private:
    double expected(Cycles cycles) const { return std::lerp(cycles.hot, cycles.cold, coldShare_); }

    double startingMs(double blocks) const {
        return card_.toMs(blocks / card_.multiprocessors * card_.blockStart.cycles);
    }

    // The time of the multiprocessor that gets the most blocks. It runs them in waves of as many as
    // it holds, and while one block waits, the others of its wave can use the units.
    double multiprocessorMs(const Tally& tally) {
        const double blocks = std::ceil(std::round(tally.blocks) / card_.multiprocessors);
        const double busy = tally.total.busyCycles() / tally.blocks;
        const double starting = card_.blockStart.latency + card_.warpStartCycles * result.fit.warps;
        const double waiting =
            std::max(expected(tally.duration) / tally.blocks - busy, 0.0) + starting;
        const auto wave = [&](double size) {
            return size > 0 ? busy + together((size - 1) * busy, waiting) : 0;
        };

        const auto ms = [&](double cycles) { return card_.toMs(cycles * blocks / tally.blocks); };
        const Counts& total = tally.total;
        const bool isMostlyShared = total[sharedBanks] > total[l1Cache];
        result[Limit::latency] += card_.toMs(std::ceil(blocks / result.fit.blocks) * waiting);
        result[Limit::arithmetic] += ms(std::max(total[issuing], total[integerUnits]));
        result[Limit::doubles] += ms(total[doubleUnits]);
        result[Limit::special] += ms(total[specialUnits]);
        result[Limit::tensor] += ms(total[tensorCores]);
        result[Limit::constant] += ms(total[constantCache]);
        result[Limit::barriers] += ms(total[barrierUnit]);
        result[isMostlyShared ? Limit::shared : Limit::l1] +=
            ms(total[sharedBanks] + total[l1Cache]);

        return card_.toMs(std::floor(blocks / result.fit.blocks) * wave(result.fit.blocks) +
                          wave(std::fmod(blocks, result.fit.blocks)));
    }

    const MeasuredCard& card_;
    double coldShare_ = 0;
};

}  // namespace

Prediction predict(const MeasuredCard& card, const Sample& sample, const BlockMeter& meter) {
    return Model(card, sample, meter).result;
}

}  // namespace sim
