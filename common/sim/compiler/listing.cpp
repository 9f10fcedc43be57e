#include "listing.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <span>

#include "control_flow.hpp"
#include "instructions.hpp"
#include "text.hpp"

namespace simcc {
namespace {

using cuda_sim::Instruction;
using cuda_sim::Role;

constexpr std::string_view kBlockHook = "__sanitizer_cov_trace_pc";
constexpr std::string_view kAccessHooks = "__tsan_read __tsan_write __tsan_unaligned";
constexpr int kLongestDetour = 3;  // blocks without a hook, between two that have one

struct Position {
    const char* file = "";  // the user's, as the assembler would quote it
    std::uint32_t line = 0;
    std::string_view exact;  // the file, the line and the column, whoever's they are
    bool isOurs = false;     // in one of CUDA's functions, which a GPU does in its own way
    bool isTile = false;     // in those for tensor cores, whose loads are wide
};

struct Statement {
    std::size_t index;  // among the lines
    HostInstruction instruction;
    Position position;
};

struct BasicBlock {
    std::vector<std::string_view> labels;
    std::vector<Statement> statements;
};

struct HostFunction {
    std::vector<BasicBlock> blocks{1};
    std::uint32_t frameBytes = 0;
};

using HostFunctions = std::map<std::string_view, HostFunction>;

class FunctionReader {
public:
    explicit FunctionReader(std::span<const std::string_view> lines) {
        for (std::size_t index = 0; index < lines.size(); ++index) {
            HostInstruction line(lines[index]);
            if (line.mnemonic.ends_with(':')) {
                readLabel(line.mnemonic.substr(0, line.mnemonic.size() - 1));
            } else if (line.mnemonic.starts_with('.')) {
                readDirective(line, lines[index]);
            } else if (function_ != nullptr && !matchesAny(line.mnemonic, "$ #")) {
                const bool endsBlock = line.isJump() || !line.goesOn();
                function_->blocks.back().statements.push_back({index, std::move(line), position_});
                if (endsBlock) function_->blocks.emplace_back();
            }
        }
    }

    HostFunctions functions;
    std::vector<std::string_view> namesInOrder;

private:
    void readLabel(std::string_view label) {
        if (label == announced_) {
            function_ = &functions[label];
            namesInOrder.push_back(label);
        }
        const bool isTarget = matchesAny(label, ".LBB")
                                  ? mentions(label, "_")  // clang's
                                  : label.size() > 2 && isdigit(label[2]) != 0;
        if (function_ == nullptr || !label.starts_with(".L") || !isTarget) return;
        if (!function_->blocks.back().statements.empty()) function_->blocks.emplace_back();
        function_->blocks.back().labels.push_back(label);
    }

    void readDirective(const HostInstruction& directive, std::string_view line) {
        const auto& [name, words] = directive;
        if (name == ".type" && line.ends_with("function")) announced_ = words[0];
        if (name == ".cfi_endproc") function_ = nullptr;
        if (name == ".cfi_def_cfa_offset" && function_ != nullptr) {
            const std::uint32_t bytes = std::atoi(words[0].data());
            function_->frameBytes = std::max(function_->frameBytes, bytes);
        }
        if (name == ".file") {  // a number, perhaps a folder, and a name
            const std::size_t last = line.rfind('"');
            const std::size_t first = line.rfind(" \"", last - 1) + 2;
            const std::filesystem::path folder =
                line.find('"') + 1 < first ? between(line, "\"", "\" ") : "";
            files_[std::atoi(words[0].data())] = folder / line.substr(first, last - first);
        }
        if (name == ".loc") readPosition(words);
    }

    // Inlined code keeps the line of the user's that came before it.
    void readPosition(const std::vector<std::string_view>& words) {
        const std::string& file = files_[std::atoi(words[0].data())];
        const bool isSimulators = mentions(file, "/sim/include/");
        const bool isSystems = mentions(file, "/usr/include/") || mentions(file, "/include/c++/");
        position_.exact = {words[0].data(), words[2].data() + words[2].size()};
        position_.isOurs = isSimulators && !file.ends_with("maths.hpp");
        position_.isTile = isSimulators && file.ends_with("mma.h");
        if (isSimulators || isSystems || words[1] == "0") return;
        position_.file = file.c_str();
        position_.line = std::atoi(words[1].data());
    }

