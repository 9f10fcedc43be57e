#include "estimates/request.hpp"

#include <algorithm>

namespace sim {
namespace {

constexpr Address kBankCount = 32;
constexpr Address kLookups = 4;

unsigned passesOf(std::span<const Address> addresses, Address width) {
    const Address banks = kBankCount * kWordSize / width;
    std::array<PerLane<Address>, kBankCount> served;
    unsigned most = 0;
    for (const Address address : addresses) {
        PerLane<Address>& bank = served[address / width & (banks - 1)];
        if (std::find(bank.begin(), bank.end(), address / width) == bank.end())
            bank.add(address / width);
        most = std::max(most, bank.size);
    }
    return most;
}

// One pass delivers 128 bytes, so wide accesses are served a part of the warp at a time.
unsigned passesInGroups(const Request& request, std::size_t lanesInGroup) {
    std::span<const Address> left(request.addresses.begin(), request.addresses.end());
    unsigned passes = 0;
    while (!left.empty()) {
        const std::size_t taken = std::min(lanesInGroup, left.size());
        passes += passesOf(left.first(taken), std::max(request.bytes, kWordSize));
        left = left.subspan(taken);
    }
    return passes;
}

}  // namespace

Request Request::widened(Address width) const {
    Request wide{addresses, width};
    for (Address& address : wide.addresses) address &= ~(width - 1);
    return wide;
}

PerLane<TouchedLine> Request::lines() const {
    PerLane<TouchedLine> touched;
    Address highest = 0;
    for (const Address address : addresses) {
        const Address line = address / kLineSize;
        TouchedLine* known = line > highest ? touched.begin() : touched.end();
        while (known != touched.begin() && known[-1].line != line) --known;
        if (known == touched.begin()) {
            touched.add({line, 0});
            known = touched.end();
        }
        known[-1].sectors |= 1U << (address / kSectorSize % 4);
        highest = std::max(highest, line);
    }
    return touched;
}

unsigned Request::differentAddresses() const {
    PerLane<Address> sorted = addresses;
    if (!std::is_sorted(sorted.begin(), sorted.end())) std::sort(sorted.begin(), sorted.end());
    return std::unique(sorted.begin(), sorted.end()) - sorted.begin();
}

unsigned Request::bankPasses() const {
    return passesInGroups(*this, kLineSize / std::max(bytes, kWordSize));
}

unsigned Request::sharedPasses() const {
    const auto pairsUp = [&](unsigned apart) {
        for (unsigned lane = 0; lane < addresses.size; ++lane) {
            if (addresses.values[lane] != addresses.values[lane & ~apart]) return false;
        }
        return true;
    };
    const bool isHalved = bytes > kWordSize && (pairsUp(1) || pairsUp(2));
    return isHalved ? passesInGroups(*this, 2 * kLineSize / bytes) : bankPasses();
}

unsigned Request::atomicBankPasses() const {
    std::array<unsigned, kBankCount> lanes{};
    for (const Address address : addresses) ++lanes[address / kWordSize % kBankCount];
    return std::ranges::max(lanes);
}

// Four neighbouring lines never meet. Which others do is the hardware's secret, so this scatters
// them.
unsigned lookupPasses(const PerLane<TouchedLine>& lines) {
    std::array<unsigned, kLookups> load{};
    const Address first = lines.values[0].line;
    for (const auto& [line, sectors] : lines) {
        const Address scattered = (line - first) / kLookups * 0x9E3779B97F4A7C15U;
        ++load[(line - first + ((scattered ^ scattered >> 31U) * 0xBF58476D1CE4E5B9U >> 62U)) %
               kLookups];
    }
    return std::ranges::max(load);
}

}  // namespace sim
