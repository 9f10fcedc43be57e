#include "runtime/history.hpp"

#include <algorithm>

#include "runtime/context.hpp"

namespace sim {

Visit* History::create(Table& table, std::size_t bytes) const {
    const SimulatorScope scope;
    table.reset(static_cast<Visit*>(std::calloc((bytes >> cellShift_) + 1, sizeof(Visit))));
    if (!table) refuse("this machine has too little memory to check buffers of this size");
    return table.get();
}

History History::copy(std::size_t bytes) const {
    History twin;
    twin.cellShift_ = cellShift_;
    twin.newestWrite = newestWrite;
    for (std::size_t cell = 0; cell < bytes >> cellShift_; ++cell) {
        // Cells with no visit are passed over, so that their pages take no memory.
        if (const Visit read = lastRead(cell); read.tick != 0) twin.reads(bytes)[cell] = read;
        if (const Visit write = lastWrite(cell); write.tick != 0) twin.writes(bytes)[cell] = write;
    }
    return twin;
}

void History::useByteCells(std::size_t bytes) {
    const SimulatorScope scope;
    const unsigned oldShift = std::exchange(cellShift_, 0);
    for (Table* table : {&reads_, &writes_}) {
        if (!*table) continue;
        const Table words = std::move(*table);
        Visit* cells = create(*table, bytes);
        for (std::size_t byte = 0; byte < bytes; ++byte) cells[byte] = words[byte >> oldShift];
    }
}

void History::forgetWrites(std::size_t offset, std::size_t count) {
    if (writes_) std::fill_n(&writes_[offset >> cellShift_], count >> cellShift_, Visit{});
}

}  // namespace sim
