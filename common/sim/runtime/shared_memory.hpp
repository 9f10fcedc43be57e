// The shared memory of the block that a core is running.
#pragma once

#include <unordered_map>
#include <vector>

#include "runtime/buffer.hpp"
#include "runtime/launch.hpp"

namespace sim {

class SharedMemory {
public:
    // A variable is known by the address of the static one that simcc leaves in its place.
    struct Variable {
        const volatile void* key;
        Buffer* buffer;
    };

    struct Image {
        std::vector<Variable> variables;
        std::vector<std::byte> contents;
    };

    void startLaunch(const Launch& launch);
    // Also creates the variables that `first` has met, which cannot be done while blocks run ahead.
    void startLike(const SharedMemory& first, const Launch& launch);
    void startBlock();

    // A thread has come to a declaration.
    void* declare(const volatile void* key, std::size_t bytes, const char* name, Element element);
    // What `extern __shared__` arrays refer to. Each launch sets its size.
    Buffer& dynamic();

    bool holds(const volatile void* address) const;

    Image image();
    void restore(const Image& image);

    // Whether the program declares any shared memory outside a function.
    static bool hasFileScope();

private:
    Buffer& bufferFor(const volatile void* key, std::size_t bytes, const char* name,
                      Element element);
    std::vector<Buffer*> buffersOfBlock();

    std::unordered_map<const volatile void*, Buffer*> known_;
    std::vector<Variable> ofBlock_;
    std::size_t bytesOfBlock_ = 0;
    Buffer* dynamic_ = nullptr;
};

}  // namespace sim
