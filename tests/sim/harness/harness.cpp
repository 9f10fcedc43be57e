// The plain half of the test of <sim/inspect.hpp>. It prints "done" if all of its assertions hold.
#include <cassert>
#include <cstdio>
#include <sim/inspect.hpp>

#include "student.hpp"

using sim::Written;

bool standIn(float* data, int n) {
    return sim::requireDeviceBuffer(data, n * sizeof(float), sim::Use::update, "data");
}

float* allocate(const char* name) {
    float* buffer = nullptr;
    cudaMalloc(&buffer, 4 * sizeof(float));
    sim::nameBuffer(buffer, name);
    return buffer;
}

void testLaunches(float* input, float* output) {
    cudaMemset(input, 0, 4 * sizeof(float));
    cudaMemset(output + 2, 0, sizeof(float));
    launchTwice(input, output, 2, 32);
    const std::vector expected{Written::byKernel, Written::byKernel, Written::byHost,
                               Written::never};
    assert(sim::writtenElements(output) == expected);

    sim::skipKernelBodies(true);
    launchTwice(nullptr, nullptr, 4096, 1024);
    launchTwice(nullptr, nullptr, 4096, 4096);
    sim::skipKernelBodies(false);

    const auto log = sim::takeLaunches();
    assert(log.size() == 3 && sim::takeLaunches().empty());
    assert(log[0].kernel == "twice" && log[0].block.x == 32 && log[0].sharedBytes == 32);
    assert(log[0].globalLoads == 2 && log[0].globalStores == 2 && log[0].sharedLoads == 2);
    assert(!log[1].refused && log[2].refusal == "too-many-threads");
    assert(!log[1].refusedFor && log[2].refusedFor == sim::Reason::tooManyThreads);
}

void testFrozenClock() {
    sim::freezeClock(5, 100);
    assert(timeWithHostClock(true) == 105);
    assert(timeWithHostClock(true) == 5);
    assert(timeWithHostClock(false) == 0);
}

int main() {
    float* input = allocate("input");
    testLaunches(input, allocate("output"));
    testFrozenClock();
    assert(callStandIn(input, 4) && sim::errorCount() == 0);
    assert(sim::writtenElements(input)[3] == Written::byKernel);

    assert(!callStandIn(input, 5));
    clearOnHost(sim::allocateHost<float>("matrix", 6), 7);
    assert(sim::errorCount() == 2);
    puts("done");
}
