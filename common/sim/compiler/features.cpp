#include "features.hpp"

#include <fmt/format.h>

#include <algorithm>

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
     "cudaMallocArray cudaBindTexture cudaCreateTexture cudaChannelFormat cudaResourceDesc"},
    {"CUDA graphs", "", "cudaGraph cudaStreamBeginCapture"},
    {"cooperative launches", "", "cudaLaunchCooperative"},
    {"thread block clusters", "", "__cluster_dims__ cudaLaunchAttribute cudaLaunchConfig"},
    {"launches without <<<...>>>", "", "cudaLaunchKernel"},
    {"host callbacks", "", "cudaLaunchHostFunc cudaStreamAddCallback"},
    {"3-D allocations and copies", "", "cudaMalloc3D cudaMemcpy3D cudaPitchedPtr cudaExtent"},
    {"several GPUs", "", "cudaMemcpyPeer cudaDeviceEnablePeer cudaIpc"},
    {"registered host memory", "", "cudaHostRegister"},
    {"memory pools", "", "cudaMemPool"},
    {"kernel attributes", "", "cudaFuncGetAttributes cudaFuncAttributes$"},
    {"the driver API", "", "cuInit$ cuCtx cuMem cuModule cuDevice cuLaunch CUresult$ CUdevice"},
    {"warp functions without _sync", "", "__shfl$ __shfl_up$ __shfl_down$ __shfl_xor$ __ballot$"},
    {"this part of the runtime API", "",
     "cudaDeviceGet cudaHostGetFlags "
     "cudaMemcpy2DAsync cudaMemset2D cudaMemset3D cudaOccupancy cudaStreamAttach "
     "cudaStreamCreateWithPriority cudaStreamGet cudaStreamPerThread cudaStreamLegacy"},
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

bool matchesAny(std::string_view text, std::string_view patterns) {
    while (!patterns.empty()) {
        const std::string_view pattern = patterns.substr(0, patterns.find(' '));
        const bool whole = pattern.ends_with('$');
        if (whole ? text == pattern.substr(0, pattern.size() - 1) : text.starts_with(pattern)) {
            return true;
        }
        patterns.remove_prefix(std::min(pattern.size() + 1, patterns.size()));
    }
    return false;
}

// A program's own `texture` or `cudaArrayAdd` is not to blame for an error elsewhere.
bool isBlamed(std::string_view word, std::string_view errors) {
    const auto says = [&](const std::string& text) {
        return errors.find(text) != std::string_view::npos;
    };
    if (word.find("asm") != std::string_view::npos) return says("asm") || says("Assembler");
    if (word == "__cluster_dims__") return true;
    return says(fmt::format("'{}'", word)) || says(fmt::format("\u2018{}\u2019", word));
}

bool isIncluded(const Feature& feature, const std::set<std::string>& headers) {
    return feature.headers.empty() || std::ranges::any_of(headers, [&](const std::string& header) {
               return matchesAny(header, feature.headers);
           });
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
            if (std::ranges::any_of(kFeatures, isOf) && name.find("..") == std::string_view::npos) {
                headers.emplace(name);
            }
        }
    }
    return headers;
}

std::optional<std::string> unsupportedFeature(const Tokens& tokens, std::string_view errors,
                                              const std::set<std::string>& emptiedHeaders) {
    for (std::size_t index = 0; index < tokens.size(); ++index) {
        const Token& token = tokens.at(index);
        if (token.inSystemHeader || !tokens.isWord(index)) continue;
        for (const Feature& feature : kFeatures) {
            if (!matchesAny(token.text, feature.words) || !isIncluded(feature, emptiedHeaders)) {
                continue;
            }
            if (!isBlamed(token.text, errors)) continue;
            return fmt::format(
                "{}:{}: error: the simulator does not support {} (`{}`). This program needs a GPU: "
                "run it with --backend cuda.",
                token.file, token.line, feature.name, token.text);
        }
    }
    return std::nullopt;
}

}  // namespace simcc
