// For an exercise that chains others: its calls to their stand-ins, beside the right ones.
//
// A call is a line of words: the function, then each argument. A number stands for itself, a block
// is "block:THREADS", and one of the exercise's own arrays is its name. Any other pointer is "@N"
// if call number N, from 1, wrote there last, "@0" if none did, and "same" for an output that is
// also this call's input. A right call has "_" where anything will do, and "@" for the last result.
// It ends in "optional" if it only moves values, which the host may do in its place.
#pragma once

#include <vector>

#include "check/trial.hpp"

namespace lab::check {

std::vector<Call> parseCalls(const std::string& text);

// Whether one of the functions that a right answer calls is never called.
bool lacksACall(const Trial& trial);

// Adds the rules that a call breaks which a stand-in survives, and a real kernel would not.
void reviewCalls(Trial& trial);

// How the calls depart from the right ones.
std::vector<Mistake> mistakesInCalls(const Trial& trial);

}  // namespace lab::check
