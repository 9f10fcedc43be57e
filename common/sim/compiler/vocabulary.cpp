#include "vocabulary.hpp"

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <numeric>

#include "process.hpp"
#include "text.hpp"
#include "tokens.hpp"

namespace simcc {
namespace {

constexpr std::pair<std::string_view, std::string_view> kHeaders[] = {
    {"stdio.h",
     "printf$ fprintf$ sprintf$ snprintf$ scanf$ fscanf$ sscanf$ puts$ putchar$ getchar$ perror$ "
     "fopen$ fclose$ fread$ fwrite$ fflush$ FILE$ stdin$ stdout$ stderr$ EOF$"},
    {"assert.h", "assert$"},
    {"float.h", "FLT_ DBL_"},
    {"stdint.h",
     "uint8_t$ uint16_t$ uint32_t$ uint64_t$ uintptr_t$ intptr_t$ SIZE_MAX$ INT32_M INT64_M "
     "UINT8_MAX$ UINT16_MAX$ UINT32_MAX$ UINT64_MAX$"},
    {"sys/time.h", "gettimeofday$"},
    {"iostream", "std::cout$ std::cerr$ std::cin$ std::endl$"},
    {"vector", "std::vector$"},
    {"string", "std::string$"},
    {"chrono", "std::chrono$"},
};

// Capitals and underscores are what people forget first.
std::string lettersOf(std::string_view name) {
    std::string letters;
    for (const char letter : name) {
        if (letter != '_') letters += static_cast<char>(std::tolower(letter));
    }
    return letters;
}

// How many letters must be added, removed or changed.
std::size_t editDistance(std::string_view from, std::string_view to) {
    std::vector<std::size_t> row(to.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const char letter : from) {
        std::size_t diagonal = row[0]++;
        for (std::size_t column = 1; column < row.size(); ++column) {
            const std::size_t changed = diagonal + (letter == to[column - 1] ? 0 : 1);
            diagonal = row[column];
            row[column] = std::min({changed, row[column] + 1, row[column - 1] + 1});
        }
    }
    return row.back();
}

}  // namespace

Vocabulary::Vocabulary(const std::string& headersFolder) {
    for (const auto& entry : std::filesystem::recursive_directory_iterator(headersFolder)) {
        if (!entry.is_regular_file()) continue;
        const std::string text = replaced(readFile(entry.path()), "#", " ");
        const Tokens tokens(text);
        for (std::size_t index = 0; index < tokens.size(); ++index) {
            if (matchesAny(tokens[index],
                           "cuda cublas curand CUBLAS_ CURAND_ __ atomic threadIdx$ "
                           "blockIdx$ blockDim$ gridDim$") &&
                !matchesAny(tokens[index], "cuda_ cudaSim __builtin")) {
                names_.emplace(tokens[index]);
            }
        }
    }
}

std::string Vocabulary::meantBy(std::string_view name) const {
    if (names_.contains(std::string(name))) return "";
    const std::string letters = lettersOf(name);
    std::size_t least = std::min<std::size_t>(letters.size() / 5, 2) + 1;
    std::string nearest;
    for (const std::string& known : names_) {
        const std::string theirs = lettersOf(known);
        const bool isCutShort = letters.size() >= 12 && theirs.starts_with(letters);
        const std::size_t distance =
            std::min(editDistance(letters, theirs), isCutShort ? 2 : least);
        if (distance >= least) continue;
        least = distance;
        nearest = known;
    }
    return nearest;
}

bool lacksSync(std::string_view name) {
    return matchesAny(name, "__shfl$ __shfl_up$ __shfl_down$ __shfl_xor$ __ballot$ __any$ __all$");
}

std::string_view headerOf(std::string_view name) {
    for (const auto& [header, names] : kHeaders) {
        if (matchesAny(name, names)) return header;
    }
    return {};
}

}  // namespace simcc
