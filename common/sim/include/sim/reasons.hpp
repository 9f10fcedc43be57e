// The kinds of finding and their reasons, with their ids in JSON and all of the simulator's advice.
// It needs neither CUDA's headers nor the library, so a program that reads reports can include it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

namespace sim {

// clang-format off
enum class Kind : std::uint8_t {
    outOfBounds, uninitializedRead, race, barrierDivergence, hostPointerInKernel,
    devicePointerOnHost, badLaunch, badCopy, useAfterFree, leak, unsynchronizedTiming, timeout, crash,
};

// Each line has those of one kind. A few serve for other kinds too: see docs/simulator.md.
enum class Reason : std::uint8_t {
    surplusThreads, pastEnd, beforeStart, arrayIndex, wildIndex,
    neverWritten, accumulateIntoUnwritten, unwrittenResult, unsetVariable,
    sharedUpdate, sameCell, missingBarrier, acrossBlocks, missingSynchronize, sameValue,
        missingFence, narrowScope, readBesideAtomic, acrossStreams,
    differentBarriers, skippedBarrier, missingLanes, earlyReturn, laneNotInMask, absentLane,
    hostMemory, nullPointer, unsetPointer, hostVariable, wildPointer,
    deviceMemory, deviceVariable, missingAmpersand,
    tooManyThreads, emptyGrid, emptyBlock, blockTooDeep, gridTooLarge, launchBounds,
        tooMuchSharedMemory, noConfiguration, notCooperative,
    wrongDirection, notDeviceMemory, notHostMemory, tooLarge, tooLargeForHost, sizeInElements,
        notASymbol, badPitch,
    freed, doubleFree, wrongFree, badStream,
    neverFreed,
    clockBeforeSynchronize, eventNotAwaited, badEvent, outputNeverShown,
    endlessThread, endlessHostLoop, timeLimit, workLimit, interrupted,
    invalidAddress, stackOverflow, divisionByZero, abort, assertion, trap, illegalInstruction,
        misaligned, outOfMemory, largeStack,
};
// clang-format on

enum class Severity : std::uint8_t { error, warning };

// What a thread did to a cell, or at a barrier.
enum class Action : std::uint8_t { read, write, wait, leave };

// Advice for when more is known than the reason, and advice that several reasons share.
namespace advice {
inline constexpr char kUnsetIndex[] =
    "The index comes from a variable that was never set, as in `for (int i; ...`.";
inline constexpr char kWrappedIndex[] =
    "threadIdx and blockIdx are unsigned, so an index below 0 wraps around.";
inline constexpr char kSmallSharedArray[] =
    "Either the index goes too far, so look at it and at the condition before it, or the array is "
    "too small. An extern one gets its size, in bytes, from the third value in <<<...>>>.";
inline constexpr char kShortCopyOnLine[] =
    "Line {} fills only the start of it: sizes are in bytes.";
inline constexpr char kFailedLaunchOnLine[] =
    "The launch on line {}, which was given this buffer, failed.";
inline constexpr char kUnfilledShared[] =
    "Shared memory starts unwritten in every block: fill all that is read, with zeros beyond the "
    "edge of the data, before the barrier.";
inline constexpr char kUnfilledHeap[] = "malloc and new do not clear memory: fill it first.";
inline constexpr char kCopyOfUnfilled[] = "It was copied from host memory that nothing had filled.";
inline constexpr char kAllMustReachIt[] =
    "Every thread of a block must reach the same __syncthreads(), and only some do. Move it out of "
    "the guard or branch, or out of a loop whose length differs between threads.";
inline constexpr char kHiddenHostPointer[] =
    "A reference, or a pointer inside a structure or an array, still leads to the host: pass "
    "values, and flat buffers from cudaMalloc.";
inline constexpr char kNotAllocated[] =
    "The pointer has no memory. Its allocation is missing, failed or had a size of 0, or set only "
    "a copy of the pointer.";
inline constexpr char kLargeTiles[] = "nvcc refuses such a kernel: use smaller tiles.";
inline constexpr char kAddressOfPointer[] =
    "If that variable is a pointer, pass it without an `&`.";
inline constexpr char kBadHostPointer[] =
    "The host's pointer was never set, or its buffer is smaller than the copy.";
inline constexpr char kReleaseWith[] = "Release it with {}.";
inline constexpr char kPinnedLeak[] = "Each cudaMallocHost needs its cudaFreeHost.";
inline constexpr char kEndlessLoop[] =
    "A loop never ends: look at its condition, and at which variable it advances.";
inline constexpr char kStoppedItself[] =
    "The kernel stopped itself. On a GPU, every later CUDA call fails.";
inline constexpr char kDeviceIsFull[] =
    "The size is wrong, or a loop allocates and never frees. If the program does need more, raise "
    "--device-memory.";
inline constexpr char kIntOverflow[] =
    "The index is too large for an int, which ends at 2,147,483,647, so it has overflowed. Compute "
    "it as a size_t: `(size_t)row * width`.";
inline constexpr char kPadding[] =
    "This is the padding after a row. Rows from cudaMallocPitch lie a pitch apart, here {} bytes, "
    "so a row starts at `(float*)((char*)start + row * pitch)`.";
inline constexpr char kPointerOnDevice[] =
    "The host cannot set a pointer inside a structure that is on the device. Allocate into a "
    "structure on the host, and then copy that to the device.";
inline constexpr char kWithinWarp[] =
    "The threads are in one warp, but even those run in no fixed order. Put __syncwarp() between "
    "each read and write, or exchange the values with __shfl_down_sync.";
inline constexpr char kIdleIndex[] =
    "Several threads have one index, so they repeat one piece of work and other cells may be left "
    "out. Make the indices match the shape of the launch.";
inline constexpr char kSharedAddsUp[] =
    "A kernel's __shared__ arrays and the third value in <<<...>>> count together. For more than "
    "48 KB, call cudaFuncSetAttribute with cudaFuncAttributeMaxDynamicSharedMemorySize.";
inline constexpr char kAllResident[] =
    "All blocks of a cooperative launch must fit on the card together. Multiply the result of "
    "cudaOccupancyMaxActiveBlocksPerMultiprocessor by multiProcessorCount.";
inline constexpr char kConstantIsReadOnly[] =
    "Kernels can only read constant memory. Set it from the host with cudaMemcpyToSymbol, or "
    "declare the variable __device__.";
inline constexpr char kWholeGrid[] =
    "Every thread of every block must reach the grid's sync(), or a GPU waits for ever.";
}  // namespace advice

template <typename Enum>
struct Term {
    Enum value;
    std::string_view id;
    std::string_view advice = {};
};

inline constexpr Term<Kind> kKinds[] = {
    {Kind::outOfBounds, "out-of-bounds"},
    {Kind::uninitializedRead, "uninitialized-read"},
    {Kind::race, "race"},
    {Kind::barrierDivergence, "barrier-divergence"},
    {Kind::hostPointerInKernel, "host-pointer-in-kernel"},
    {Kind::devicePointerOnHost, "device-pointer-on-host"},
    {Kind::badLaunch, "bad-launch"},
    {Kind::badCopy, "bad-copy"},
    {Kind::useAfterFree, "use-after-free"},
    {Kind::leak, "leak"},
    {Kind::unsynchronizedTiming, "unsynchronized-timing"},
    {Kind::timeout, "timeout"},
    {Kind::crash, "crash"},
};

inline constexpr Term<Severity> kSeverities[] = {{Severity::error, "error"},
                                                 {Severity::warning, "warning"}};

inline constexpr Term<Action> kActions[] = {{Action::read, "read"},
                                            {Action::write, "write"},
                                            {Action::wait, "wait"},
                                            {Action::leave, "leave"}};

// Advice follows a finding, and a check also shows it alone, to name a mistake. So it says what is
// wrong, and is true of every finding with that reason.
inline constexpr Term<Reason> kReasons[] = {
    {Reason::surplusThreads, "surplus-threads",
     "The bounds guard is missing or too loose. The grid has more threads than there are elements, "
     "and the surplus ones must do nothing. Each index needs a test like `if (i >= n) return;`."},
    {Reason::pastEnd, "past-end",
     "The index has a wrong stride or limit, or the buffer is smaller than this code takes it to "
     "be: allocations are in bytes."},
    {Reason::beforeStart, "before-start",
     "The index is negative: a neighbour or a padded position needs a guard."},
    {Reason::arrayIndex, "array-index",
     "Each index must stay within its own dimension: the array is too small for the loop or the "
     "block, or rows and columns are swapped."},
    {Reason::wildIndex, "wild-index",
     "The index has overflowed, or comes from a variable that was never set."},
    {Reason::neverWritten, "never-written",
     "A buffer is read that nothing has filled, and new memory is not cleared. A copy, a load or "
     "an earlier step is missing, or covers only part of it."},
    {Reason::accumulateIntoUnwritten, "accumulate-into-unwritten",
     "The code updates a cell that has no value yet, as with +=, and new memory is not zero. Sum "
     "in a local variable that starts at 0, or fill the buffer first."},
    {Reason::unwrittenResult, "unwritten-result",
     "The host reads a copy of device memory that no kernel wrote: does the launch run, and do its "
     "grid and indices cover every cell?"},
    {Reason::unsetVariable, "unset-variable",
     "A local variable, such as the sum, is used without a starting value. It does not start at "
     "zero: write `float sum = 0;`."},
    {Reason::sharedUpdate, "shared-update",
     "Several threads update one cell, so updates are lost or repeated. Give each thread a cell of "
     "its own, using every dimension of the block and the grid. Only where the job is for many "
     "threads to add to one cell, use atomicAdd."},
    {Reason::sameCell, "same-cell",
     "Several threads write one cell, and each cell needs one writer. The index ignores a "
     "dimension of the block or the grid, or has a wrong stride or no guard."},
    {Reason::missingBarrier, "missing-barrier",
     "No __syncthreads() lies between one thread's write and another's use of that cell, and "
     "threads run in no fixed order. Either a barrier is missing, or an index or a condition takes "
     "one of the two threads to the wrong cell."},
    {Reason::acrossBlocks, "across-blocks",
     "One block uses what another writes in the same launch. Blocks run in no fixed order and "
     "cannot wait for each other: write to another buffer, or split the work into two kernels."},
    {Reason::missingSynchronize, "missing-synchronize",
     "Launches and asynchronous copies return at once: call cudaDeviceSynchronize() before the "
     "host uses their results."},
    {Reason::sameValue, "same-value",
     "They write the same value, which is harmless but wasted: several threads have one index."},
    {Reason::missingFence, "missing-fence",
     "A lock or a flag puts two threads in order only if both use it, with a __threadfence() after "
     "taking a lock, and before releasing it or setting a flag. __threadfence_block() holds only "
     "within one block."},
    {Reason::narrowScope, "narrow-scope",
     "An atomic whose name ends in _block is atomic only among the threads of one block. For a "
     "cell that other blocks use too, leave out the _block."},
    {Reason::readBesideAtomic, "read-beside-atomic",
     "The plain read may get an old value. That does no harm if it only saves an atomic that is "
     "not needed. Otherwise, use the value that the atomic returns."},
    {Reason::acrossStreams, "across-streams",
     "Work in different streams runs in no fixed order. Put both in one stream, or record an event "
     "after the first and call cudaStreamWaitEvent before the second."},
    {Reason::differentBarriers, "different-barriers", advice::kAllMustReachIt},
    {Reason::skippedBarrier, "skipped-barrier", advice::kAllMustReachIt},
    {Reason::missingLanes, "missing-lanes",
     "Every lane in the mask must make the call: move it out of the branch, or narrow the mask."},
    {Reason::earlyReturn, "early-return",
     "Some threads return before a __syncthreads(). Today's GPUs let that pass, but those threads "
     "do none of the block's shared work, such as loading its shared memory. Guard only the loads "
     "and stores, and let every thread reach the barrier."},
    {Reason::laneNotInMask, "lane-not-in-mask",
     "The mask must have a bit for every lane that makes the call. Before a branch, "
     "__ballot_sync(0xffffffff, condition) gives the mask of the lanes that take it."},
    {Reason::absentLane, "absent-lane",
     "A lane that has returned, or is not in the mask, has no value to give. Let all 32 lanes take "
     "part, and give the surplus ones a value that changes nothing, such as 0 for a sum."},
    {Reason::hostMemory, "host-memory",
     "A host pointer is given to a kernel, which cannot reach host memory. Give it a pointer from "
     "cudaMalloc, and copy the data there."},
    {Reason::nullPointer, "null-pointer", advice::kNotAllocated},
    {Reason::unsetPointer, "unset-pointer", advice::kNotAllocated},
    {Reason::hostVariable, "host-variable",
     "If it is the host's, nvcc will refuse this: pass it as an argument, or declare it const, "
     "__constant__ or __device__."},
    {Reason::wildPointer, "wild-pointer",
     "The pointer is no address that CUDA gave. It was made from a number, moved far from its "
     "buffer, or overwritten."},
    {Reason::deviceMemory, "device-memory",
     "Host code uses a device pointer, and only kernels can use what cudaMalloc gives. The host "
     "needs a buffer of its own, and cudaMemcpy between the two."},
    {Reason::deviceVariable, "device-variable",
     "The host does not know a device variable's address. Kernels use the variable itself, and the "
     "host needs cudaMemcpyToSymbol, cudaMemcpyFromSymbol or cudaGetSymbolAddress."},
    {Reason::missingAmpersand, "missing-ampersand",
     "An allocation needs the address of the pointer: cudaMalloc(&pointer, bytes)."},
    {Reason::tooManyThreads, "too-many-threads",
     "A block holds at most 1,024 threads, x times y times z. Use blocks of a fixed size, such as "
     "256 for one index or 16 x 16 for two, and as many of them as it takes. The grid comes first "
     "in <<<grid, block>>>."},
    {Reason::emptyGrid, "empty-grid",
     "The number of blocks is rounded down, because dividing whole numbers drops the rest. The "
     "last cells get no thread, and on "
     "small data the kernel never runs. Round up: (size + block - 1) / block."},
    {Reason::emptyBlock, "empty-block",
     "A block has no threads. Each of its dimensions must be at least 1."},
    {Reason::blockTooDeep, "block-too-deep",
     "A block has too many threads along z, where the limit is 64."},
    {Reason::gridTooLarge, "grid-too-large",
     "The limit is 2,147,483,647 in x, and 65,535 in y and z."},
    {Reason::launchBounds, "launch-bounds",
     "The launch does not agree with the kernel's __launch_bounds__."},
    {Reason::tooMuchSharedMemory, "too-much-shared-memory",
     "The third value in <<<...>>> is the shared memory of one block, in bytes."},
    {Reason::noConfiguration, "no-configuration",
     "A kernel needs <<<grid, block>>> before its arguments."},
    {Reason::notCooperative, "not-cooperative",
     "Blocks can wait for each other only if all run at once. Launch the kernel with "
     "cudaLaunchCooperativeKernel in the place of <<<...>>>."},
    {Reason::wrongDirection, "wrong-direction",
     "A copy's direction does not match its pointers. The destination comes first, then the "
     "source: swap them, or the direction."},
    {Reason::notDeviceMemory, "not-device-memory",
     "A copy needs a pointer that cudaMalloc has set, passed without an `&`, and is given another. "
     "Check the direction, the order of the two pointers, and the cudaMalloc."},
    {Reason::notHostMemory, "not-host-memory",
     "A copy takes a device pointer for host memory. Either it is the wrong buffer, or the "
     "direction should be cudaMemcpyDeviceToDevice."},
    {Reason::tooLarge, "too-large",
     "A copy's size is larger than its device buffer. The size belongs to another buffer, or the "
     "allocation lacks a sizeof."},
    {Reason::tooLargeForHost, "too-large-for-host",
     "A copy's size is larger than its host buffer. The size belongs to another buffer, or the "
     "allocation lacks a sizeof."},
    {Reason::sizeInElements, "size-in-elements",
     "A size is given in elements where bytes are wanted, so it covers too little: a quarter, for "
     "floats. Multiply the count by sizeof(float), or the size of your type."},
    {Reason::notASymbol, "not-a-symbol",
     "Pass a __constant__ or __device__ variable itself, with no `&` and no quotes."},
    {Reason::badPitch, "bad-pitch", "The pitches and the width are all in bytes."},
    {Reason::freed, "freed", "A buffer is freed too soon. Free it only after its last use."},
    {Reason::doubleFree, "double-free",
     "A buffer is freed twice. A copied line may still name the wrong pointer."},
    {Reason::wrongFree, "wrong-free",
     "Give free what malloc returned, cudaFree what cudaMalloc returned, and cudaFreeHost what "
     "cudaMallocHost returned."},
    {Reason::badStream, "bad-stream",
     "A stream needs cudaStreamCreate before its first use, and cudaStreamDestroy after its last."},
    {Reason::neverFreed, "never-freed", "Each cudaMalloc needs its cudaFree."},
    {Reason::clockBeforeSynchronize, "clock-before-synchronize",
     "A launch returns at once, so this times only the launch. Call cudaDeviceSynchronize() first, "
     "or use events."},
    {Reason::eventNotAwaited, "event-not-awaited",
     "Call cudaEventSynchronize on the second event first."},
    {Reason::badEvent, "bad-event", "An event needs cudaEventCreate and then cudaEventRecord."},
    {Reason::outputNeverShown, "output-never-shown",
     "A GPU may show none of it: call cudaDeviceSynchronize() after the launch."},
    {Reason::endlessThread, "endless-thread", advice::kEndlessLoop},
    {Reason::endlessHostLoop, "endless-host-loop", advice::kEndlessLoop},
    {Reason::timeLimit, "time-limit",
     "Either a loop never ends, or the job is too large for the simulator: use smaller sizes, or "
     "raise --time-limit."},
    {Reason::workLimit, "work-limit",
     "A loop never ends, or does far more work than the job needs: look at its condition, and at "
     "which variable it advances."},
    {Reason::interrupted, "interrupted", "If it seemed stuck, this loop may never end."},
    {Reason::invalidAddress, "invalid-address",
     "A pointer is null or was never set, as after a failed fopen or malloc, or an index is "
     "outside its array, which may be a local one."},
    {Reason::stackOverflow, "stack-overflow",
     "A recursion never ends, or a local array is too large: allocate it instead."},
    {Reason::divisionByZero, "division-by-zero", "A size or a count is 0."},
    {Reason::abort, "abort",
     "An assertion failed, an exception was not caught, or the heap is damaged."},
    {Reason::assertion, "assertion", advice::kStoppedItself},
    {Reason::trap, "trap", advice::kStoppedItself},
    {Reason::illegalInstruction, "illegal-instruction",
     "A function that should return a value ends without one."},
    {Reason::misaligned, "misaligned",
     "A load or store is at an address that is not a multiple of its size, which a GPU refuses: a "
     "float4 starts at every fourth float only."},
    {Reason::outOfMemory, "out-of-memory", "A size is wrong, or a loop allocates and never frees."},
    {Reason::largeStack, "large-stack",
     "The program will crash elsewhere: allocate large matrices with malloc."},
};

template <typename Enum, std::size_t count>
constexpr bool listsInOrder(const Term<Enum> (&terms)[count], Enum last) {
    for (std::size_t i = 0; i < count; ++i) {
        if (terms[i].value != static_cast<Enum>(i)) return false;
    }
    return terms[count - 1].value == last;
}
static_assert(listsInOrder(kKinds, Kind::crash) && listsInOrder(kReasons, Reason::largeStack));

constexpr std::string_view idOf(Kind kind) { return kKinds[static_cast<int>(kind)].id; }
constexpr std::string_view idOf(Reason reason) { return kReasons[static_cast<int>(reason)].id; }
constexpr std::string_view idOf(Severity level) { return kSeverities[static_cast<int>(level)].id; }
constexpr std::string_view idOf(Action action) { return kActions[static_cast<int>(action)].id; }
constexpr std::string_view adviceFor(Reason reason) {
    return kReasons[static_cast<int>(reason)].advice;
}

// fromId(kKinds, "race") is Kind::race.
template <typename Enum, std::size_t count>
constexpr std::optional<Enum> fromId(const Term<Enum> (&terms)[count], std::string_view id) {
    for (const Term<Enum>& term : terms) {
        if (term.id == id) return term.value;
    }
    return std::nullopt;
}

}  // namespace sim
