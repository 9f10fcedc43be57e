// On a GPU a generator has thousands of threads, each with a subsequence of its own. They take
// turns to give the next few numbers of the output.
#include <curand.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <sim/random.hpp>
#include <tuple>
#include <vector>

#include "libraries/handles.hpp"
#include "libraries/library_call.hpp"

struct curandGenerator_st {
    bool isPhilox = false;
    bool onHost = false;
    cudaStream_t stream = nullptr;
    unsigned long long seed = 0;
    unsigned long long offset = 0;

    // The threads that have had a turn. None has after a change of the seed or the offset.
    std::tuple<std::vector<curandStateXORWOW>, std::vector<curandStatePhilox4_32_10>> states;
    unsigned long long position = 0;
};

namespace sim::curand {
namespace {

using cuda_sim::Random;
using Generator = curandGenerator_st;
using Generators = Handles<Generator>;

enum class Distribution { bits, uniform, normal, logNormal };

struct Request {
    Distribution distribution;
    double mean = 0;
    double deviation = 1;

    bool comesInPairs() const { return distribution >= Distribution::normal; }
};

// One number, or a pair of normal ones.
template <typename Value, typename State>
void draw(State& state, const Request& request, Value* values) {
    constexpr bool isDouble = std::is_same_v<Value, double>;
    if constexpr (std::is_integral_v<Value>) {
        *values = Random<State>::bits(state);
    } else if (!request.comesInPairs()) {
        *values = isDouble ? Random<State>::uniform53(state) : Random<State>::uniform(state);
    } else {
        const auto scale = [&](auto pair) {
            values[0] = static_cast<Value>(request.mean + request.deviation * pair.x);
            values[1] = static_cast<Value>(request.mean + request.deviation * pair.y);
        };
        isDouble ? scale(Random<State>::normalDoublePair(state))
                 : scale(Random<State>::normalPair(state));
        if (request.distribution != Distribution::logNormal) return;
        for (int i = 0; i < 2; ++i) values[i] = std::exp(values[i]);
    }
}

// A turn of xorwow is one draw, and one step of the position. A turn of Philox is four numbers and
// four steps, and a call may end in the middle of it.
template <typename State, typename Value>
void fill(Generator& generator, const Request& request, Value* output, std::size_t count) {
    constexpr bool isPhilox = std::is_same_v<State, curandStatePhilox4_32_10>;
    constexpr std::size_t kThreads = isPhilox ? 65536 : 4096;
    constexpr std::size_t kSteps = isPhilox ? 4 : 1;
    const std::size_t perDraw = request.comesInPairs() ? 2 : 1;
    const std::size_t perTurn = isPhilox ? 4 : perDraw;
    auto& states = std::get<std::vector<State>>(generator.states);

    for (std::size_t done = 0; done < count;) {
        const std::size_t turn = (generator.offset + generator.position) / kSteps;
        const std::size_t slot = (turn - generator.offset / kSteps) % kThreads;
        if (slot == states.size()) {
            State& fresh = states.emplace_back(Random<State>::start(generator.seed));
            Random<State>::skipSubsequences(fresh, turn % kThreads);
            Random<State>::skip(fresh, turn / kThreads * kSteps);
        }
        State state = states[slot];
        std::array<Value, 4> values{};
        for (std::size_t i = 0; i < perTurn; i += perDraw) draw(state, request, &values[i]);

        const std::size_t first = (generator.offset + generator.position) % kSteps;
        const std::size_t taken = std::min(perTurn - first, count - done);
        std::copy_n(&values[first], taken, output + done);
        done += taken;
        generator.position += isPhilox ? taken : 1;
        if (first + taken == perTurn) states[slot] = state;
    }
}

template <typename Value>
curandStatus_t generate(const char* name, Generator* generator, Value* output, std::size_t count,
                        const Request& request) {
    if (!Generators::exists(generator)) return CURAND_STATUS_NOT_INITIALIZED;
    if (request.comesInPairs() && count % 2 != 0 && !generator->isPhilox)
        return CURAND_STATUS_LENGTH_NOT_MULTIPLE;
    const LibraryCall call(name, generator->stream);
    const std::size_t bytes = count * sizeof(Value);
    const bool isSafe = generator->onHost ? call.usesOnHost(output, bytes, "output")
                                          : call.uses(output, bytes, Use::write, "output");
    if (!isSafe) return CURAND_STATUS_LAUNCH_FAILURE;

    if (generator->isPhilox) {
        fill<curandStatePhilox4_32_10>(*generator, request, output, count);
    } else {
        fill<curandStateXORWOW>(*generator, request, output, count);
    }
    if (generator->onHost) call.waitForResult();
    return CURAND_STATUS_SUCCESS;
}

curandStatus_t create(Generator** generator, curandRngType_t type, bool onHost) {
    const bool isPhilox = type == CURAND_RNG_PSEUDO_PHILOX4_32_10;
    if (!isPhilox && type != CURAND_RNG_PSEUDO_DEFAULT && type != CURAND_RNG_PSEUDO_XORWOW) {
        return CURAND_STATUS_TYPE_ERROR;
    }
    *generator = Generators::create();
    (*generator)->isPhilox = isPhilox;
    (*generator)->onHost = onHost;
    return CURAND_STATUS_SUCCESS;
}

curandStatus_t restart(Generator* generator, unsigned long long Generator::*setting,
                       unsigned long long value) {
    if (!Generators::exists(generator)) return CURAND_STATUS_NOT_INITIALIZED;
    const ApiCall call;
    generator->*setting = value;
    generator->states = {};
    generator->position = 0;
    return CURAND_STATUS_SUCCESS;
}

}  // namespace
}  // namespace sim::curand

