#include "runtime/shared_memory.hpp"

#include <algorithm>

#include "runtime/allocation.hpp"
#include "runtime/context.hpp"
#include "runtime/grid.hpp"

namespace sim {
namespace {

// The variables that no kernel declares as it runs. They are core 0's.
struct FileScope : std::vector<Buffer*> {};
bool isUsedAtFileScope = false;

void markUnwritten(const Buffer& buffer) {
    if (checking) fillWords(buffer.data, buffer.bytes, kUnwrittenOnDevice);
}

}  // namespace

void SharedMemory::startLaunch(const Launch& launch) {
    if (dynamic().bytes != launch.dynamicSharedBytes) dynamic().history = History();
    dynamic().bytes = launch.dynamicSharedBytes;
}

void SharedMemory::startLike(const SharedMemory& first, const Launch& launch) {
    startLaunch(launch);
    for (const auto& [key, buffer] : first.ofBlock_) {
        bufferFor(key, buffer->bytes, buffer->name.c_str(), buffer->element);
    }
}

void SharedMemory::startBlock() {
    ofBlock_.clear();
    bytesOfBlock_ = 0;
    markUnwritten(dynamic());
    for (const Buffer* buffer : the<FileScope>()) markUnwritten(*buffer);
}

void* SharedMemory::declare(const volatile void* key, std::size_t bytes, const char* name,
                            Element element) {
    for (const Variable& variable : ofBlock_) {
        if (variable.key == key) return variable.buffer->data;
    }
    Buffer& buffer = bufferFor(key, bytes, name, element);
    ofBlock_.push_back({key, &buffer});
    markUnwritten(buffer);

    // Only now is it known how much the kernel declares, and so whether a GPU would start it.
    Launch& launch = core->grid->launch;
    bytesOfBlock_ += bytes;
    if (bytesOfBlock_ > launch.attributes.staticSharedBytes) {
        if (core->isAhead) requireOrder();
        launch.attributes.staticSharedBytes =
            std::max(launch.attributes.staticSharedBytes, bytesOfBlock_);
        if (launch.dynamicSharedBytes > launch.attributes.dynamicSharedLimit())
            core->grid->abandon();
    }
    return buffer.data;
}

Buffer& SharedMemory::bufferFor(const volatile void* key, std::size_t bytes, const char* name,
                                Element element) {
    if (const auto found = known_.find(key); found != known_.end()) return *found->second;
    if (core != nullptr && core->isAhead) requireOrder();
    return *(known_[key] = &createVariable(bytes, Space::shared, name, element));
}

Buffer& SharedMemory::dynamic() {
    if (dynamic_ == nullptr)
        dynamic_ = &createVariable(kCard.sharedMemPerBlockOptin, Space::shared, "", {});
    return *dynamic_;
}

bool SharedMemory::holds(const volatile void* address) const {
    return dynamic_->holds(address, 1) || std::ranges::any_of(ofBlock_, [&](const Variable& known) {
               return known.buffer->holds(address, 1);
           });
}

std::vector<Buffer*> SharedMemory::buffersOfBlock() {
    std::vector<Buffer*> buffers = the<FileScope>();
    buffers.push_back(&dynamic());
    for (const Variable& variable : ofBlock_) buffers.push_back(variable.buffer);
    return buffers;
}

SharedMemory::Image SharedMemory::image() {
    Image image{ofBlock_, {}};
    for (const Buffer* buffer : buffersOfBlock()) {
        image.contents.insert(image.contents.end(), buffer->data, buffer->data + buffer->bytes);
    }
    return image;
}

void SharedMemory::restore(const Image& image) {
    ofBlock_ = image.variables;
    bytesOfBlock_ = 0;
    for (const Variable& variable : ofBlock_) bytesOfBlock_ += variable.buffer->bytes;
    auto saved = image.contents.begin();
    for (const Buffer* buffer : buffersOfBlock()) {
        std::copy_n(saved, buffer->bytes, buffer->data);
        saved += static_cast<std::ptrdiff_t>(buffer->bytes);
    }
}

bool SharedMemory::hasFileScope() { return isUsedAtFileScope; }

}  // namespace sim

void* cuda_sim::placeShared(const volatile void* original, size_t bytes, const char* name,
                            Element element) {
    const sim::SimulatorScope scope;
    if (sim::core != nullptr) return sim::core->shared.declare(original, bytes, name, element);
    sim::isUsedAtFileScope = true;
    sim::Buffer& buffer = sim::createVariable(bytes, sim::Space::shared, name, element);
    sim::the<sim::FileScope>().push_back(&buffer);
    return buffer.data;
}

void* cuda_sim::placeDynamicShared(const char* name, Element element) {
    const sim::SimulatorScope scope;
    if (sim::core == nullptr) sim::isUsedAtFileScope = true;
    sim::Buffer& buffer = (sim::core != nullptr ? *sim::core : sim::coreNumber(0)).shared.dynamic();
    if (sim::checking && buffer.name != name) buffer.name = name;
    buffer.element = element;
    return buffer.data;
}
