// Has no kernel: a memset makes the zeros and a device-to-device copy places each row.
// Named: no-kernel
#include "exercises.hpp"

void launchPadInput(const float* input, float* output, int planes, int height, int width,
                    int padding) {
    int oh = height + 2 * padding, ow = width + 2 * padding;
    cudaMemset(output, 0, sizeof(float) * planes * oh * ow);
    for (int p = 0; p < planes; p++)
        for (int r = 0; r < height; r++)
            cudaMemcpy(output + (p * oh + r + padding) * ow + padding,
                       input + (p * height + r) * width, width * sizeof(float),
                       cudaMemcpyDeviceToDevice);
}
