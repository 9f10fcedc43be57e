#include "estimates/warp_clock.hpp"

#include <cstring>

#include "runtime/arena.hpp"

namespace sim {
namespace {

using cuda_sim::Instruction;
using cuda_sim::kNoSlot;
using cuda_sim::Role;
using Arithmetic = cuda_sim::Operation;

constexpr double kSchedulers = 4;   // each issues one instruction a cycle, and has its own units
constexpr unsigned kUnrolling = 4;  // nvcc's, for a loop whose length it can work out in advance
constexpr unsigned kExits = 2;  // other tests of a loop, between a step of its counter and its test
constexpr double kTileFlops = 2 * 16 * 16 * 16;
constexpr std::uint32_t kLargestFrameInRegisters = 1536;

// The unit that an operation keeps busy, and the single instruction that it is made of.
std::pair<Count, Arithmetic> unitOf(Arithmetic operation) {
    if (operation >= Arithmetic::doubles) return {doubleUnits, Arithmetic::doubles};
    switch (operation) {
        case Arithmetic::integer: return {integerUnits, operation};
        case Arithmetic::special: return {specialUnits, operation};
        case Arithmetic::shuffle: return {sharedBanks, operation};
        case Arithmetic::tileProduct: return {tensorCores, operation};
        default: return {issuing, Arithmetic::floats};
    }
}

const void* pointerTo(Address address) {
    return reinterpret_cast<const void*>(address);  // NOLINT(performance-no-int-to-ptr)
}

}  // namespace

WarpClock::WarpClock(WarpSurroundings& around, unsigned number, unsigned threads)
    : around_(around), number_(number), threads_(threads) {}

void WarpClock::start() {
    arrive(true);
    std::ranges::fill(values_, Value{});
    lastOrder_ = lanesThatTouchedMemory = 0;
}

Cycles WarpClock::arrive(bool isFinished) {
    const Cycles when =
        later(later(clock_, lastStart_), isFinished ? later(lastLoad_, storesDone_) : Cycles{});
    clock_ = lastStart_ = lastResult_ = lastLoad_ = storesDone_ = {};
    lastStore_ = {};
    starts_ = {};
    issued_ = keptCount_ = 0;
    for (Value& value : values_) value.ready = {};
    return when;
}

Cycles WarpClock::issue(Cycles ready, double slots, double cycles, Cycles latency) {
    Cycles& earlier = starts_[issued_ % kLookAhead];
    if (issued_++ >= kLookAhead) clock_ = later(clock_, earlier);
    earlier = later(clock_, ready);
    lastStart_ = later(lastStart_, earlier);
    clock_ = clock_ + std::max(slots, cycles);

    const Cycles result = earlier + latency;
    Tally& tally = around_.tally;
    tally.count(line_, issuing, slots / kSchedulers);
    tally.count(line_, waitingCycles, std::max(result.cold - lastResult_.cold, 0.0));
    tally.total[instructionPlaces] += slots * threads_;
    tally.total[instructionLanes] += slots * lanes_;
    lastResult_ = later(lastResult_, result);
    return result;
}

void WarpClock::run(const WarpStep& step, std::span<const std::size_t> lines, std::size_t slots) {
    if (values_.size() < slots) values_.resize(slots);
    lanes_ = step.request.addresses.size;
    for (std::size_t index = 0; index < lines.size(); ++index) {
        const Instruction& instruction = step.stretch->code[index];
        if (instruction.onlyAfter != 0 && instruction.onlyAfter != lastOrder_) continue;
        if (instruction.role == Role::copy && instruction.from[1] == kNoSlot) {
            const bool isKnown = instruction.from[0] == kNoSlot;
            values_[instruction.to] =
                isKnown ? Value{{}, Origin::known} : values_[instruction.from[0]];
            continue;
        }
        line_ = lines[index];
        const Operands operands = operandsOf(instruction);
        Value result{operands.ready, operands.origin};
        switch (instruction.role) {
            case Role::copy: break;
            case Role::add:
            case Role::multiply:
            case Role::compute: result = calculate(instruction, operands); break;
            case Role::loopTest: testLoop(instruction, operands); break;
            case Role::branch: around_.followsData |= operands.origin == Origin::data; break;
            case Role::load:
            case Role::store:
            case Role::atomic: result = access(instruction, operands, step); break;
            case Role::arrayElement:
                result = useArray(operands, step, instruction.to == kNoSlot);
                break;
            case Role::storedValue: {
                // The store was issued at its address. It leaves only when it has its value too.
                Cycles& start = starts_[(issued_ + kLookAhead - 1) % kLookAhead];
                start = lastStore_[lastStoreIsShared_] = later(start, operands.ready);
                lastStart_ = later(lastStart_, start);
                if (!lastStoreIsShared_)
                    storesDone_ = later(storesDone_, start + around_.card.l2Latency);
            }
        }
        result.turn = turn_;
        values_[instruction.to] = result;
    }
    lastOrder_ = step.stretch->order;
}

WarpClock::Operands WarpClock::operandsOf(const Instruction& instruction) {
    const bool isArithmetic =
        instruction.operation == Arithmetic::floats || instruction.operation == Arithmetic::doubles;
    Operands operands;
    for (const cuda_sim::Slot slot : instruction.from) {
        if (slot == kNoSlot) break;
        const Value& value = values_[slot];
        operands.ready = later(operands.ready, value.ready);
        operands.origin = std::max(operands.origin, value.origin);
        operands.unknown += value.origin != Origin::known ? 1 : 0;
        const Product product = std::exchange(products_[value.product], Product::none);
        if (product == Product::unused) operands.product = &value;
        if (product == Product::joined && isArithmetic)  // wrongly, as it now turns out
            spend(instruction.operation, Role::add, value.ready);
    }
    return operands;
}

// ---- Arithmetic

WarpClock::Value WarpClock::calculate(const Instruction& instruction, const Operands& operands) {
    const auto [role, operation] = std::pair(instruction.role, instruction.operation);
    const bool isInteger = operation <= Arithmetic::longDivide;
    if (isInteger && operands.origin == Origin::known) return {{}, Origin::known};
    // A known number is added inside the instruction that uses the sum.
    if (isInteger && role == Role::add && operands.unknown == 1)
        return {operands.ready, operands.origin == Origin::data ? Origin::data : Origin::counter};

    const Price& price = around_.card.priceOf(operation);
    Tally& tally = around_.tally;
    Value result{{}, std::max(operands.origin, Origin::thread)};
    if (role == Role::multiply) {
        result.product = lastProduct_ = lastProduct_ % (products_.size() - 1) + 1;
        products_[result.product] = Product::unused;
    }
    if (operation >= Arithmetic::floats) tally.total[floatOperations] += lanes_;
    if (role == Role::add && operands.product != nullptr) {
        products_[operands.product->product] = Product::joined;
        for (const cuda_sim::Slot slot : instruction.from) {
            const Value& operand = values_[slot];
            const double more = &operand == operands.product ? 0 : price.latency;
            if (slot != kNoSlot) result.ready = later(result.ready, operand.ready + more);
        }
        Cycles& start = starts_[(issued_ + kLookAhead - 1) % kLookAhead];
        start = later(start, result.ready + -price.latency);
        lastStart_ = later(lastStart_, start);
        return result;
    }
    result.ready = spend(operation, role, operands.ready);
    return result;
}

Cycles WarpClock::spend(Arithmetic operation, Role role, Cycles ready) {
    const Price& price = around_.card.priceOf(operation);
    Tally& tally = around_.tally;
    // Integers are added and multiplied by the units for floats as well as by their own.
    const auto [unit, single] = unitOf(operation);
    if (unit != issuing && (unit != integerUnits || role == Role::compute))
        tally.count(line_, unit, price.cycles);
    const bool isTile = operation == Arithmetic::tileProduct;
    if (isTile) tally.total[floatOperations] += kTileFlops;
    const double slots =
        price.cycles / (unit == issuing ? 1 / kSchedulers : around_.card.priceOf(single).cycles);
    return issue(isTile ? lastLoad_ : ready, slots, price.cycles * kSchedulers,
                 Cycles{} + price.latency);
}

// A loop with a counter is unrolled, and its turns overlap: four of them, or more if its addresses
// are a known distance apart. Any other loop waits for its test each time.
void WarpClock::testLoop(const Instruction& instruction, const Operands& operands) {
    if (operands.origin == Origin::known) return;
    bool isCounted = false;
    for (const cuda_sim::Slot slot : instruction.from) {
        Value& value = values_[slot];
        if (slot == kNoSlot || value.origin > Origin::counter || turn_ - value.turn > kExits)
            continue;
        value.origin = Origin::counter;
        isCounted = true;
    }
    ++turn_;
    if (operands.origin == Origin::data) around_.followsData = true;
    if (isCounted) {
        issue({}, 2.0 / kUnrolling, 0, {});
        if (turn_ % kUnrolling == 0 && std::exchange(worksOutAddresses_, false))
            clock_ = later(clock_, lastStart_);
    } else {
        clock_ =
            later(lastStart_, issue(operands.ready, 2, 0, Cycles{} + around_.card.branchLatency));
        keptCount_ = 0;
    }
}

// ---- Memory

// Registers cannot be indexed as the kernel runs. Such an array lies in local memory, behind L1.
WarpClock::Value WarpClock::useArray(const Operands& address, const WarpStep& step, bool isStore) {
    if (address.origin < Origin::thread && step.stretch->frameBytes <= kLargestFrameInRegisters)
        return {};
    const MeasuredCard& card = around_.card;
    // Each index is a line of its own, which the warp's lanes share.
    const double lines = address.origin == Origin::data
                             ? std::clamp(step.stretch->frameBytes / 8.0, 1.0, 1.0 * lanes_)
                             : 1;
    const double cycles =
        isStore ? lines * card.storeLineCycles : std::ceil(lines / 4) * card.l1.cycles;
    around_.tally.count(line_, l1Cache, cycles);
    around_.tally.count(line_, localArrayCycles, cycles);
    return {issue(address.ready, 1, cycles, Cycles{} + card.l1.latency), address.origin};
}

WarpClock::Value WarpClock::access(const Instruction& instruction, const Operands& address,
                                   const WarpStep& step) {
    const Request& request = step.request;
    const Buffer* buffer = arena.find(pointerTo(*request.addresses.begin()));
    if (buffer == nullptr) {  // an index, an argument, or the reference to a __constant__ variable
        const void* pointer = nullptr;
        if (instruction.role == Role::load && request.bytes == sizeof pointer)
            std::memcpy(&pointer, pointerTo(*request.addresses.begin()), sizeof pointer);
        const Buffer* target = arena.find(pointer);
        const bool isKnown = target != nullptr && target->space == Space::constant;
        lastStoreIsShared_ = true;
        return {{}, isKnown ? Origin::known : Origin::thread};
    }

    lanesThatTouchedMemory |= step.lanes;
    for (const Address each : request.addresses) {
        if (buffer->holds(pointerTo(each), request.bytes) || around_.stray != nullptr) continue;
        const Buffer* own = arena.find(pointerTo(each));
        if (own == nullptr || own->holds(pointerTo(each), request.bytes)) continue;
        around_.stray = &instruction;
        around_.strayBuffer = own;
    }
    if (buffer->space == Space::constant && address.origin == Origin::known) return {};

    const Asker asker{*buffer, line_, number_, address.origin == Origin::data, step.isIncrement};
    around_.followsData |= asker.dependsOnData;
    worksOutAddresses_ |= address.origin >= Origin::thread && instruction.role == Role::load;
    if (step.stretch->bytes != 0)
        return serve(instruction.role, request, asker, address.ready, step.stretch->isPart != 0);

    // A structure that is not aligned as a whole goes a word at a time.
    Request piece{request.addresses, request.bytes % kWordSize == 0 ? kWordSize : 1};
    Value last;
    for (Address done = 0; done < request.bytes; done += piece.bytes) {
        last = serve(instruction.role, piece, asker, address.ready, false);
        for (Address& each : piece.addresses) each += piece.bytes;
    }
    return last;
}

WarpClock::Value WarpClock::serve(Role role, const Request& request, const Asker& asker,
                                  Cycles ready, bool joins) {
    MemorySystem& memory = around_.memory;
    const bool isShared = asker.buffer.space == Space::shared;
    bool isFree = false;
    if (role == Role::load) {
        Kept* kept = keptFor(request, asker, false, joins, isFree);
        if (isFree) return {kept->ready, Origin::data};
        if (!around_.restricted.contains(&asker.buffer)) ready = later(ready, lastStore_[isShared]);
        const auto [cycles, latency] = memory.load(request, asker);
        kept->ready = issue(ready, 1, cycles, latency);
        lastLoad_ = later(lastLoad_, kept->ready);
        return {kept->ready, Origin::data};
    }

    lastStoreIsShared_ = isShared;
    if (!joins) forgetKept(isShared);
    if (role == Role::store) keptFor(request, asker, true, joins, isFree);
    if (isFree) return {};
    const auto [cycles, latency] =
        role == Role::store ? memory.store(request, asker) : memory.atomic(request, asker);
    const Cycles start = issue(ready, 1, cycles, {});
    lastStore_[isShared] = later(lastStore_[isShared], start);
    if (!isShared) storesDone_ = later(storesDone_, start + latency);
    return {start + latency, Origin::data};
}

// nvcc loads no word twice if it can keep it. And where every lane's next word lies in the same
// vector as an earlier one, it `joins` them in one wide access.
WarpClock::Kept* WarpClock::keptFor(const Request& request, const Asker& asker, bool isStore,
                                    bool joins, bool& isFree) {
    // The widest vector in which all lanes have the same place.
    Address width = kVectorSize;
    for (const Address address : request.addresses) width |= address - *request.addresses.begin();
    width &= -width;
    const bool isShared = asker.buffer.space == Space::shared;
    joins = joins || (isShared && !isStore && width == kVectorSize);

    const Address offset = *request.addresses.begin() % width;
    std::uint64_t signature = isStore ? 1 : 0;
    for (const Address address : request.addresses)
        signature = std::rotl(signature, 7) + (address - offset) * 0x9E3779B97F4A7C15U;
    const unsigned bytes = ((1U << request.bytes) - 1) << offset;

    for (Kept& kept : std::span(kept_).first(std::min(keptCount_, kKeptRequests))) {
        if (kept.signature != signature || asker.dependsOnData) continue;
        const bool isNeighbour = joins && (kept.bytesUsed & 1U) != 0;
        if ((bytes & ~kept.bytesUsed) != 0 && !isNeighbour) continue;
        if ((bytes & ~kept.bytesUsed) != 0) around_.memory.carryAlong(request, isStore, asker);
        const Address before = std::bit_ceil<Address>(std::bit_width(kept.bytesUsed));
        const Address after = std::bit_ceil<Address>(std::bit_width(kept.bytesUsed |= bytes));
        for (Address wider = 2 * before; wider <= after; wider *= 2)
            around_.memory.widen(request, wider, asker);
        isFree = true;
        return &kept;
    }
    return &(kept_[keptCount_++ % kKeptRequests] = {signature, &asker.buffer, {}, bytes});
}

void WarpClock::forgetKept(bool isShared) {
    for (Kept& kept : std::span(kept_).first(std::min(keptCount_, kKeptRequests))) {
        const bool mayChange = (kept.buffer->space == Space::shared) == isShared;
        if (mayChange && (kept.ready.hot == 0 || !around_.restricted.contains(kept.buffer)))
            kept.signature = 0;
    }
}

}  // namespace sim
