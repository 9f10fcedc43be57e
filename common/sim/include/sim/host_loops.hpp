// What the host's long loops call under `simcc --watch-host-loops`. A harness defines the two.
// Each is given its loop's condition, and returns whether the loop is to go on.
#pragma once

extern "C" bool cudaSimOuterLoopGoesOn(bool condition, const char* file, int line);
extern "C" bool cudaSimInnerLoopGoesOn(bool condition);
