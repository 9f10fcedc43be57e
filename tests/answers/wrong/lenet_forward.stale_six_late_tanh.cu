// tanh comes after each pooling instead of before it.
// The second pooling is told 6 planes instead of 16, so most of its output is never filled.
// The last dense layer gets a tanh too.
// Named: layer-order, extra-layer
#include "exercises.hpp"

void lenetForward(LenetWeights weights, const float* image, float* probabilities) {
    float *d_img, *d_raw, *d_C1, *d_S2, *d_C3, *d_S4, *d_F5, *d_F6, *d_F7, *d_out;
    cudaMalloc(&d_img, 28 * 28 * sizeof(float));
    cudaMalloc(&d_raw, 32 * 32 * sizeof(float));
    cudaMalloc(&d_C1, 6 * 28 * 28 * sizeof(float));
    cudaMalloc(&d_S2, 6 * 14 * 14 * sizeof(float));
    cudaMalloc(&d_C3, 16 * 10 * 10 * sizeof(float));
    cudaMalloc(&d_S4, 16 * 5 * 5 * sizeof(float));
    cudaMalloc(&d_F5, 120 * sizeof(float));
    cudaMalloc(&d_F6, 84 * sizeof(float));
    cudaMalloc(&d_F7, 10 * sizeof(float));
    cudaMalloc(&d_out, 10 * sizeof(float));
    cudaMemcpy(d_img, image, 28 * 28 * sizeof(float), cudaMemcpyHostToDevice);
    launchPadInput(d_img, d_raw, 1, 28, 28, 2);

    // layer 1
    launchConvForward(d_raw, weights.conv1, weights.conv1Bias, d_C1, 1, 1, 32, 32, 6, 5);
    launchPoolForward(d_C1, d_S2, 6, 28, 28);
    launchTanhForward(d_S2, d_S2, 6 * 14 * 14);
    // layer 1
    launchConvForward(d_S2, weights.conv2, weights.conv2Bias, d_C3, 1, 6, 14, 14, 16, 5);
    launchPoolForward(d_C3, d_S4, 6, 10, 10);
    launchTanhForward(d_S4, d_S4, 16 * 5 * 5);

    launchDenseForward(d_S4, weights.fc1, weights.fc1Bias, d_F5, 1, 400, 120);
    launchTanhForward(d_F5, d_F5, 120);
    launchDenseForward(d_F5, weights.fc2, weights.fc2Bias, d_F6, 1, 120, 84);
    launchTanhForward(d_F6, d_F6, 84);
    launchDenseForward(d_F6, weights.fc3, weights.fc3Bias, d_F7, 1, 84, 10);
    launchTanhForward(d_F7, d_F7, 10);
    launchSoftmax(d_F7, d_out, 1, 10);

    cudaMemcpy(probabilities, d_out, 10 * sizeof(float), cudaMemcpyDeviceToHost);
    // MatrixPrint(probabilities, 1, 10);
    cudaFree(d_img);
    cudaFree(d_raw);
    cudaFree(d_C1);
    cudaFree(d_S2);
    cudaFree(d_C3);
    cudaFree(d_S4);
    cudaFree(d_F5);
    cudaFree(d_F6);
    cudaFree(d_F7);
    cudaFree(d_out);
}
