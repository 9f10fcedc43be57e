#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <numbers>
#include <sim/random.hpp>
#include <type_traits>
#include <vector>

#include "runtime/context.hpp"

namespace cuda_sim {
namespace {

using Xorwow = curandStateXORWOW;
using Philox = curandStatePhilox4_32_10;
static_assert(sizeof(Xorwow) == 48 && sizeof(Philox) == 64);

// ---- xorwow: a shift register of 160 bits, plus a counter

constexpr unsigned kCounterStep = 362437;
constexpr int kSubsequenceBits = 67;

using Register = std::array<unsigned, 5>;

Register stepped(const Register& v) {
    const unsigned t = v[0] ^ (v[0] >> 2U);
    return {v[1], v[2], v[3], v[4], v[4] ^ (v[4] << 4U) ^ t ^ (t << 1U)};
}

// A step only shifts and xors, so any number of steps is known by what it makes of each single bit.
using Jump = std::array<Register, 160>;

Register jumped(const Register& from, const Jump& jump) {
    Register to{};
    for (unsigned word = 0; word < from.size(); ++word) {
        for (unsigned bits = from[word]; bits != 0; bits &= bits - 1) {
            const Register& image = jump[32 * word + std::countr_zero(bits)];
            for (unsigned i = 0; i < to.size(); ++i) to[i] ^= image[i];
        }
    }
    return to;
}

// Number i makes 2^i steps.
struct Jumps : std::vector<Jump> {
    Jumps() : vector(kSubsequenceBits + 64) {
        for (unsigned bit = 0; bit < front().size(); ++bit) {
            Register single{};
            single[bit / 32] = 1U << bit % 32;
            front()[bit] = stepped(single);
        }
        for (std::size_t power = 1; power < size(); ++power) {
            const Jump& shorter = at(power - 1);
            for (unsigned bit = 0; bit < shorter.size(); ++bit) {
                at(power)[bit] = jumped(shorter[bit], shorter);
            }
        }
    }
};

void setRegister(Xorwow& state, const Register& v) { std::copy(v.begin(), v.end(), state.v); }

// Moves the register on by count * 2^power steps.
void jumpRegister(Xorwow& state, unsigned long long count, int power) {
    const sim::SimulatorScope scope;
    for (; count != 0; count &= count - 1) {
        const Jump& jump = sim::the<Jumps>()[power + std::countr_zero(count)];
        setRegister(state, jumped(std::bit_cast<Register>(state.v), jump));
    }
}

// Marsaglia's starting values, mixed with the seed by cuRAND's constants.
void seedState(Xorwow& state, unsigned low, unsigned high) {
    low = (low ^ 0xAAD26B49U) * 1099087573U;
    high = (high ^ 0xF7DCEFDDU) * 2591861531U;
    state.d = 6615241 + low + high;
    setRegister(state, {123456789 + low, 362436069 ^ low, 521288629 + high, 88675123 ^ high,
                        5783321 + low});
}

void advance(Xorwow& state, unsigned long long subsequences, unsigned long long numbers) {
    jumpRegister(state, subsequences, kSubsequenceBits);
    jumpRegister(state, numbers, 0);
    state.d += kCounterStep * static_cast<unsigned>(numbers);
}

unsigned nextBits(Xorwow& state) {
    setRegister(state, stepped(std::bit_cast<Register>(state.v)));
    state.d += kCounterStep;
    return state.v[4] + state.d;
}

// ---- Philox

void encryptCounter(Philox& state) {
    auto words = std::bit_cast<std::array<unsigned, 4>>(state.counter);
    for (unsigned round = 0; round < 10; ++round) {
        const std::uint64_t first = std::uint64_t{0xD2511F53} * words[0];
        const std::uint64_t second = std::uint64_t{0xCD9E8D57} * words[2];
        words = {
            static_cast<unsigned>(second >> 32U) ^ words[1] ^ (state.key[0] + round * 0x9E3779B9),
            static_cast<unsigned>(second),
            static_cast<unsigned>(first >> 32U) ^ words[3] ^ (state.key[1] + round * 0xBB67AE85),
            static_cast<unsigned>(first)};
    }
    std::copy(words.begin(), words.end(), state.output);
}

void seedState(Philox& state, unsigned low, unsigned high) {
    state.key[0] = low;
    state.key[1] = high;
    encryptCounter(state);
}

void advance(Philox& state, unsigned long long subsequences, unsigned long long numbers) {
    const unsigned used = state.used + numbers % 4;
    const unsigned long long blocks = numbers / 4 + used / 4;
    state.used = used % 4;
    if (subsequences == 0 && blocks == 0) return;
    state.counter[0] += blocks;
    state.counter[1] += subsequences + (state.counter[0] < blocks ? 1 : 0);
    encryptCounter(state);
}

unsigned nextBits(Philox& state) {
    const unsigned result = state.output[state.used % 4];
    advance(state, 0, 1);
    return result;
}

// ---- Distributions

// The first of a new pair, or the second of the last one.
template <typename Real, typename MakePair>
Real takeNormal(bool& hasSpare, Real& spare, MakePair makePair) {
    hasSpare = !hasSpare;
    if (!hasSpare) return spare;
    const auto pair = makePair();
    spare = pair.y;
    return pair.x;
}

}  // namespace

template <typename State>
State Random<State>::start(unsigned long long seed) {
    State state{};
    seedState(state, static_cast<unsigned>(seed), static_cast<unsigned>(seed >> 32U));
    return state;
}

template <typename State>
void Random<State>::skip(State& state, unsigned long long numbers) {
    advance(state, 0, numbers);
}

template <typename State>
void Random<State>::skipSubsequences(State& state, unsigned long long subsequences) {
    advance(state, subsequences, 0);
}

template <typename State>
unsigned Random<State>::bits(State& state) {
    return nextBits(state);
}

// Uniform numbers exclude 0 and include 1.
template <typename State>
float Random<State>::uniform(State& state) {
    return static_cast<float>(bits(state)) * 0x1p-32F + 0x1p-33F;
}

template <typename State>
double Random<State>::uniform53(State& state) {
    const std::uint64_t low = bits(state);
    const std::uint64_t high = bits(state);
    return static_cast<double>(low ^ (high << 21U)) * 0x1p-53 + 0x1p-54;
}

template <typename State>
double Random<State>::uniformDouble(State& state) {
    return std::is_same_v<State, Philox> ? (bits(state) + 1.0) * 0x1p-32 : uniform53(state);
}

// The Box-Muller transform.
template <typename State>
float2 Random<State>::normalPair(State& state) {
    const float radius = std::sqrt(-2 * std::log(uniform(state)));
    const float angle = 2 * std::numbers::pi_v<float> * uniform(state);
    return {radius * std::sin(angle), radius * std::cos(angle)};
}

template <typename State>
double2 Random<State>::normalDoublePair(State& state) {
    const double radius = std::sqrt(-2 * std::log(uniform53(state)));
    const double angle = 2 * std::numbers::pi * uniform53(state);
    return {radius * std::sin(angle), radius * std::cos(angle)};
}

template <typename State>
float Random<State>::normal(State& state) {
    return takeNormal(state.spare.hasFloat, state.spare.asFloat, [&] { return normalPair(state); });
}

template <typename State>
double Random<State>::normalDouble(State& state) {
    return takeNormal(state.spare.hasDouble, state.spare.asDouble,
                      [&] { return normalDoublePair(state); });
}

template struct Random<curandStateXORWOW>;
template struct Random<curandStatePhilox4_32_10>;

}  // namespace cuda_sim
