// The objects that a library has handed out. A handle that was never created is not among them.
#pragma once

#include <map>
#include <memory>

#include "runtime/context.hpp"

namespace sim {

template <typename Object>
class Handles {
public:
    static Object* create() {
        const ApiCall call;
        auto object = std::make_unique<Object>();
        Object* handle = object.get();
        the<Handles>().objects_[handle] = std::move(object);
        return handle;
    }

    static bool exists(Object* handle) {
        const ApiCall call;
        return the<Handles>().objects_.contains(handle);
    }

    static bool destroy(Object* handle) {
        const ApiCall call;
        return the<Handles>().objects_.erase(handle) == 1;
    }

private:
    std::map<Object*, std::unique_ptr<Object>> objects_;
};

}  // namespace sim