    std::map<int, std::string> files_;
    std::string_view announced_;
    HostFunction* function_ = nullptr;
    Position position_;
};

// Each kernel's Thread<...>::count, and what those call.
std::set<std::string_view> countedFunctions(const HostFunctions& functions) {
    std::vector<std::string_view> waiting;
    for (const auto& [name, function] : functions) {
        if (name.starts_with("_ZN8cuda_sim6Thread") && mentions(name, "5countE"))
            waiting.push_back(name);
    }
    std::set<std::string_view> counted;
    while (!waiting.empty()) {
        const auto found = functions.find(waiting.back());
        waiting.pop_back();
        if (found == functions.end() || !counted.insert(found->first).second) continue;
        for (const BasicBlock& block : found->second.blocks) {
            for (const Statement& statement : block.statements) {
                if (statement.instruction.isCall())
                    waiting.push_back(statement.instruction.target());
            }
        }
    }
    return counted;
}

ControlFlow flowOf(const std::vector<BasicBlock>& blocks) {
    std::map<std::string_view, std::size_t> labelled;
    for (std::size_t block = 0; block < blocks.size(); ++block) {
        for (const std::string_view label : blocks[block].labels) labelled[label] = block;
    }
    std::vector<std::vector<std::size_t>> successors(blocks.size());
    for (std::size_t block = 0; block + 1 < blocks.size(); ++block) {
        const HostInstruction& last = blocks[block].statements.back().instruction;
        if (last.goesOn()) successors[block].push_back(block + 1);
        if (last.isJump() && labelled.contains(last.target()))
            successors[block].push_back(labelled[last.target()]);
    }
    return ControlFlow(std::move(successors));
}

class ListingWriter {
public:
    explicit ListingWriter(Processor processor) : processor_(processor), decoder_(processor) {}

    void list(const HostFunction& function) {
        const ControlFlow flow = flowOf(function.blocks);
        std::vector<Listed> blocks(function.blocks.size());
        for (const std::size_t block : flow.order())
            blocks[block] = cut(function.blocks[block], flow.leavesLoop(block));

        for (std::size_t block = 0; block < blocks.size(); ++block) {
            if (blocks[block].stretches.empty()) continue;
            Cut& first = blocks[block].stretches.front();
            Code detours;
            addDetours(block, {}, 0, blocks, flow, detours);
            first.code.insert(first.code.begin(), detours.begin(), detours.end());
            for (const std::size_t member : flow.loopAt(block) ? *flow.loopAt(block) : kNone) {
                for (const Cut& stretch : blocks[member].stretches)
                    first.orderAgain = std::max(first.orderAgain, stretch.order + 1);
            }
            for (const Cut& stretch : blocks[block].stretches) write(stretch, function.frameBytes);
        }
    }

    std::string tables() const {
        std::string text = "\t.section .data.rel.ro.local,\"aw\"\n" + tables_;
        for (const auto& [file, number] : files_)
            text += fmt::format(".Lsim_file{}: .asciz \"{}\"\n", number, file);
        return text;
    }

    std::map<std::size_t, std::string> reports;  // the lines that take the place of hooks

private:
    static inline const std::set<std::size_t> kNone;

    struct Cut {
        Code code;
        std::uint32_t order;
        std::uint32_t orderAgain;
        int bytes;
        bool isPart;
    };

    struct Listed {
        std::vector<Cut> stretches;
        Code unhooked;  // the whole of a block that has no hook
    };

    Listed cut(const BasicBlock& block, bool leavesLoop) {
        Listed listed;
        std::string_view lastAccess;
        decoder_.startBlock();
        for (const auto& [index, instruction, position] : block.statements) {
            const std::string_view callee = instruction.isCall() ? instruction.target() : "";
            const std::optional<Role> access = accessOf(callee, position);
            if (access || callee == kBlockHook) {
                order_ += 2;  // which leaves room for the ends of loops
                const bool isPart = access && (position.isTile ||
                                               (!position.isOurs && position.exact == lastAccess));
                const int bytes = std::atoi(&callee[callee.find_last_not_of("0123456789")] + 1);
                listed.stretches.push_back(
                    {std::exchange(listed.unhooked, {}), order_, order_, bytes, isPart});
                reports[index] = report(order_);
                if (access) lastAccess = position.exact;
            }

            Code& code = listed.stretches.empty() ? listed.unhooked : listed.stretches.back().code;
            const std::size_t known = code.size();
            if (access) {
                decoder_.decodeAccess(*access, code);
            } else if (instruction.isJump() && leavesLoop) {
                decoder_.decodeLoopTest(instruction, code);
            } else if (!callee.starts_with("__tsan") && callee != kBlockHook) {
                decoder_.decode(instruction, code);
            }
            for (Instruction& added : std::span(code).subspan(known)) {
                added.file = position.file;
                added.line = position.line;
                if (position.isOurs && !access && callee.empty()) added.role = Role::copy;
            }
        }
        return listed;
    }

