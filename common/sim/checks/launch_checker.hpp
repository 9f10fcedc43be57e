// Runs a checked launch, as fast as that can be done without changing what is found.
//
// The first blocks run in order, and show which buffers the launch writes. If it is long, those are
// saved and the rest runs tentatively, on two bets: that it writes no other buffer, so that reads
// of the others need no history, and that it finds nothing, so that all cores can run blocks at
// once. When a bet is lost, the buffers are put back and the rest runs again without that bet.
#pragma once

#include "checks/kernel_checker.hpp"

namespace sim {

class LaunchChecker final : public WorkChecker {
public:
    void run(Grid& grid) override;
    void transfer(Buffer& buffer, const void* address, std::size_t bytes, bool isWrite) override;

private:
    void runAlone(Grid& grid, const std::vector<std::uint64_t>& blocks);
    std::vector<Buffer*> outputs() const;
    bool isWorthBetting(const Grid& grid, std::uint64_t work) const;
    void runTentatively(Grid& grid);
    bool runOnAllCores(Grid& grid);

    KernelChecker checker_;
};

}  // namespace sim
