float2 operator+(float2 a, float2 b) { return {a.x + b.x, a.y + b.y}; }
__global__ void kernel(float2* out) {
    out[0] = out[1] + out[2];  // error: is a host function
}
