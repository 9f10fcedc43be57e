#include "instructions.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <cstdlib>
#include <span>
#include <utility>

#include "text.hpp"

namespace simcc {
namespace {

using cuda_sim::Instruction;
using cuda_sim::kNoSlot;
using cuda_sim::Operation;
using cuda_sim::Role;
using cuda_sim::Slot;

struct Meaning {
    std::string_view names;  // as matchesAny takes them
    Role role;
    Operation operation = Operation::integer;
};

// The first that fits counts, and any other instruction is a step on integers. The operations are
// those for floats: forDoubles() gives their twins.
constexpr Meaning kX86[] = {
    {"mov cmov cltq xorp andp andnp orp pxor pand por unpck punpck shufp pshuf pinsr pextr",
     Role::copy},
    {"adds addp subs subp", Role::add, Operation::floats},
    {"muls mulp", Role::multiply, Operation::floats},
    {"mins maxs comis ucomis cmpl cmpn cmpeq cmpu", Role::compute, Operation::floats},
    {"divs divp", Role::compute, Operation::floatDivide},
    {"sqrt", Role::compute, Operation::floatSqrt},
    {"cvtsi2ss", Role::compute},
    {"cvt", Role::compute, Operation::special},
    {"idivq divq", Role::compute, Operation::longDivide},
    {"idiv div", Role::compute, Operation::integerDivide},
    {"add sub inc dec neg lea", Role::add},
    {"imul mul sal shl", Role::multiply},
};

constexpr Meaning kArm[] = {
    {"mov csel fcsel fmov fneg fabs sxt uxt adr dup ins umov", Role::copy},
    {"fadd fsub fabd", Role::add, Operation::floats},
    {"fmul fnmul", Role::multiply, Operation::floats},
    {"fdiv", Role::compute, Operation::floatDivide},
    {"fsqrt", Role::compute, Operation::floatSqrt},
    {"fcvt frint", Role::compute, Operation::special},
    {"f", Role::compute, Operation::floats},
    {"sdiv udiv", Role::compute, Operation::integerDivide},
    {"add sub neg", Role::add},
    {"mul smul umul madd msub smadd umadd lsl sbfiz ubfiz", Role::multiply},
};

// The C library's functions, by their names for doubles. Each stands for those of a like cost.
constexpr Meaning kMaths[] = {
    {"exp$ exp2$ exp10$ expm1$", Role::compute, Operation::floatExp},
    {"log$ log2$ log10$ log1p$ cbrt$", Role::compute, Operation::floatLog},
    {"sin$ cos$ tan$ sincos$ asin$ acos$ atan$ atan2$", Role::compute, Operation::floatSin},
    {"tanh$ sinh$ cosh$ asinh$ acosh$ atanh$ erf$ erfc$", Role::compute, Operation::floatTanh},
    {"pow$ tgamma$ lgamma$ fmod$ remainder$", Role::compute, Operation::floatPow},
    {"sqrt$ hypot$", Role::compute, Operation::floatSqrt},
    {"fmin$ fmax$ fma$ copysign$", Role::compute, Operation::floats},
    {"floor$ ceil$ round$ trunc$ rint$ nearbyint$", Role::compute, Operation::special},
};

const Meaning* findMeaning(std::span<const Meaning> table, std::string_view name) {
    const auto found = std::ranges::find_if(
        table, [&](const Meaning& meaning) { return matchesAny(name, meaning.names); });
    return found != table.end() ? &*found : nullptr;
}

Operation forDoubles(Operation operation) {
    constexpr int kApart =
        static_cast<int>(Operation::doubles) - static_cast<int>(Operation::floats);
    return operation < Operation::floats
               ? operation
               : static_cast<Operation>(static_cast<int>(operation) + kApart);
}

Instruction made(Role role, Operation operation, Slot to, std::vector<Slot> from) {
    std::erase(from, kNoSlot);
    from.resize(3, kNoSlot);
    return {nullptr, 0, 0, role, operation, to, {from[0], from[1], from[2]}};
}

Instruction made(Role role, Slot to, const std::vector<Slot>& from) {
    return made(role, Operation::integer, to, from);
}

bool isMemory(std::string_view operand) {
    return operand.find_first_of("([") != std::string_view::npos || operand.starts_with("%fs:");
}

// It holds a number or an address that the compiler or the linker knows.
bool isTable(std::string_view operand) {
    return mentions(operand, "@") || mentions(operand, ".LC") || mentions(operand, ":got") ||
           operand == "%fs:0";
}

}  // namespace

HostInstruction::HostInstruction(std::string_view line) {
    line = line.substr(0, std::min(line.find("# "), line.find("//")));
    int depth = 0;
    for (std::size_t start = 0, end = 0; end <= line.size(); ++end) {
        const char letter = end < line.size() ? line[end] : ',';
        depth += mentions("([{", {&letter, 1}) ? 1 : mentions(")]}", {&letter, 1}) ? -1 : 0;
        if (depth > 0 || !mentions(" \t,", {&letter, 1})) continue;
        if (end > start && mnemonic.empty()) {
            mnemonic = line.substr(start, end - start);
        } else if (end > start) {
            operands.push_back(line.substr(start, end - start));
        }
        start = end + 1;
    }
}

bool HostInstruction::isCall() const { return matchesAny(mnemonic, "call bl$ blr$"); }

bool HostInstruction::isJump() const {
    return matchesAny(mnemonic,
                      "j b$ br$ b. beq$ bne$ blt$ ble$ bgt$ bge$ bhi$ bls$ bcc$ bcs$ bmi$ bpl$ "
                      "bvs$ bvc$ cbz$ cbnz$ tbz$ tbnz$");
}

bool HostInstruction::goesOn() const { return !matchesAny(mnemonic, "jmp b$ br$ ret ud2$ brk$"); }

std::string_view HostInstruction::target() const {
    if (operands.empty()) return {};
    const std::string_view name = operands.back().substr(0, operands.back().find('@'));
    return name.ends_with("$local") ? between(name, ".L", "$local") : name;  // clang's alias
}

// ---- Operands

Slot Decoder::slotNamed(const std::string& name) {
    return slots_.try_emplace(name, static_cast<Slot>(slots_.size() + 1)).first->second;
}

// All widths of a register are one slot. The stack pointer is in none, since arrays there are
// known.
Slot Decoder::slotOf(std::string_view word) {
    const bool isNumbered = word.size() > 1 && std::isdigit(word[1]) != 0;
    if (processor_ == Processor::arm) {
        if (!isNumbered || !mentions("wxbhsdqv", word.substr(0, 1))) return kNoSlot;
        const char* bank = word[0] == 'w' || word[0] == 'x' ? "x" : "v";
        return slotNamed(bank + std::to_string(std::atoi(word.data() + 1)));
    }
    if (!word.starts_with('%') || matchesAny(word, "%rsp %rip %fs")) return kNoSlot;
    std::string name(word.substr(1));
    if (name.find_first_of("0123456789") != std::string::npos)
        return slotNamed(name.substr(0, name.find_last_of("0123456789") + 1));
    if (name[0] == 'r' || name[0] == 'e') name.erase(0, 1);
    return slotNamed(name.substr(0, name.find_last_not_of("lhx") + 1));
}

Slot Decoder::stackSlotOf(std::string_view operand, int further) {
    const bool isX86 = operand.ends_with("(%rsp)");
    const bool isArm = operand.starts_with("[sp") && registersIn(operand).empty();
    if (!isX86 && !isArm) return kNoSlot;
    const std::size_t digits = operand.find_first_of("-0123456789");
    const int offset = digits != std::string_view::npos ? std::atoi(&operand[digits]) : 0;
    return slotNamed("stack " + std::to_string(offset + further));
}

Decoder::Slots Decoder::registersIn(std::string_view operand) {
    Slots found;
    while (!operand.empty()) {
        const std::size_t end = std::min(operand.find_first_of("()[]{}, *"), operand.size());
        if (const Slot slot = slotOf(operand.substr(0, end))) found.push_back(slot);
        operand.remove_prefix(std::min(end + 1, operand.size()));
    }
    return found;
}

// Every access to a buffer or a global variable is announced, so any other is to a local array.
Slot Decoder::read(std::string_view operand, Code& code, int further) {
    if (!isMemory(operand)) return slotOf(operand);
    if (const Slot slot = stackSlotOf(operand, further)) return slot;
    if (isTable(operand)) return kNoSlot;
    if (std::exchange(isLoadAnnounced_, false)) return slotNamed("loaded");
    code.push_back(made(Role::arrayElement, slotNamed("element"), registersIn(operand)));
    return slotNamed("element");
}

void Decoder::write(std::string_view operand, Instruction result, Code& code, int further) {
    result.to = isMemory(operand) ? stackSlotOf(operand, further) : slotOf(operand);
    const bool leavesRegisters = result.to == kNoSlot && isMemory(operand);
    if (leavesRegisters) result.to = slotNamed("element");
    code.push_back(result);
    if (!leavesRegisters) return;
    code.push_back(std::exchange(isStoreAnnounced_, false)
                       ? made(Role::storedValue, kNoSlot, {result.to})
                       : made(Role::arrayElement, kNoSlot, registersIn(operand)));
}

// ---- Instructions

void Decoder::decode(const HostInstruction& instruction, Code& code) {
    if (instruction.isCall()) return decodeCall(instruction.target(), code);
    if (instruction.isJump() && instruction.goesOn()) {
        const bool testsItself = instruction.operands.size() > 1;
        code.push_back(made(Role::branch, kNoSlot,
                            {testsItself ? slotOf(instruction.operands[0]) : condition_}));
    }
    if (instruction.isJump() || instruction.operands.empty()) return;
    processor_ == Processor::x86 ? decodeX86(instruction, code) : decodeArm(instruction, code);
}

// The last operand takes the result, and is usually an input as well.
void Decoder::decodeX86(const HostInstruction& instruction, Code& code) {
    const auto& [mnemonic, operands] = instruction;
    if (matchesAny(mnemonic, "push pop nop rep") || operands.back() == "%rsp") return;
    const Meaning* known = mnemonic == "cmpl" ? nullptr : findMeaning(kX86, mnemonic);
    auto [names, role, operation] = known != nullptr ? *known : Meaning{"", Role::compute};
    if (mnemonic.ends_with("sd") || mnemonic.ends_with("pd")) operation = forDoubles(operation);

    const bool isTest = matchesAny(mnemonic, "cmpb$ cmpw$ cmpl$ cmpq$ test comis ucomis bt");
    const bool onlySets = matchesAny(mnemonic, "mov lea cvt set sqrt") || operands.size() == 3;
    const bool clears = mentions(mnemonic, "xor") && operands.front() == operands.back();
    const bool wasAnnounced = isLoadAnnounced_;
    Slots from;
    for (const std::string_view operand : std::span(operands).first(operands.size() - onlySets))
        from.push_back(mnemonic.starts_with("lea") ? kNoSlot : read(operand, code));
    if (mnemonic.starts_with("lea")) from = registersIn(operands.front());
    if (matchesAny(mnemonic, "cmov set adc sbb")) from.push_back(condition_);
    if (clears) from.clear();

    if (operands.size() == 1 && matchesAny(mnemonic, "div idiv mul imul")) {
        code.push_back(made(role, operation, slotOf("%rax"), {slotOf("%rax"), from.front()}));
        code.push_back(made(Role::copy, slotOf("%rdx"), {slotOf("%rax")}));
    } else if (isTest) {
        condition_ = slotNamed("flags");
        code.push_back(made(role, operation, condition_, from));
    } else {
        write(operands.back(), made(role, operation, kNoSlot, from), code);
        if (role != Role::copy && operation == Operation::integer && !onlySets)
            condition_ = code.back().to;
    }

    // A structure that is loaded whole and put on the stack is then read a word at a time.
    const bool isWide = matchesAny(mnemonic, "movaps movups movdq");
    if (isWide && !wasAnnounced && stackSlotOf(operands.back()) != kNoSlot) {
        for (const int further : {4, 8, 12})
            write(operands.back(), made(Role::copy, kNoSlot, from), code, further);
    }
}

// The first operand takes the result, and only loads and stores reach memory.
void Decoder::decodeArm(const HostInstruction& instruction, Code& code) {
    const auto& [mnemonic, operands] = instruction;
    if (matchesAny(mnemonic, "ld st")) {
        const auto memory = std::ranges::find_if(operands, isMemory);
        const int width = matchesAny(operands[0], "w s") ? 4 : operands[0][0] == 'q' ? 16 : 8;
        for (auto value = operands.begin(); value != memory && memory != operands.end(); ++value) {
            const int further = width * static_cast<int>(value - operands.begin());
            if (mnemonic.starts_with("st")) {
                write(*memory, made(Role::copy, kNoSlot, {slotOf(*value)}), code, further);
            } else {
                write(*value, made(Role::copy, kNoSlot, {read(*memory, code, further)}), code);
            }
        }
        return;
    }

    const Meaning* known = findMeaning(kArm, mnemonic);
    auto [names, role, operation] = known != nullptr ? *known : Meaning{"", Role::compute};
    if (operands[0].starts_with('d')) operation = forDoubles(operation);
    if (operands[0].starts_with('x') && operation == Operation::integerDivide)
        operation = Operation::longDivide;

    const bool isTest = matchesAny(mnemonic, "cmp cmn tst ccm fcmp fccmp");
    Slots from;
    for (const std::string_view operand : std::span(operands).subspan(isTest ? 0 : 1))
        from.push_back(slotOf(operand));
    if (matchesAny(mnemonic, "cs cinc cneg fcsel ccm fccmp")) from.push_back(condition_);
    code.push_back(made(role, operation, isTest ? slotNamed("flags") : slotOf(operands[0]), from));
    if (isTest || matchesAny(mnemonic, "adds$ subs$ ands$")) condition_ = code.back().to;
}

void Decoder::decodeCall(std::string_view function, Code& code) {
    const bool isX86 = processor_ == Processor::x86;
    const Slot number = slotOf(isX86 ? "%xmm0" : "s0");
    const Slot result = slotOf(isX86 ? "%rax" : "x0");
    const Slot first = slotOf(isX86 ? "%rdi" : "x0");
    const Slot second = slotOf(isX86 ? "%rsi" : "x1");

    const Meaning* forDouble = findMeaning(kMaths, function);
    const Meaning* forFloat = findMeaning(kMaths, function.substr(0, function.size() - 1));
    if (forDouble != nullptr || forFloat != nullptr) {
        Slots from = {number};
        if (matchesAny(function, "pow atan2 fm hypot"))
            from.push_back(slotOf(isX86 ? "%xmm1" : "s1"));
        if (matchesAny(function, "fma$ fmaf$")) from.push_back(slotOf(isX86 ? "%xmm2" : "s2"));
        const Operation operation =
            forDouble != nullptr ? forDoubles(forDouble->operation) : forFloat->operation;
        code.push_back(made(Role::compute, operation, number, from));
    } else if (matchesAny(function, "__popcount _ZN8cuda_sim4fast11reverseBits")) {
        code.push_back(made(Role::compute, Operation::special, result, {first}));
    } else if (function.starts_with("_ZN8cuda_sim4fast")) {
        // Plain instructions scale the argument, and most of them take care of tiny numbers too.
        const bool isPeriodic = mentions(function, "sin") || mentions(function, "cos");
        code.insert(code.end(), isPeriodic ? 1 : 3, made(Role::multiply, kNoSlot, {number}));
        code.push_back(made(Role::compute, Operation::special, number, {number}));
    } else if (function.starts_with("_ZN8cuda_sim11shuffleBits")) {
        code.push_back(made(Role::compute, Operation::shuffle, result, {second}));
    } else if (function.starts_with("_ZN8cuda_sim13multiplyTiles")) {
        code.push_back(made(Role::compute, Operation::tileProduct, kNoSlot, {}));
    } else if (function.starts_with("_ZN8cuda_sim")) {  // barriers and atomics are counted apart
        code.push_back(made(Role::copy, result, {}));
        code.push_back(made(Role::copy, number, {first}));
    } else {
        code.push_back(made(Role::compute, result, {first}));
    }
}

void Decoder::decodeAccess(Role role, Code& code) {
    const bool isStore = role == Role::store;
    (isStore ? isStoreAnnounced_ : isLoadAnnounced_) = true;
    const Slot address = slotOf(processor_ == Processor::x86 ? "%rdi" : "x0");
    code.push_back(made(role, isStore ? kNoSlot : slotNamed("loaded"), {address}));
}

// The test takes the place of a comparison of integers that comes just before it.
void Decoder::decodeLoopTest(const HostInstruction& jump, Code& code) {
    if (jump.operands.size() > 1) {
        code.push_back(made(Role::loopTest, kNoSlot, {slotOf(jump.operands[0])}));
    } else if (!code.empty() && code.back().to == slotNamed("flags") &&
               code.back().operation == Operation::integer) {
        code.back().role = Role::loopTest;
    } else {
        code.push_back(made(Role::loopTest, kNoSlot, {condition_}));
    }
}

}  // namespace simcc
