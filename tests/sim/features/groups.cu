#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>

#include "support.cuh"

namespace cg = cooperative_groups;

constexpr int kThreads = 256;

// The same code serves a block and a tile.
__device__ int sumOf(cg::thread_group group, int* room, int value) {
    const int rank = group.thread_rank();
    for (int half = group.size() / 2; half > 0; half /= 2) {
        room[rank] = value;
        group.sync();
        if (rank < half) value += room[rank + half];
        group.sync();
    }
    return value;
}

__global__ void anyGroup(int* out, const int* in) {
    __shared__ int copy[kThreads], room[kThreads];
    const cg::thread_block block = cg::this_thread_block();
    const int rank = block.thread_rank();
    cg::memcpy_async(block, copy, in, sizeof copy);
    cg::wait(block);
    const int value = copy[kThreads - 1 - rank];
    const int ofBlock = sumOf(block, room, value);
    const int ofTile = sumOf(cg::tiled_partition(block, 8), room + rank / 8 * 8, value);
    out[cg::this_grid().thread_rank()] = ofBlock + 1000 * ofTile;
}

__global__ void smallTiles(int* out) {
    const cg::thread_block_tile<32> warp = cg::tiled_partition<32>(cg::this_thread_block());
    const auto tile = cg::tiled_partition<8>(warp);
    const int me = threadIdx.x;
    const int3 next = tile.shfl_down(make_int3(me, 2 * me, 3 * me), 1);
    out[me] = next.x + next.z + tile.shfl(me, 11) + tile.shfl_up(me, 2) + tile.shfl_xor(me, 5);
    out[me + 64] = tile.ballot(me % 3) + 256 * tile.match_any(me / 3) + tile.all(me > 8);
    out[me + 128] = cg::reduce(tile, me * 7 % 11, cg::greater<int>()) +
                    16 * cg::exclusive_scan(tile, me) + 4096 * tile.meta_group_rank();
}

__global__ void scatteredLanes(int* out) {
    const auto warp = cg::tiled_partition<32>(cg::this_thread_block());
    const int me = threadIdx.x;
    const cg::coalesced_group side = cg::binary_partition(warp, me % 3 == 0);
    const cg::coalesced_group kin = cg::labeled_partition(warp, (me + 2) % 5);
    const cg::coalesced_group four = cg::tiled_partition(side, 4);
    out[me] = cg::reduce(side, me, cg::plus<int>()) + 1000 * side.meta_group_rank();
    out[me + 32] = cg::inclusive_scan(kin, me) + 1000 * kin.meta_group_rank() + kin.ballot(me & 1);
    out[me + 64] = four.shfl_down(me, 1) + 100 * four.size() + 1000 * four.meta_group_rank();
    warp.sync();
    if (me % 4 == 1) {
        const cg::coalesced_group active = cg::coalesced_threads();
        out[me + 96] = active.shfl(me, 2) + 100 * active.thread_rank();
    }
}

__global__ void largeTiles(int* out) {
    __shared__ cg::block_tile_memory<kThreads> memory;
    __shared__ int room[kThreads];
    const auto tile = cg::tiled_partition<128>(cg::this_thread_block(memory));
    const int me = threadIdx.x;
    room[me] = me * me % 17;
    tile.sync();
    const int value = room[me ^ 127];
    out[me] = cg::reduce(tile, value, cg::plus<int>()) + tile.shfl(me, 70) + tile.any(me == 200);
    out[me + kThreads] = cg::inclusive_scan(tile, value) + 3 * cg::exclusive_scan(tile, value);
}

int main() {
    const Array<int> in(kThreads, 7), sums(2 * kThreads), small(192), scattered(128);
    const Array<int> large(2 * kThreads);
    anyGroup<<<2, dim3(16, 4, 4)>>>(sums, in);
    smallTiles<<<1, 64>>>(small);
    scatteredLanes<<<1, 32>>>(scattered);
    largeTiles<<<1, kThreads>>>(large);
    sums.show("any group");
    small.show("small tiles");
    scattered.show("scattered lanes");
    large.show("large tiles");
}
