struct Image {
    float pixels[10000];
};
__global__ void kernel(Image image) {}  // error: can hold 32 KB
