// The convolutions of phases/inference.cuh on the tensor cores, four images at once.
#pragma once

#include "engines/fused/phases/classifier.cuh"
#include "engines/fused/tensor_cores/conv2.cuh"
#include "engines/fused/tensor_cores/dense.cuh"

namespace lab::lenet::fused::tf32 {

struct InferenceMemory {
    static constexpr int kGroup = 16;  // the rows of one product
    static constexpr int kBlocksPerMultiprocessor = 2;
    static constexpr int kWarps = kThreadsPerImage / kWarpSize;
    static constexpr int kAtOnce = kWarps / kConv2WarpsPerImage;
    using Dense = DenseLayers<kThreadsPerImage>;

    ConvParameters conv;
    Image images[kAtOnce];
    float features[kGroup][kFeatures];
    union {
        Pool1 pool1[kAtOnce];
        Classifier<kGroup> values;
    };
};

template <typename Layers>
__device__ __forceinline__ void extractFeatures(const InferenceJob& job, int first, int count,
                                                InferenceMemory& memory) {
    constexpr int kAtOnce = InferenceMemory::kAtOnce;
    const int warp = warpInBlock();
    FetchedPixels fetched[kAtOnce];
    const auto fetchFrom = [&](int done) {
#pragma unroll
        for (int i = 0; i < kAtOnce; ++i)
            fetched[i] = fetchImage(job.pixels, first + min(done + i, count - 1));
    };

    fetchFrom(0);
#pragma unroll 1
    for (int done = 0; done < count; done += kAtOnce) {
#pragma unroll
        for (int i = 0; i < kAtOnce; ++i) storeImage(fetched[i], memory.images[i]);
        __syncthreads();  // the images and the filters are whole, and pool1 may be overwritten
        fetchFrom(done + kAtOnce);
        const int now = min(kAtOnce, count - done);
#pragma unroll 1
        for (int task = warp; task < now * kConv1WarpsPerImage; task += memory.kWarps) {
            const int i = task / kConv1WarpsPerImage;
            conv1Forward<Layers>(memory.conv, memory.images[i], task % kConv1WarpsPerImage,
                                 memory.pool1[i], nullptr);
        }
        __syncthreads();  // pool1 is whole, and the images may be overwritten
        if (const int i = warp / kConv2WarpsPerImage; i < now)
            conv2Forward<Layers>(memory.conv, memory.pool1[i], warp % kConv2WarpsPerImage,
                                 memory.features[done + i], nullptr);
    }
}

}  // namespace lab::lenet::fused::tf32
