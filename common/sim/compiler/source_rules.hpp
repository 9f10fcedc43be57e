// CUDA's rules for declarations and launches, which the host's compiler does not know.
// Only what nvcc certainly refuses is an error here.
#pragma once

#include "messages.hpp"
#include "outline.hpp"

namespace simcc {

Messages checkSource(const Tokens& tokens, const Outline& outline);

// Has the compiler add up the __constant__ and __shared__ variables, in static assertions.
void assertMemoryLimits(Tokens& tokens, const Outline& outline);
constexpr std::string_view kOurAssertion = "[CUDA] ";  // what their texts start with

// An error, if the compiler's warning is about an array of variable length in device code.
std::optional<Message> checkArrayLength(const Message& warning, const Tokens& tokens,
                                        const Outline& outline);

}  // namespace simcc
