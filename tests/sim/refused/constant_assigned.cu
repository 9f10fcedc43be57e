__constant__ float weight;
__global__ void kernel(float value) {
    weight = value;  // error: can only read it
}