    // An atomic is one access, though the simulator's reads and then writes.
    std::optional<Role> accessOf(std::string_view callee, const Position& position) {
        if (callee.starts_with("_ZN8cuda_sim11beginAtomic")) inAtomic_ = expectsAtomic_ = true;
        if (callee.starts_with("_ZN8cuda_sim9endAtomic")) inAtomic_ = false;
        if (!matchesAny(callee, kAccessHooks)) return std::nullopt;
        if (std::exchange(expectsAtomic_, false)) return Role::atomic;
        if (inAtomic_ && position.isOurs) return std::nullopt;
        return mentions(callee, "write") ? Role::store : Role::load;
    }

    // The compiler adds small blocks after its hooks are in place. Their code goes with the block
    // that they lead to.
    static void addDetours(std::size_t block, const Code& passed, int length,
                           const std::vector<Listed>& blocks, const ControlFlow& flow, Code& all) {
        for (const std::size_t earlier : flow.predecessors(block)) {
            Code code = blocks[earlier].unhooked;
            code.insert(code.end(), passed.begin(), passed.end());
            if (!blocks[earlier].stretches.empty()) {
                for (Instruction& each : code)
                    each.onlyAfter = blocks[earlier].stretches.back().order;
                all.insert(all.end(), code.begin(), code.end());
            } else if (length < kLongestDetour) {
                addDetours(earlier, code, length + 1, blocks, flow, all);
            }
        }
    }

    // The hook's own arguments are the address and perhaps the size. The stretch is the third.
    std::string report(std::uint32_t order) const {
        return fmt::format(
            fmt::runtime(processor_ == Processor::x86 ? "\tleaq .Lsim_stretch{0}(%rip), %rdx\n"
                                                        "\tcall *cudaSimEnter@GOTPCREL(%rip)"
                                                      : "\tadrp x2, .Lsim_stretch{0}\n"
                                                        "\tadd x2, x2, :lo12:.Lsim_stretch{0}\n"
                                                        "\tbl cudaSimEnter"),
            order);
    }

    void write(const Cut& stretch, std::uint32_t frameBytes) {
        tables_ += fmt::format(
            ".balign 8\n.Lsim_stretch{0}: .quad .Lsim_code{0}; .long {1}, {0}, {2}, {3}; "
            ".short {4}, {5:d}\n.balign 8\n.Lsim_code{0}:\n",
            stretch.order, stretch.code.size(), stretch.orderAgain, frameBytes, stretch.bytes,
            stretch.isPart);
        for (const auto& [file, line, onlyAfter, role, operation, to, from] : stretch.code) {
            tables_ += fmt::format(
                ".quad .Lsim_file{}; .long {}, {}; .short {}, {}, {}, {}, {}, {}; .balign 8\n",
                files_.try_emplace(file, files_.size()).first->second, line, onlyAfter,
                static_cast<int>(role), static_cast<int>(operation), to, from[0], from[1], from[2]);
        }
    }

    Processor processor_;
    Decoder decoder_;
    std::uint32_t order_ = 0;
    bool inAtomic_ = false;
    bool expectsAtomic_ = false;
    std::map<std::string, std::size_t> files_;
    std::string tables_;
};

}  // namespace

std::string withListing(std::string_view assembly) {
    const std::vector<std::string_view> lines = linesOf(assembly);
    const FunctionReader reader(lines);
    const std::set<std::string_view> counted = countedFunctions(reader.functions);
    ListingWriter writer(mentions(assembly, "%rsp") ? Processor::x86 : Processor::arm);
    for (const std::string_view name : reader.namesInOrder) {
        if (counted.contains(name)) writer.list(reader.functions.at(name));
    }

    std::string text;
    for (std::size_t index = 0; index < lines.size(); ++index) {
        const std::string_view line = lines[index];
        if (const auto report = writer.reports.find(index); report != writer.reports.end()) {
            text += report->second;
        } else if (mentions(line, "__tsan_init")) {
            text += replaced(std::string(line), "__tsan_init", "cudaSimStartEstimates");
        } else if (!mentions(line, kBlockHook) &&
                   !matchesAny(line.substr(std::min(line.find("__tsan"), line.size())),
                               kAccessHooks)) {
            text += line;
        }
        text += '\n';
    }
    return text + writer.tables();
}

}  // namespace simcc
