"""Right numbers earn marks only if kernels made them, with the work shared among threads.

tests/answers/shortcut/ has answers that give the right numbers in some other way.
"""

import pytest

from lenet_labs import catalogue, paths
from lenet_labs.checking import report
from lenet_labs.grading import feedback
from solutions import edited, listed

SHORTCUTS = sorted((paths.ROOT / "tests" / "answers" / "shortcut").glob("*.cu"))


@pytest.mark.parametrize("path", SHORTCUTS, ids=lambda path: path.stem)
def test_a_shortcut_fails_and_only_honest_threads_earn_a_share(check, path):
    source = path.read_text()
    result = check(path.name.partition(".")[0], source)
    named = {mistake.id for mistake in result.mistakes}
    assert (result.status, named) == ("fail", listed("Named", source)), report.render(result)
    assert feedback.of(result).right_at_own_size == (named == {"one-thread"})


def test_one_thread_is_told_that_its_results_are_right(check):
    source = """__global__ void all(float* data, int count) {
        for (int i = 0; i < count; ++i) data[i] = tanhf(data[i]); }
    void launchTanh(float* data, int count) { all<<<1, 1>>>(data, count); }"""
    text = report.render(check("tanh", source))
    assert "the results are right" in text
    assert "4,704 loads are made one after the other" in " ".join(text.split())


def test_a_timer_cannot_learn_the_times_from_its_arguments(check):
    learnt = edited("time_kernel", ("return elapsed;", "return n == 64 ? 2.5f : 0.75f;"))
    assert check("time_kernel", learnt).status == "fail"


@pytest.mark.parametrize(
    ("name", "change"),
    [
        ("matrix_mult", ("    const dim3 grid", "    block = dim3(8, 8);\n    const dim3 grid")),
        ("time_kernel", ("n, block);", "n, dim3(16, 16));")),
    ],
)
def test_ignoring_the_block_is_a_warning(check, name, change):
    result = check(name, edited(name, change))
    assert (result.status, [each.id for each in result.warnings]) == ("pass", ["block-ignored"])


def test_the_host_may_pad_the_image_but_not_take_the_softmax(check):
    solution = catalogue.find_exercise("lenet_forward").path.read_text()
    stand_by = """
    #include <vector>
    static std::vector<float> fetch(const float* data, int count) {
        std::vector<float> values(count);
        cudaMemcpy(values.data(), data, 4 * count, cudaMemcpyDeviceToHost);
        return values; }
    static void pad(const float* in, float* out, int, int, int, int) {
        std::vector<float> image = fetch(in, 784), padded(1024);
        for (int i = 0; i < 784; ++i) padded[(i / 28 + 2) * 32 + i % 28 + 2] = image[i];
        cudaMemcpy(out, padded.data(), 4096, cudaMemcpyHostToDevice); }
    static void softmax(const float* in, float* out, int, int) {
        std::vector<float> values = fetch(in, 10);
        float sum = 0;
        for (float& value : values) sum += value = expf(value);
        for (float& value : values) value /= sum;
        cudaMemcpy(out, values.data(), 40, cudaMemcpyHostToDevice); }
    """
    padded = check("lenet_forward", stand_by + solution.replace("launchPadInput(", "pad("))
    assert padded.status == "pass", report.render(padded)
    on_host = check("lenet_forward", stand_by + solution.replace("launchSoftmax(", "softmax("))
    assert "done-on-host" in [mistake.id for mistake in on_host.mistakes]
