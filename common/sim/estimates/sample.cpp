#include "estimates/sample.hpp"

#include <fmt/format.h>

#include "runtime/context.hpp"

namespace sim {
namespace {

constexpr double kEnoughBlocks = 400;  // that do something
constexpr double kFewBlocks = 8;
constexpr double kEnoughLongBlocks = 48;  // measured or not
constexpr double kWorkOfProbing = 6e6;
constexpr double kShortThreadsWork = 80;
constexpr double kEndlessWork = 2e10;
constexpr double kEndlessWorkWithoutData = 1e9;

class Sampler {
public:
    Sampler(Grid& grid, BlockMeter& meter, const SampleTerms& terms)
        : grid_(grid), meter_(meter), terms_(terms) {}

    Sample take() {
        grid_.scatter();
        while (hasMore() && working_ < enoughBlocks_ && wantsToMeasure()) measure();
        const double limit = spent_ + kWorkOfProbing;
        while (hasMore() && !isAffordable(meanWork()) && working_ < enoughBlocks_ &&
               long_.seen < kEnoughLongBlocks && spent_ < limit) {
            probe();
        }
        return scaled();
    }

private:
    // Block 0 is often unlike the rest, so it stands only for itself unless it is all that we have.
    struct Group {
        Tally first, others;
        double seen = 0;  // of the others
    };

    bool hasMore() const { return grid_.started() < grid_.size(); }
    double size() const { return static_cast<double>(grid_.size()); }
    double meanWork() const { return spent_ / static_cast<double>(grid_.started()); }
    bool isAffordable(double workOfBlock) const {
        return grid_.launch.isCooperative ||
               (sample_.isIntact && workOfBlock * size() <= terms_.affordable);
    }
    bool isLong() const { return meter_.tally.work > kShortThreadsWork * threads_ + 1000; }
    bool wantsToMeasure() const { return spent_ < budget_ * (long_.others.blocks == 0 ? 4 : 1); }

    // Warps that never meet are independent, so the first few can stand for a very long block.
    void measure() {
        double share = 0;
        double workBefore = 0;
        int workingWarps = 0;
        const bool isWhole = meter_.measureNext([&] {
            const double work = meter_.tally.work;
            if (work > endless_) giveUp();
            share = meter_.shareFinishedAlone();
            if (share == 0 || share == 1) return false;
            if (work - std::exchange(workBefore, work) > budget_ / 16) ++workingWarps;
            return workingWarps >= 2 && work > budget_ && !isAffordable(work / share);
        });
        spent_ += meter_.tally.work;
        if (isWhole) return keep(meter_.tally);

        Tally whole;
        whole.add(meter_.tally, 1 / share);
        whole.blocks = 1;
        const double busy = whole.total.busyCycles();
        whole.duration = {together(meter_.tally.duration.hot, busy),
                          together(meter_.tally.duration.cold, busy)};
        sample_.isIntact = false;
        keep(whole);
    }

    void probe() {
        const bool hasModel = long_.first.blocks + long_.others.blocks > 0;
        if (!hasModel) return measure();
        const bool isWhole = meter_.measureNext([&] { return isLong(); });
        spent_ += meter_.tally.work;
        if (isWhole) return keep(meter_.tally);
        sample_.isIntact = false;
        ++long_.seen;
    }

    void keep(const Tally& block) {
        Group& group = isLong() ? long_ : short_;
        const bool isFirst = sample_.blocksMeasured == 0;
        (isFirst ? group.first : group.others).add(block, 1);
        if (!isFirst) group.seen += block.blocks;
        if (block.total[workingThreads] > 0) working_ += block.blocks;
        sample_.blocksMeasured += std::llround(block.blocks);
        sample_.longestBlock = later(sample_.longestBlock, {block.duration.hot / block.blocks,
                                                            block.duration.cold / block.blocks});
    }

    Sample scaled() {
        const double rest = size() - long_.first.blocks - short_.first.blocks;
        const double seen = long_.seen + short_.seen;
        for (const auto& [group, whole] :
             {std::pair(&long_, &sample_.longBlocks), std::pair(&short_, &sample_.shortBlocks)}) {
            const Tally& model = group->others.blocks > 0 ? group->others : group->first;
            const double share = seen > 0 ? group->seen / seen : 1;
            whole->add(group->first, 1);
            if (model.blocks > 0) whole->add(model, share * rest / model.blocks);
        }
        return sample_;
    }

    [[noreturn]] void giveUp() const {
        refuse(fmt::format("one block of {} runs too long to be estimated. {}",
                           grid_.launch.kernel.name,
                           terms_.lacksData ? "Does it loop on data that a sampled launch should "
                                              "have written? Then fill them on the host."
                                            : "Is there an endless loop?"));
    }

    Grid& grid_;
    BlockMeter& meter_;
    const SampleTerms terms_;
    const double enoughBlocks_ = terms_.isBrief ? kFewBlocks : kEnoughBlocks;
    const double threads_ = meter_.occupancy().threads;
    const double budget_ = the<Settings>().sampleWork;
    const double endless_ = the<Settings>().workLimit != 0
                                ? static_cast<double>(the<Settings>().workLimit)
                            : terms_.lacksData ? kEndlessWorkWithoutData
                                               : kEndlessWork;

    Sample sample_;
    Group long_, short_;
    double spent_ = 0;
    double working_ = 0;
};

}  // namespace

Sample takeSample(Grid& grid, BlockMeter& meter, const SampleTerms& terms) {
    return Sampler(grid, meter, terms).take();
}

}  // namespace sim
