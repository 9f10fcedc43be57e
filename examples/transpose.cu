// Two ways to transpose a matrix. To see which is faster, and why:
//   ./lab run examples/transpose.cu --estimate
constexpr int N = 4096;
constexpr int TILE = 32;

__global__ void transpose(const float* in, float* out) {
    const int col = blockIdx.x * TILE + threadIdx.x;
    const int row = blockIdx.y * TILE + threadIdx.y;
    out[col * N + row] = in[row * N + col];
}

__global__ void transposeTiled(const float* in, float* out) {
    __shared__ float tile[TILE][TILE + 1];  // the extra column puts each row in another bank
    const int x = threadIdx.x, y = threadIdx.y;
    tile[y][x] = in[(blockIdx.y * TILE + y) * N + blockIdx.x * TILE + x];
    __syncthreads();  // the tile is whole before anyone reads it
    out[(blockIdx.x * TILE + y) * N + blockIdx.y * TILE + x] = tile[x][y];
}

int main() {
    float *in, *out;
    cudaMalloc(&in, sizeof(float) * N * N);
    cudaMalloc(&out, sizeof(float) * N * N);
    cudaMemset(in, 0, sizeof(float) * N * N);

    const dim3 grid(N / TILE, N / TILE), block(TILE, TILE);
    transpose<<<grid, block>>>(in, out);
    transposeTiled<<<grid, block>>>(in, out);

    cudaFree(in);
    cudaFree(out);
}
