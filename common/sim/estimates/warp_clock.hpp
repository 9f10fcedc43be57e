// Follows one warp through its instructions: which of them a GPU would really run, what each costs,
// and how long the warp would take if nothing else got in its way.
//
// The listing is of the host's compiler, which unrolls little. What nvcc gains by unrolling is made
// up for here: work on known numbers is free, and an instruction may start before earlier ones.
#pragma once

#include <set>

#include "estimates/memory_system.hpp"
#include "estimates/trails.hpp"

namespace sim {

// What the warps of a launch share.
struct WarpSurroundings {
    const MeasuredCard& card;
    Tally& tally;
    MemorySystem& memory;
    std::set<const Buffer*> restricted;  // reached through __restrict__, so no store changes them

    const cuda_sim::Instruction* stray = nullptr;  // the first access outside a buffer
    const Buffer* strayBuffer = nullptr;
    bool followsData = false;  // an address, a branch or a loop depends on what was loaded
};

class WarpClock {
public:
    WarpClock(WarpSurroundings& around, unsigned number, unsigned threads);

    void start();
    // `lines` has each instruction's place in the tally, and all slots are below `slots`.
    void run(const WarpStep& step, std::span<const std::size_t> lines, std::size_t slots);
    // When it comes to a barrier, or to its end. Its clock then starts again from 0.
    Cycles arrive(bool isFinished);

    unsigned lanesThatTouchedMemory = 0;

private:
    // How much the compiler can know of a value.
    enum class Origin : std::uint8_t { known, counter, thread, data };

    struct Value {
        Cycles ready;
        Origin origin = Origin::thread;
        std::uint8_t product = 0;  // its place in products_, or 0
        std::uint32_t turn = 0;    // how many loop tests came before it was set
    };

    // An addition joins a product in one instruction, if nothing else uses that product.
    enum class Product : std::uint8_t { none, unused, joined };

    struct Operands {
        Cycles ready;
        Origin origin = Origin::known;
        int unknown = 0;
        const Value* product = nullptr;  // that nothing has used yet
    };

    // A request whose words are still in registers.
    struct Kept {
        std::uint64_t signature = 0;
        const Buffer* buffer = nullptr;
        Cycles ready;
        unsigned bytesUsed = 0;  // a bit for each of 16
    };

    Operands operandsOf(const cuda_sim::Instruction& instruction);
    Value calculate(const cuda_sim::Instruction& instruction, const Operands& operands);
    Cycles spend(cuda_sim::Operation operation, cuda_sim::Role role, Cycles ready);
    void testLoop(const cuda_sim::Instruction& instruction, const Operands& operands);
    Value useArray(const Operands& address, const WarpStep& step, bool isStore);
    Value access(const cuda_sim::Instruction& instruction, const Operands& address,
                 const WarpStep& step);
    Value serve(cuda_sim::Role role, const Request& request, const Asker& asker, Cycles ready,
                bool joins);
    Kept* keptFor(const Request& request, const Asker& asker, bool isStore, bool joins,
                  bool& isFree);
    void forgetKept(bool isShared);

    // Takes a turn at the scheduler, and returns when the result is there.
    Cycles issue(Cycles ready, double slots, double cycles, Cycles latency);

    static constexpr std::size_t kLookAhead = 32;  // instructions that the compiler may reorder
    static constexpr std::size_t kKeptRequests = 24;

    WarpSurroundings& around_;
    const unsigned number_;
    const unsigned threads_;
    std::size_t line_ = 0;  // these two are of the instruction at hand
    unsigned lanes_ = 0;

    std::vector<Value> values_;
    std::array<Product, 256> products_{};
    std::uint8_t lastProduct_ = 0;
    std::uint32_t lastOrder_ = 0;
    std::uint32_t turn_ = 0;
    bool worksOutAddresses_ = false;

    Cycles clock_;  // no instruction starts before this
    Cycles lastStart_, lastResult_, lastLoad_, storesDone_;
    std::array<Cycles, 2> lastStore_;  // in global and in shared memory
    bool lastStoreIsShared_ = false;
    std::array<Cycles, kLookAhead> starts_;
    std::size_t issued_ = 0;
    std::array<Kept, kKeptRequests> kept_;
    std::size_t keptCount_ = 0;
};

}  // namespace sim
