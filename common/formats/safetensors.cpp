// The layout: a 64-bit length, that much JSON, then the tensors' data with no hole or overlap.
#include "formats/safetensors.hpp"

#include <algorithm>
#include <bit>
#include <climits>
#include <cmath>
#include <cstdint>
#include <functional>
#include <nlohmann/json.hpp>
#include <tuple>

#include "core/files.hpp"
#include "formats/input_file.hpp"

namespace lab {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;

constexpr std::uint64_t kMaxHeaderBytes = 1U << 19U;  // room for some five thousand tensors
constexpr std::uint64_t kMaxDataBytes = 1U << 30U;
constexpr const char* kMetadataKey = "__metadata__";

// What the header says of one tensor.
struct Entry {
    std::string name;
    std::string type;
    Shape shape;
    std::uint64_t begin = 0;
    std::uint64_t end = 0;
};

// IEEE half precision: a sign, 5 bits of exponent and 10 of fraction.
float fromHalf(std::uint16_t half) {
    const unsigned bits = half;
    const auto exponent = static_cast<int>((bits >> 10U) & 31U);
    const auto fraction = static_cast<float>(bits & 1023U);
    float magnitude = std::ldexp(1024 + fraction, exponent - 25);
    if (exponent == 0) magnitude = std::ldexp(fraction, -24);
    if (exponent == 31) magnitude = fraction == 0 ? INFINITY : NAN;
    return (bits >> 15U) != 0 ? -magnitude : magnitude;
}

// A bfloat16 is the upper half of a float.
float fromBfloat(std::uint16_t upper) { return std::bit_cast<float>(std::uint32_t{upper} << 16U); }

template <typename Stored, typename ToFloat = std::identity>
std::vector<float> readAs(InputFile& file, const Entry& entry, ToFloat toFloat = {}) {
    const std::size_t count = elementCount(entry.shape);
    if (entry.end - entry.begin != count * sizeof(Stored)) {
        throw fileError(file.path(), "tensor '{}' has {} bytes, but {} of {} takes {}", entry.name,
                        entry.end - entry.begin, toString(entry.shape), entry.type,
                        count * sizeof(Stored));
    }
    const auto stored = file.read<Stored>(count, entry.name);
    std::vector<float> values(count);
    std::ranges::transform(stored, values.begin(), toFloat);
    return values;
}

std::vector<float> readValues(InputFile& file, const Entry& entry) {
    if (entry.type == "F32") return readAs<float>(file, entry);
    if (entry.type == "F64") return readAs<double>(file, entry);
    if (entry.type == "F16") return readAs<std::uint16_t>(file, entry, fromHalf);
    if (entry.type == "BF16") return readAs<std::uint16_t>(file, entry, fromBfloat);
    throw fileError(file.path(), "tensor '{}' has type {}; we read F32, F64, F16 and BF16",
                    entry.name, entry.type);
}

Json readHeader(InputFile& file) {
    const auto length = file.read<std::uint64_t>("the length of its header");
    if (length > kMaxHeaderBytes) {
        throw fileError(file.path(), "claims a safetensors header of {} bytes; the limit is {}",
                        length, kMaxHeaderBytes);
    }
    Json header = Json::parse(file.read<char>(length, "its header"), nullptr, false);
    if (!header.is_object()) throw fileError(file.path(), "its header is not a JSON object");
    return header;
}

bool isListOfSizes(const Json& list) {
    return list.is_array() && std::all_of(list.begin(), list.end(), [](const Json& item) {
               return item.is_number_unsigned();
           });
}

Entry parseEntry(const fs::path& path, const std::string& name, Json& fields) {
    // Indexing adds a missing field as null, which then fails its check.
    if (!fields.is_object() || !fields["dtype"].is_string() || !isListOfSizes(fields["shape"]) ||
        !isListOfSizes(fields["data_offsets"]) || fields["data_offsets"].size() != 2) {
        throw fileError(path, "tensor '{}' lacks a valid dtype, shape or data_offsets", name);
    }
    double count = 1;  // an integer could overflow
    for (const double extent : fields["shape"]) count *= std::max(extent, 1.0);
    if (count > INT_MAX) throw fileError(path, "tensor '{}' claims over {} values", name, INT_MAX);
    return {name, fields["dtype"], fields["shape"], fields["data_offsets"][0],
            fields["data_offsets"][1]};
}

Metadata parseMetadata(const fs::path& path, const Json& fields) {
    if (fields.is_null()) return {};
    const auto isText = [](const Json& value) { return value.is_string(); };
    if (!fields.is_object() || !std::all_of(fields.begin(), fields.end(), isText)) {
        throw fileError(path, "its metadata must map text to text");
    }
    return fields.get<Metadata>();
}

// The entries, in order, must cover the rest of the file exactly.
void checkCoverage(const InputFile& file, const std::vector<Entry>& entries) {
    std::uint64_t covered = 0;
    for (const Entry& entry : entries) {
        if (entry.begin != covered || entry.end < entry.begin) {
            throw fileError(file.path(), "tensor '{}' leaves a hole or overlaps another",
                            entry.name);
        }
        covered = entry.end;
    }
    if (covered != file.bytesLeft()) {
        throw fileError(file.path(), "is {}: its header lists {} bytes of data, and it has {}",
                        covered > file.bytesLeft() ? "cut off" : "too long", covered,
                        file.bytesLeft());
    }
    if (covered > kMaxDataBytes) {
        throw fileError(file.path(), "has {} bytes of data; the limit is {}", covered,
                        kMaxDataBytes);
    }
}

}  // namespace

TensorFile readSafetensors(const fs::path& path) {
    InputFile file(path);
    Json header = readHeader(file);

    TensorFile contents;
    std::vector<Entry> entries;
    for (const auto& item : header.items()) {
        if (item.key() == kMetadataKey) {
            contents.metadata = parseMetadata(path, item.value());
        } else {
            entries.push_back(parseEntry(path, item.key(), item.value()));
        }
    }
    std::ranges::sort(entries, {}, [](const Entry& e) { return std::tuple(e.begin, e.end); });
    checkCoverage(file, entries);

    for (const Entry& entry : entries) {
        contents.tensors.emplace_back(entry.name, entry.shape, readValues(file, entry));
    }
    return contents;
}

void writeSafetensors(const fs::path& path, const TensorFile& file) {
    Json header = Json::object();
    if (!file.metadata.empty()) header[kMetadataKey] = file.metadata;
    std::size_t offset = 0;
    for (const Tensor& tensor : file.tensors) {
        const std::size_t end = offset + tensor.size() * sizeof(float);
        header[tensor.name] = {
            {"dtype", "F32"}, {"shape", tensor.shape}, {"data_offsets", {offset, end}}};
        offset = end;
    }
    std::string text = header.dump(-1, ' ', false, Json::error_handler_t::replace);
    text.resize((text.size() + 7) / 8 * 8, ' ');  // so that the data is aligned
    const std::uint64_t length = text.size();

    std::vector<std::string_view> pieces{bytesOf(&length, 1), text};
    for (const Tensor& tensor : file.tensors) {
        pieces.push_back(bytesOf(tensor.data(), tensor.size()));
    }
    writeFileAtomically(path, pieces);
}

}  // namespace lab
