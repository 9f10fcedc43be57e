#include "checks/memory_faults.hpp"

#include <fmt/format.h>
#include <sys/mman.h>
#include <unistd.h>

#include <bit>
#include <cmath>
#include <limits>

#include "runtime/arena.hpp"
#include "runtime/launch.hpp"
#include "runtime/wording.hpp"

namespace sim {
namespace {

constexpr std::uintptr_t kIndexReach = std::uintptr_t{1} << 32;
constexpr std::int64_t kWrappedIndex = std::int64_t{1} << 31;

bool isNear(const void* address, std::uintptr_t pointer) {
    return reinterpret_cast<std::uintptr_t>(address) - pointer + kIndexReach < 2 * kIndexReach;
}

bool isMapped(const void* address) {
    const auto* byte = static_cast<const std::byte*>(address);
    const std::byte* page = byte - reinterpret_cast<std::uintptr_t>(address) % getpagesize();
    return msync(const_cast<std::byte*>(page), 1, MS_ASYNC) == 0;
}

// Clears the mark of kNeverSet, so that the kernels which pass the value on are not blamed too.
template <typename Real>
bool takeMark(std::byte* address) {
    Real value = 0;
    std::memcpy(&value, address, sizeof value);
    const auto bits = std::bit_cast<std::uint32_t>(std::abs(static_cast<float>(value)));
    if (bits != std::bit_cast<std::uint32_t>(cuda_sim::kNeverSet)) return false;
    value = std::numeric_limits<Real>::quiet_NaN();
    std::memcpy(address, &value, sizeof value);
    return true;
}

void explainOutOfBounds(Finding& finding, const Buffer& buffer) {
    if (*finding.index == static_cast<std::int32_t>(kUnsetPointer)) {
        finding.explain(Reason::unsetVariable, advice::kUnsetIndex);
    } else if (*finding.index < 0 &&
               *finding.index + 2 * kWrappedIndex<*finding.size&& * finding.size> kWrappedIndex) {
        finding.explain(Reason::wildIndex, advice::kIntOverflow);
    } else if (*finding.index < 0) {
        finding.explain(Reason::beforeStart);
    } else if (*finding.index >= kWrappedIndex) {
        finding.explain(Reason::beforeStart, advice::kWrappedIndex);
    } else {
        finding.explain(Reason::pastEnd,
                        buffer.space == Space::shared ? advice::kSmallSharedArray : "");
    }
}

void explainUnwritten(Finding& finding, const Buffer* buffer, std::uint32_t word) {
    const bool fromDevice = word == kUnwrittenOnDevice;
    if (buffer != nullptr && buffer->pitch != 0 &&
        *finding.index * elementBytes(*buffer) % buffer->pitch >= buffer->rowBytes) {
        finding.explain(Reason::badPitch, fmt::format(advice::kPadding, grouped(buffer->pitch)));
    } else if (buffer != nullptr && !buffer->shortCopies.empty() && finding.index != 0) {
        Finding& copy = *buffer->shortCopies.back();
        copy.severity = Severity::error;
        finding.explain(Reason::sizeInElements,
                        fmt::format(advice::kShortCopyOnLine, copy.where.line));
    } else if (buffer != nullptr && buffer->failedLaunchLine != 0) {
        finding.explain(Reason::neverWritten,
                        fmt::format(advice::kFailedLaunchOnLine, buffer->failedLaunchLine));
    } else if (buffer != nullptr && buffer->space == Space::shared) {
        finding.explain(Reason::neverWritten, advice::kUnfilledShared);
    } else if (buffer != nullptr && buffer->space != Space::host) {
        finding.explain(Reason::neverWritten, fromDevice ? "" : advice::kCopyOfUnfilled);
    } else if (fromDevice) {
        finding.explain(Reason::unwrittenResult);
        finding.remark = the<Launches>().indexRemark;
    } else {
        finding.explain(Reason::neverWritten, advice::kUnfilledHeap);
    }
}

}  // namespace

bool isNull(const void* address) { return isNear(address, 0); }

bool isUnset(const void* address) {
    constexpr std::uintptr_t kBothHalves = 0x100000001;
    return isNear(address, kUnsetPointer) || isNear(address, kUnwrittenOnDevice * kBothHalves) ||
           isNear(address, kUnwrittenOnHost * kBothHalves);
}

bool takeUnsetValue(Buffer& buffer, const Access& store) {
    std::byte* address = buffer.data + buffer.offsetOf(store.address);
    if (store.bytes != buffer.element.bytes) return false;
    if (holdsFloats(buffer)) return wordAt(address) == kUnsetFloat || takeMark<float>(address);
    return buffer.element.name == std::string_view("double") && takeMark<double>(address);
}

void setAccess(Finding& finding, Buffer& buffer, const Access& access) {
    if (buffer.element.bytes == 0 && access.bytes <= 16) buffer.element = {"element", access.bytes};
    finding.setBuffer(buffer);
    finding.access = access.action();
    finding.index =
        buffer.offsetOf(access.address) / static_cast<std::int64_t>(elementBytes(buffer));
}

std::string elementOf(const Finding& finding, const Buffer& buffer) {
    return fmt::format("element {} of {}", grouped(*finding.index), describe(buffer));
}

Finding& reportOutOfBounds(Buffer& buffer, const Access& access) {
    return reportAt(access.site, Kind::outOfBounds, Severity::error, [&](Finding& finding) {
        setAccess(finding, buffer, access);
        const bool before = access.address < buffer.data;
        if (!before) finding.index = std::max(finding.index, finding.size);  // a wide access
        finding.message = fmt::format("{} {} of {}: element {}", access.verb(),
                                      before ? "before the start" : "past the end",
                                      describe(buffer), grouped(*finding.index));
        explainOutOfBounds(finding, buffer);
    });
}

Finding& reportFreed(Buffer& buffer, const Access& access) {
    return reportAt(access.site, Kind::useAfterFree, Severity::error, [&](Finding& finding) {
        setAccess(finding, buffer, access);
        finding.reason = Reason::freed;
        finding.message = fmt::format("{} of {}, which was {}", access.verb(),
                                      elementOf(finding, buffer), whenFreed(buffer));
    });
}

Finding& reportMisaligned(Buffer& buffer, const Access& access) {
    return reportAt(access.site, Kind::crash, Severity::error, [&](Finding& finding) {
        setAccess(finding, buffer, access);
        finding.reason = Reason::misaligned;
        finding.message = fmt::format("misaligned {} of {} bytes at {}", access.verb(),
                                      access.bytes, elementOf(finding, buffer));
    });
}

Finding& reportWriteToConstant(Buffer& buffer, const Access& access) {
    return reportAt(access.site, Kind::crash, Severity::error, [&](Finding& finding) {
        setAccess(finding, buffer, access);
        finding.explain(Reason::invalidAddress, advice::kConstantIsReadOnly);
        finding.message =
            fmt::format("write of {}, which is __constant__", elementOf(finding, buffer));
    });
}

Finding& reportDevicePointer(Buffer& buffer, const Access& access) {
    return reportAt(access.site, Kind::devicePointerOnHost, Severity::error, [&](Finding& finding) {
        setAccess(finding, buffer, access);
        finding.reason = buffer.isVariable ? Reason::deviceVariable : Reason::deviceMemory;
        finding.message = fmt::format("the host {}s {}, which is device memory", access.verb(),
                                      elementOf(finding, buffer));
    });
}

Finding& reportHostPointer(const Access& access, const char* parameter, const void* pointer) {
    return reportAt(access.site, Kind::hostPointerInKernel, Severity::error, [&](Finding& finding) {
        std::string target = "host memory";
        finding.explain(Reason::hostMemory, parameter != nullptr ? "" : advice::kHiddenHostPointer);
        if (Buffer* buffer = arena.find(access.address)) {
            setAccess(finding, *buffer, access);
            target += ", " + elementOf(finding, *buffer);
        } else if (isUnset(access.address)) {
            target = "a pointer that was never set";
            finding.explain(Reason::unsetPointer);
        } else if (pointer == nullptr && isNull(access.address)) {
            target = "a null pointer";
            finding.explain(Reason::nullPointer);
        } else if (pointer != nullptr && !isMapped(pointer)) {
            target = "a pointer that leads to no memory";
            finding.explain(Reason::wildPointer);
        }
        finding.access = access.action();
        finding.message =
            fmt::format("the kernel {}s {}{}", access.verb(),
                        finding.reason == Reason::hostMemory ? "" : "through ", target);
        if (parameter != nullptr && *parameter != 0 && finding.buffer.empty()) {
            finding.buffer = parameter;
            finding.message += fmt::format(": `{}`", parameter);
        }
    });
}

// Only a warning, since a static variable of the kernel's own looks the same.
Finding& reportHostVariable(const Access& access) {
    return reportAt(
        access.site, Kind::hostPointerInKernel, Severity::warning, [&](Finding& finding) {
            finding.reason = Reason::hostVariable;
            finding.access = access.action();
            finding.message =
                fmt::format("the kernel {}s a global or static variable", access.verb());
        });
}

Finding& reportUnsetValue(Buffer& buffer, const Access& store) {
    return reportAt(store.site, Kind::uninitializedRead, Severity::error, [&](Finding& finding) {
        setAccess(finding, buffer, store);
        finding.reason = Reason::unsetVariable;
        finding.message = fmt::format("the value for {} comes from a variable that was never set",
                                      elementOf(finding, buffer));
    });
}

Finding& reportUnwritten(Buffer* buffer, const Access& access, Severity severity) {
    return reportAt(access.site, Kind::uninitializedRead, severity, [&](Finding& finding) {
        finding.access = access.action();
        if (buffer != nullptr) setAccess(finding, *buffer, access);
        finding.message = fmt::format("read of {}, which nothing has written",
                                      buffer != nullptr ? elementOf(finding, *buffer) : "a value");
        const std::size_t inWord = reinterpret_cast<std::uintptr_t>(access.address) % 4;
        explainUnwritten(finding, buffer, wordAt(access.address - inWord));
    });
}

void withdrawUnwrittenRead(const void* site) {
    const SimulatorScope scope;
    Finding*& finding = findingAt(site, Kind::uninitializedRead, Severity::error);
    if (finding != nullptr && finding->reason != Reason::accumulateIntoUnwritten)
        withdraw(*finding);
}

void AccumulationWatch::explain(const Access& write) {
    const SimulatorScope scope;
    forget();
    if (finding_->reason != Reason::neverWritten || finding_->where != lineOf(write.site)) return;
    finding_->explain(Reason::accumulateIntoUnwritten);
}

}  // namespace sim
