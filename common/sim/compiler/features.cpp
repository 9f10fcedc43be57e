#include "features.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "declarations.hpp"
#include "text.hpp"

namespace simcc {
namespace {

// `headers` and `words` are lists of prefixes. A word that ends in `$` must match in full.
struct Feature {
    std::string_view name;
    std::string_view headers;
    std::string_view words;
};

constexpr Feature kFeatures[] = {
    {"cuBLASLt and cuBLAS's other headers", "cublas", "cublasLt cublasXt cublasInit cublasAlloc"},
    {"this part of cuBLAS", "",
     "cublasZ cublasCa cublasCc cublasCd cublasCg cublasCh cublasCs cublasCt cublasIc cublasIz "
     "cublasScn cublasDz cublasSs cublasDs cublasStr cublasDtr cublasSr "
     "cublasDr cublasSgb cublasDgb cublasSget cublasDget cublasSgemmEx cublasSgemmB cublasDgemmB "
     "cublasHgemmB cublasGemmB cublasFillMode cublasSideMode cublasDiagType CUBLAS_GEMM_ALGO"},
    {"the Mersenne Twister of cuRAND", "curand_mtgp", "curandMakeMTGP mtgp32"},
    {"this part of cuRAND", "",
     "curandStateM curandStateS curandDirection curandDiscrete curand_poisson CURAND_RNG_QUASI "
     "CURAND_RNG_PSEUDO_M"},
    {"cuDNN", "cudnn", "cudnn CUDNN_"},
    {"cuFFT", "cufft", "cufft CUFFT_"},
    {"cuSPARSE", "cusparse", "cusparse"},
    {"cuSOLVER", "cusolver", "cusolver"},
    {"NCCL", "nccl", "nccl"},
    {"this part of NVTX", "nvtx3/nvtx3 nvtx3/nvToolsExtC nvToolsExtC", "nvtx NVTX"},
    {"NVRTC", "nvrtc", "nvrtc"},
    {"Thrust before `pip install nvidia-cuda-cccl` has brought its headers", "thrust/", "thrust$"},
    {"CUB", "cub/", "cub$"},
    {"this part of libcu++", "cuda/", "cuda$"},
    {"this part of cooperative groups", "",
     "this_cluster$ cluster_group$ this_multi_grid$ multi_grid_group$ reduce_update_async$ "
     "reduce_store_async$ inclusive_scan_update$ exclusive_scan_update$"},
    {"WMMA with single bits", "", "bmma_sync$"},
    {"floating point with fewer than 16 bits", "cuda_fp8 cuda_fp6 cuda_fp4", "__nv_fp __nv_cvt"},
    {"graphics interoperability", "cuda_gl_interop", "cudaGraphics"},
    {"textures and surfaces", "",
     "texture$ tex1D tex2D tex3D surf1D surf2D surf3D cudaTexture cudaSurface cudaArray "
     "cudaMallocArray cudaMalloc3DArray cudaBindTexture cudaCreateTexture cudaChannelFormat "
     "cudaResourceDesc"},
    {"CUDA graphs", "", "cudaGraph cudaStreamBeginCapture"},
    {"thread block clusters", "", "__cluster_dims__ cudaLaunchAttribute cudaLaunchConfig"},
    {"several GPUs", "", "cudaMemcpyPeer cudaDeviceEnablePeer cudaIpc"},
    {"memory pools", "", "cudaMemPool"},
    {"the driver API", "", "cuInit$ cuCtx cuMem cuModule cuDevice cuLaunch CUresult$ CUdevice"},
    {"this intrinsic", "",
     "__isLocal __cvta __viadd __vib __vimax __vimin __barrier_sync cyl_bessel_i"},
    {"inline PTX", "", "asm$ __asm__$ __asm$"},
    // All that programs use from these headers is in cuda_runtime.h.
    {"",
     "device_functions device_types device_atomic cuda_device_runtime_api "
     "math_functions vector_functions "
     "curand_ host_defines builtin_types common_functions sm_ crt/",
     ""},
};

// A program's own `texture` or `cudaArrayAdd` is not to blame for an error elsewhere.
bool isBlamed(std::string_view word, std::string_view errors) {
    const auto says = [&](const std::string& text) {
        return errors.find(text) != std::string_view::npos;
    };
    if (word.find("asm") != std::string_view::npos) return says("asm") || says("Assembler");
    if (word == "__cluster_dims__") return true;
    return says(fmt::format("'{}'", word));
}

bool isIncluded(const Feature& feature, const std::set<std::string>& headers) {
    return feature.headers.empty() || std::ranges::any_of(headers, [&](const std::string& header) {
               return matchesAny(header, feature.headers);
           });
}

const Feature* blamedFeature(const Tokens& tokens, std::size_t index, std::string_view errors,
                             const std::set<std::string>& emptiedHeaders) {
    if (tokens.at(index).inSystemHeader || !tokens.isWord(index)) return nullptr;
    const auto* const found = std::ranges::find_if(kFeatures, [&](const Feature& feature) {
        return matchesAny(tokens[index], feature.words) && isIncluded(feature, emptiedHeaders) &&
               isBlamed(tokens[index], errors);
    });
    return found == std::end(kFeatures) ? nullptr : found;
}

constexpr std::string_view kOtherCudaHeaders =
    "channel_descriptor.h cudaEGL.h cudaGL.h cudaProfiler.h cudaTypedefs.h cuda_awbarrier cuda_egl "
    "cuda_occupancy.h cuda_surface_types.h cuda_texture_types.h cuda_vdpau cufile.h cupti "
    "driver_functions.h library_types.h npp nv/ nvfunctional nvjpeg nvml.h surface_types.h "
    "surface_indirect texture_types.h texture_indirect texture_fetch";

// How the rest of CUDA's names start. Students call their own kernels cudaSomething too.
constexpr std::string_view kCudaNames =
    "cudaArray cudaCtx cudaDevAttr cudaDevice cudaDriver cudaError cudaEvent cudaExternal cudaFunc "
    "cudaGet cudaHost cudaImport cudaKernel cudaLaunch cudaLibrary cudaLimit cudaLogs cudaMalloc "
    "cudaMemAccess cudaMemAlloc cudaMemAttach cudaMemPool cudaMemPrefetch cudaMemRange "
    "cudaMemcpy2D cudaMemcpy3D cudaMemcpyBatch cudaMemset cudaOccupancy cudaSet cudaStream "
    "cudaThread cudaUserObject cublas curand CUBLAS_ CURAND_ CUDART_ CU_ __ npp Npp nvjpeg nvml "
    "thrust:: cooperative_groups:: nvcuda::";

// A program's own function that is out of sight, or a kernel, is no name of CUDA's.
bool isUsersOwn(const Tokens& tokens, const Outline& outline, std::string_view name) {
    for (std::size_t index = 0; index < tokens.size(); ++index) {
        if (tokens[index] == name && isTriple(tokens, index + 1, "<")) return true;
    }
    return !outline.named(name).empty();
}

Message refusal(const Token& token, std::string_view what) {
    return errorAt(token,
                   fmt::format("the simulator does not support {}. This program needs a GPU: "
                               "run it with --backend cuda.",
                               what));
}

}  // namespace

std::set<std::string> cudaHeadersIn(std::string_view text) {
    std::set<std::string> headers;
    // A path on this machine, or how g++ and clang report a missing file.
    for (const std::string_view mark : {"/include/", "fatal error: ", "fatal error: '"}) {
        for (auto at = text.find(mark); at != std::string_view::npos;
             at = text.find(mark, at + 1)) {
            const std::string_view rest = text.substr(at + mark.size());
            const std::string_view name = rest.substr(0, rest.find_first_of(":'\"\n"));
            const auto isOf = [&](const Feature& feature) {
                return matchesAny(name, feature.headers);
            };
            const bool isCudas =
                std::ranges::any_of(kFeatures, isOf) || matchesAny(name, kOtherCudaHeaders);
            if (isCudas && !mentions(name, "..")) {
                headers.emplace(name);
            }
        }
    }
    return headers;
}

std::optional<Message> unsupportedFeature(const Tokens& tokens, std::string_view errors,
                                          const std::set<std::string>& emptiedHeaders) {
    for (std::size_t index = 0; index < tokens.size(); ++index) {
        if (const Feature* feature = blamedFeature(tokens, index, errors, emptiedHeaders)) {
            return refusal(tokens.at(index),
                           fmt::format("{} (`{}`)", feature->name, tokens[index]));
        }
    }
    return std::nullopt;
}

std::optional<Message> unsupportedName(const Messages& messages, const Tokens& tokens,
                                       const Outline& outline, const Vocabulary& vocabulary) {
    const auto first = std::ranges::find_if(messages, &Message::isError);
    if (first == messages.end()) return std::nullopt;
    const std::string name = undeclaredName(*first);
    const auto line = lineOf(*first, tokens);
    if (!line || !matchesAny(name, kCudaNames) || lacksSync(name) ||
        isUsersOwn(tokens, outline, name) || !vocabulary.meantBy(name).empty()) {
        return std::nullopt;
    }
    return refusal(tokens.at(line->begin), fmt::format("`{}`, if that is spelt right", name));
}

bool eraseUnusedHelpers(Tokens& tokens, const Outline& outline, std::string_view errors,
                        const std::set<std::string>& emptiedHeaders) {
    const auto needsFeature = [&](Range range) {
        for (std::size_t index = range.begin; index < range.end; ++index) {
            if (blamedFeature(tokens, index, errors, emptiedHeaders) != nullptr) return true;
        }
        return false;
    };
    const auto isCalled = [&](const Function& function) {
        for (std::size_t index = 0; index < tokens.size(); ++index) {
            const Function* user = outline.around(index);
            if (tokens[index] == function.name && user != nullptr && user != &function) return true;
        }
        return false;
    };
    bool erasedAny = false;
    for (const Function& function : outline.functions()) {
        const Range whole{function.head.begin, std::max(function.head.end, function.body.end)};
        const bool isInHeader = !tokens.at(whole.begin).file.ends_with(".cu") &&
                                !tokens.at(whole.begin).file.ends_with(".cpp");
        // Nobody can call an overload whose parameter has a type that we lack.
        if ((isInHeader || function.isOnDemand) &&
            (needsFeature(function.parameters) || (needsFeature(whole) && !isCalled(function)))) {
            tokens.erase(whole);
            erasedAny = true;
        }
    }
    return erasedAny;
}

}  // namespace simcc
