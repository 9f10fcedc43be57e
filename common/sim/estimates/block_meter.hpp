// Watches blocks run, one at a time, and tallies what each asks of the card.
#pragma once

#include <unordered_map>

#include "estimates/occupancy.hpp"
#include "estimates/warp_clock.hpp"
#include "runtime/grid.hpp"
#include "runtime/source_lines.hpp"

namespace sim {

class BlockMeter final : public Observer {
public:
    BlockMeter(const MeasuredCard& card, Grid& grid);

    // Runs the grid's next block, and with it any that it waits for. `isEnough` is asked between
    // warps, and can abandon the block. Returns whether it ran to its end.
    bool measureNext(const std::function<bool()>& isEnough);
    // The share of the block's threads that have finished, while none has met a barrier. Else 0.
    double shareFinishedAlone() const;
    Occupancy occupancy() const { return {card_, grid_.launch, frameBytes_}; }

    Tally tally;  // of that block
    MemorySystem memory;
    WarpSurroundings around;
    std::vector<SourceLine> lines;  // those of the tally

    // ---- For the runtime

    void startBlock(std::uint64_t number) override;
    void setBlockAside() override { endPhase(true); }
    void resumeBlock(std::uint64_t /*number*/) override {}
    void leaveCore() override { trails_.clear(); }
    void enterThread(unsigned thread, std::span<const std::byte> stack) override;
    void leaveThread(bool finished) override;
    void pauseWarp() override;
    void passBarrier(std::span<const void* const> sites) override;
    void passGridBarrier() override {}
    void passWarpMeeting(const WarpCall& /*call*/) override {}
    unsigned long long shuffleFromAbsentLane(unsigned /*lane*/, const void* /*site*/) override {
        return 0;
    }
    void beginAtomic(const void* address, std::size_t bytes, cuda_sim::Atomic kind,
                     cuda_sim::Scope scope, const void* site) override;
    void endAtomic() override;
    void fence(cuda_sim::Scope /*scope*/) override {}

private:
    struct Known {
        std::vector<std::size_t> lines;
        std::size_t slots = 0;
    };

    const Known& meet(const cuda_sim::Stretch& stretch);
    void setCompany();
    void endPhase(bool isLast);

    const MeasuredCard& card_;
    Grid& grid_;
    Trails& trails_;
    const std::function<bool()>* isEnough_ = nullptr;
    std::unordered_map<const cuda_sim::Stretch*, Known> known_;
    std::vector<WarpClock> warps_;
    double frameBytes_ = 0;

    unsigned thread_ = 0;
    unsigned highestThread_ = 0;
    unsigned finishedThreads_ = 0;
    bool metBarrier_ = false;
    Counts beforePhase_;
    const void* atomicCell_ = nullptr;
    std::uint32_t beforeAtomic_ = 0;
};

}  // namespace sim
