struct Point {
    Point(float at) : x{at} {}
    float x;
};
__global__ void kernel(float* out, int n) {
    Point point(n);  // error: `Point` is a host function
    out[0] = point.x;
}
