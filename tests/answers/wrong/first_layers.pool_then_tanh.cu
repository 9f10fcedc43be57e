// Pools first and applies tanh to the pooled maps, believing that the order does not matter.
// C1_tanh is copied from the convolution's buffer, which never went through tanh.
// The device buffers are never freed.
// Named: tanh-after-pooling
#include "exercises.hpp"

void firstLayers(const float* raw_data, const float* C1_kernel, float* C1_data, float* C1_tanh,
                 float* S1_data, int height, int width, int kernelSize, int kernelCount) {
    int mapHeight = height - kernelSize + 1;
    int mapWidth = width - kernelSize + 1;
    int pooledCount = kernelCount * (mapHeight / 2) * (mapWidth / 2);
    size_t imageBytes = height * width * sizeof(float);
    size_t maskBytes = kernelCount * kernelSize * kernelSize * sizeof(float);
    size_t mapBytes = kernelCount * mapHeight * mapWidth * sizeof(float);

    // Step 1: allocate and upload
    float *deviceImage, *deviceMasks, *deviceMaps, *devicePooled;
    cudaMalloc(&deviceImage, imageBytes);
    cudaMalloc(&deviceMasks, maskBytes);
    cudaMalloc(&deviceMaps, mapBytes);
    cudaMalloc(&devicePooled, pooledCount * sizeof(float));
    cudaMemcpy(deviceImage, raw_data, imageBytes, cudaMemcpyHostToDevice);
    cudaMemcpy(deviceMasks, C1_kernel, maskBytes, cudaMemcpyHostToDevice);

    // Step 2: run the layers (activating last is four times cheaper)
    launchConv2D(deviceImage, deviceMasks, deviceMaps, height, width, kernelSize, kernelCount);
    launchMeanPool(deviceMaps, devicePooled, kernelCount, mapHeight, mapWidth);
    launchTanh(devicePooled, pooledCount);

    // Step 3: download
    cudaMemcpy(C1_data, deviceMaps, mapBytes, cudaMemcpyDeviceToHost);
    cudaMemcpy(C1_tanh, deviceMaps, mapBytes, cudaMemcpyDeviceToHost);
    cudaMemcpy(S1_data, devicePooled, pooledCount * sizeof(float), cudaMemcpyDeviceToHost);
}