using sim::curand::Distribution;
using sim::curand::generate;
using sim::curand::Generators;

curandStatus_t curandCreateGenerator(curandGenerator_t* generator, curandRngType_t type) {
    return sim::curand::create(generator, type, false);
}

curandStatus_t curandCreateGeneratorHost(curandGenerator_t* generator, curandRngType_t type) {
    return sim::curand::create(generator, type, true);
}

curandStatus_t curandDestroyGenerator(curandGenerator_t generator) {
    return Generators::destroy(generator) ? CURAND_STATUS_SUCCESS : CURAND_STATUS_NOT_INITIALIZED;
}

curandStatus_t curandSetStream(curandGenerator_t generator, cudaStream_t stream) {
    if (!Generators::exists(generator)) return CURAND_STATUS_NOT_INITIALIZED;
    generator->stream = stream;
    return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandSetPseudoRandomGeneratorSeed(curandGenerator_t generator,
                                                  unsigned long long seed) {
    return sim::curand::restart(generator, &curandGenerator_st::seed, seed);
}

curandStatus_t curandSetGeneratorOffset(curandGenerator_t generator, unsigned long long offset) {
    return sim::curand::restart(generator, &curandGenerator_st::offset, offset);
}

// It only does early what the first call would do.
curandStatus_t curandGenerateSeeds(curandGenerator_t generator) {
    return Generators::exists(generator) ? CURAND_STATUS_SUCCESS : CURAND_STATUS_NOT_INITIALIZED;
}

curandStatus_t curandGenerate(curandGenerator_t generator, unsigned* output, size_t count) {
    return generate(__func__, generator, output, count, {Distribution::bits});
}

curandStatus_t curandGenerateUniform(curandGenerator_t generator, float* output, size_t count) {
    return generate(__func__, generator, output, count, {Distribution::uniform});
}

curandStatus_t curandGenerateUniformDouble(curandGenerator_t generator, double* output,
                                           size_t count) {
    return generate(__func__, generator, output, count, {Distribution::uniform});
}

curandStatus_t curandGenerateNormal(curandGenerator_t generator, float* output, size_t count,
                                    float mean, float deviation) {
    return generate(__func__, generator, output, count, {Distribution::normal, mean, deviation});
}

curandStatus_t curandGenerateNormalDouble(curandGenerator_t generator, double* output, size_t count,
                                          double mean, double deviation) {
    return generate(__func__, generator, output, count, {Distribution::normal, mean, deviation});
}

curandStatus_t curandGenerateLogNormal(curandGenerator_t generator, float* output, size_t count,
                                       float mean, float deviation) {
    return generate(__func__, generator, output, count, {Distribution::logNormal, mean, deviation});
}

curandStatus_t curandGenerateLogNormalDouble(curandGenerator_t generator, double* output,
                                             size_t count, double mean, double deviation) {
    return generate(__func__, generator, output, count, {Distribution::logNormal, mean, deviation});
}
