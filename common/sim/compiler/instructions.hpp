// Reads the host's instructions, for x86-64 or ARM64, as the work that a GPU would do for them.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "../include/sim/listing.hpp"

namespace simcc {

enum class Processor { x86, arm };

// One line of assembly that is no label and no directive.
struct HostInstruction {
    explicit HostInstruction(std::string_view line);

    bool isCall() const;
    bool isJump() const;
    bool goesOn() const;              // to the next instruction, at least sometimes
    std::string_view target() const;  // of a call or a jump

    std::string_view mnemonic;
    std::vector<std::string_view> operands;
};

using Code = std::vector<cuda_sim::Instruction>;

// It is given a basic block's instructions in turn, and fills in all but their places in the
// source.
class Decoder {
public:
    explicit Decoder(Processor processor) : processor_(processor) {}

    void decode(const HostInstruction& instruction, Code& code);
    // For a call that announces an access.
    void decodeAccess(cuda_sim::Role role, Code& code);
    // For a jump that leaves a loop or repeats it.
    void decodeLoopTest(const HostInstruction& jump, Code& code);
    void startBlock() { isLoadAnnounced_ = isStoreAnnounced_ = false; }

private:
    using Slots = std::vector<cuda_sim::Slot>;

    void decodeX86(const HostInstruction& instruction, Code& code);
    void decodeArm(const HostInstruction& instruction, Code& code);
    void decodeCall(std::string_view function, Code& code);

    cuda_sim::Slot slotNamed(const std::string& name);
    cuda_sim::Slot slotOf(std::string_view word);
    cuda_sim::Slot stackSlotOf(std::string_view operand, int further = 0);
    Slots registersIn(std::string_view operand);
    cuda_sim::Slot read(std::string_view operand, Code& code, int further = 0);
    void write(std::string_view operand, cuda_sim::Instruction result, Code& code, int further = 0);

    Processor processor_;
    std::map<std::string, cuda_sim::Slot> slots_;
    cuda_sim::Slot condition_ = cuda_sim::kNoSlot;  // what the next conditional jump depends on
    bool isLoadAnnounced_ = false;
    bool isStoreAnnounced_ = false;
};

}  // namespace simcc
