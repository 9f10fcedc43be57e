"""The page of ./lab view, as Chromium shows it."""

import itertools
import os
import re
import shutil
import signal
import subprocess

import pytest

from lenet_labs import catalogue, paths

WRONG = paths.ROOT / "tests" / "answers" / "wrong"
FAULTS = paths.ROOT / "tests" / "sim" / "faults"
MISSING_GUARD = paths.ROOT / "examples" / "missing_guard.cu"
CONV2D = catalogue.find_exercise("conv2d").path
NO_SCREEN = {"DISPLAY": None, "WAYLAND_DISPLAY": None, "WSL_DISTRO_NAME": None}

TRANSPOSE = """
__global__ void transpose(const float* in, float* out, int height, int width) {
    __shared__ float tile[32][32];
    const int x = threadIdx.x, y = threadIdx.y;
    tile[x][y] = in[y * width + x];
    __syncthreads();
    out[x * height + y] = tile[x][y];
}
int main() {
    float *a, *b;
    cudaMalloc(&a, 4 * 32 * sizeof(float));
    cudaMalloc(&b, 4 * 32 * sizeof(float));
    cudaMemset(a, 0, 4 * 32 * sizeof(float));
    transpose<<<1, dim3(32, 4)>>>(a, b, 4, 32);
    cudaFree(a);
    cudaFree(b);
}
"""
# Its 200 blocks have too many events for one page. Only the last one can overrun.
LARGE = """
#include <cstdio>
__global__ void count(int* data) {
    int sum = 0;
    for (int i = 0; i < 30; ++i) sum += i;
    data[blockIdx.x * blockDim.x + threadIdx.x] = sum;
}
int main() {
    int n = 0, *data;
    if (scanf("%d", &n) != 1) return 3;
    printf("n is %d\\n", n);
    cudaMalloc(&data, n * sizeof(int));
    count<<<200, 100>>>(data);
    cudaFree(data);
}
"""


@pytest.fixture(scope="module")
def browser():
    give_up = pytest.fail if os.environ.get("LENET_REQUIRE_BROWSER") else pytest.skip
    try:
        from playwright.sync_api import sync_playwright
    except ImportError:
        give_up("Playwright is not installed; `.ci/run install browser` runs the page's tests")
    if not shutil.which("chromium"):
        give_up("chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=shutil.which("chromium"),
            args=["--host-resolver-rules=MAP * ~NOTFOUND"],
        )


class Tab:
    """An open page, in the words of its reader."""

    def __init__(self, page):
        self.page = page

    def text(self, selector):
        return " ".join(self.page.locator(selector).first.inner_text().split())

    def marked(self, board, mark):
        squares = self.page.locator(f"{board} .board .{mark}")
        return sorted(set(squares.evaluate_all("all => all.map(each => +each.dataset.index)")))

    def choose(self, board, index):
        self.page.locator(f'{board} [data-index="{index}"]').first.click()

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def fits(self, pane):
        return self.page.locator(pane).evaluate("pane => pane.scrollHeight <= pane.clientHeight")

    def line(self):
        return self.text(".line.current code")


def buffer(name):
    return f'.buffer[data-name="{name}"]'


@pytest.fixture
def show(browser):
    """show(path) -> Tab. No page may raise an error, or ask for anything but a file."""
    context = browser.new_context(viewport={"width": 1366, "height": 768})
    requests, errors = [], []
    context.on("request", lambda request: requests.append(request.url))

    def open_page(path):
        page = context.new_page()
        page.on("pageerror", lambda error: errors.append(error.stack))
        page.on("console", lambda message: errors.append(message.text))
        page.goto(path.as_uri())
        page.wait_for_selector("[data-ready]")
        return Tab(page)

    yield open_page
    context.close()
    assert not errors
    assert requests
    assert all(url.startswith("file://") for url in requests)


def window(first, width, side=3):
    return [first + i * width + j for i, j in itertools.product(range(side), repeat=2)]


def test_a_convolution(view, show):
    tab = show(view("conv2d"))  # a 6 x 7 input, and two filters of 3 x 3
    assert "passes" in tab.text("#status")
    tab.choose("#block", 2 * 16 + 1)
    assert tab.marked(buffer("input"), "read") == window(2 * 7 + 1, 7)
    assert tab.marked(buffer("input"), "outlined") == window(2 * 7 + 1, 7)
    assert tab.marked(buffer("output"), "write") == [2 * 5 + 1]
    assert "col = 1 row = 2" in tab.text("#variables")

    tab.choose(buffer("input"), 1)
    assert tab.marked("#block", "read") == [0, 1]
    tab.choose(buffer("output"), 39)
    assert tab.text("#stepper-title") == "Thread (4,3,0) of block (0,0,1)"

    tab.choose("#block", 5)
    assert "return;" in tab.line()
    assert tab.text(".line.current .notes") == "true"
    assert all(map(tab.fits, ["#buffers", "#threads .body", "html"]))


def test_a_long_program_is_checked_whole_and_recorded_in_part(view, show, save):
    long = LARGE.replace("i < 30", "i < 3000").replace("<<<200, 100>>>", "<<<2000, 100>>>")
    tab = show(view(save(long), stdin="199990"))
    assert "element 199,990" in tab.text("#finding")
    assert "block (1999,0,0)" in tab.text("#stepper-title")
    assert "1 of 2,000 blocks" in tab.text("#coverage")


def test_a_pointer_shows_where_it_points_and_a_click_leaves_the_keys(view, show):
    tab = show(view("conv2d"))
    tab.choose(buffer("output"), 39)
    assert "weights = kernels + 9" in tab.text("#variables")
    tab.press("ArrowLeft")
    assert tab.text("#stepper-title") == "Thread (4,3,0) of block (0,0,1)"
    assert "for (int i" in tab.line()


def test_it_opens_on_a_wrong_value(view, show, save):
    text = CONV2D.read_text().replace("(row + i) * width", "(row + i) * outWidth")
    tab = show(view("conv2d", "--file", save(text)))
    assert "output[0][0][0]" in tab.text("#cell-title")
    assert tab.marked(buffer("input"), "read") == window(0, 5)
    assert tab.marked(buffer("input"), "outlined") == window(0, 7)
    assert "misses 5 needed" in tab.text(buffer("input"))
    assert re.search("obtained.*expected", tab.text(buffer("output")))
    tab.page.get_by_role("button", name="5 not needed").click()
    assert tab.line().startswith("sum += input[")
    assert "reads input[0][5] = 1.802" in tab.text("#story")


def test_a_cell_that_is_never_written_opens_on_the_thread_that_stopped(view, show, save):
    text = CONV2D.read_text().replace("col >= outWidth)", "col >= outWidth - 1)")
    tab = show(view("conv2d", "--file", save(text)))
    assert tab.marked(buffer("output"), "unwritten") == list(range(4, 40, 5))
    assert "thread (4,0,0) of block (0,0,0) writes nothing" in tab.text("#ways")
    assert "return;" in tab.line()


def test_code_that_cannot_be_stepped_still_shows_its_accesses(view, show, save):
    kernel = "namespace a {} __global__ void k(int* p) { namespace b = a; p[1] = 7; }"
    main = "int main() { int* p; cudaMalloc(&p, 8); k<<<1, 1>>>(p); cudaFree(p); }"
    tab = show(view(save(f"{kernel}\n{main}")))
    assert "writes p[1] = 7" in tab.text("#story")


def test_a_tiled_product(view, show):
    tab = show(view("matrix_mult_tiled", "--size", "n=3,k=40,p=4"))
    assert tab.fits("#buffers")
    tab.press("Home", "]")
    assert "the tiles are whole" in tab.line()
    assert "barrier" in tab.text("#story")
    tab.press("]")
    assert "everyone has read them" in tab.line()
    tab.press("[", "ArrowLeft", "w")
    assert tab.line().startswith("tile2[y][x] =")
    assert len(tab.marked(buffer("tile2"), "now")) == 32
    assert tab.page.locator("#ticks .barrier").count() == 4
    tab.page.get_by_role("button", name="write tile2").click()
    assert "32 words in 32 banks: no conflict" in tab.text("#request")


def test_a_race(view, show):
    tab = show(view("matrix_mult_tiled", "--file", WRONG / "matrix_mult_tiled.one_barrier.cu"))
    assert "while another writes it" in tab.text("#finding")
    assert tab.page.locator(".line .flag").all_inner_texts() == ["B", "A"]
    assert tab.marked("#block", "flagged") == [0, 1]
    assert "reads As[0][0]" in tab.text("#story")
    tab.page.locator('[data-key="side 1"]').click()
    assert "writes As[0][0]" in tab.text("#story")
    assert "t = 32" in tab.text("#variables")  # the next tile's write, not this one's


def test_an_overrun(view, show):
    tab = show(view(MISSING_GUARD))
    assert tab.text("#stepper-title") == "Thread (232,0,0) of block (3,0,0)"
    assert tab.line() == "data[i] = 2 * i;"
    assert tab.marked(buffer("data"), "outside") == list(range(1000, 1024))
    assert tab.marked(buffer("data"), "now") == [1000]
    assert tab.marked("#block", "faulty") == list(range(232, 256))


def test_sectors_banks_and_a_guessed_shape(view, show, save):
    tab = show(view(save(TRANSPOSE)))
    assert "32 lanes, 16 sectors" in tab.text("#request")
    tab.page.get_by_role("button", name="read tile").click()
    assert "32 words in one bank" in tab.text("#request")

    assert "points to a" in tab.text(f"{buffer('in')} h3")
    field = tab.page.locator(f"{buffer('in')} h3 input")
    assert field.input_value() == "4 × 32"
    field.fill("8")
    field.press("Enter")
    assert field.input_value() == "16 × 8"


def test_the_keyboard_is_enough(view, show):
    tab = show(view("conv2d"))
    tab.press("Home", "ArrowRight", "ArrowRight", "ArrowLeft")
    assert tab.line().startswith("const int row")
    tab.page.locator("#blocks .pictures").focus()
    before = tab.marked("#block", "chosen")[0]
    tab.press("PageDown", "Tab", "ArrowDown")
    assert tab.marked("#blocks", "chosen") == [1]
    assert tab.marked("#block", "chosen") == [before + 16]
    assert tab.line().startswith("const int row")

    background = "getComputedStyle(document.body).backgroundColor"
    light = tab.page.evaluate(background)
    tab.press("d")
    assert tab.page.evaluate(background) != light


def test_a_large_launch_is_run_again_on_the_same_input(view, show, save):
    tab = show(view(save(LARGE), "--block", "150", stdin="19990"))
    assert tab.text("#stepper-title") == "Thread (90,0,0) of block (199,0,0)"
    assert "sum = 435" in tab.text("#variables")
    assert "3 of 200 blocks" in tab.text("#coverage")
    assert tab.page.locator("#printed").text_content() == "n is 19990\n"
    tab.choose("#blocks", 198)
    assert "--block 198,0,0" in tab.text("#coverage")


def test_a_host_exercise_is_one_thread(view, show):
    tab = show(view("matrix_mult_cpu", "--file", WRONG / "matrix_mult_cpu.no_zero.cu"))
    assert tab.text("#stepper-title") == "The host"
    assert "nothing has written it" in tab.text("#story")


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("", "no fault"),
        ("return 3;", "status 3"),
        ("divide<<<0, 1>>>(1);", "divide never runs"),
        ("divide<<<1, 2>>>(1); divide<<<1, 2>>>(0); cudaDeviceSynchronize();", "by zero"),
    ],
)
def test_a_run_with_little_to_show(view, show, save, body, words):
    kernel = "__global__ void divide(int n) { volatile int part = 6 / n; }"
    tab = show(view(save(f"{kernel}\nint main() {{ {body} }}")))
    assert words in tab.text("#finding")
    tab.press("End", "w", "]", "ArrowLeft", "f", "n")


def test_stepping_leads_into_a_header(view, show):
    tab = show(view(FAULTS / "barriers.cu", "--", "barrierInEachBranch", "faulty"))
    assert tab.page.locator(".line .flag").all_inner_texts() == ["A", "B"]
    tab = show(view(FAULTS / "bounds.cu", "--", "missingGuard", "faulty"))
    tab.press("Home")
    assert tab.text("#files [aria-current=true]") == "cases.cuh"


def test_a_users_text_stays_text(view, show, save):
    markup = "</script></title><img src=x onerror=alert(1)><!-- $script"
    text = f'#include <cstdio>\n// {markup}\nint main() {{ puts("{markup}\\xff"); }}'
    name = "<img src=x onerror=alert(1)>&amp;.cu"
    tab = show(view(save(text, name)))
    assert tab.page.locator("img").count() == 0
    assert tab.text("#name") == name
    assert tab.page.title().startswith(name)
    assert markup in tab.text("#code")
    tab.page.get_by_role("button", name="Output").click()
    assert markup in tab.text("#printed")


def test_watch_keeps_the_page_and_the_place(lab, show, tmp_path):
    workspace = tmp_path / "work"
    lab("start", workspace)
    answer = workspace / CONV2D.relative_to(paths.ROOT)
    shutil.copy(CONV2D, answer)
    command = [workspace / "lab", "watch", "conv2d", "--view"]
    env = {name: value for name, value in os.environ.items() if name not in NO_SCREEN}
    streams = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, env=env, **streams) as watch:
        try:
            next(line for line in watch.stderr if b"Waiting" in line)
            tab = show(workspace / "build" / "view" / "watch.html")
            tab.choose("#block", 3)
            answer.write_text("#error")
            tab.page.wait_for_selector("#stale")
            answer.write_text(f"// saved again\n{CONV2D.read_text()}")
            tab.page.wait_for_selector("#code >> text=saved again")
            assert tab.marked("#block", "chosen") == [3]
            tab.page.close()
        finally:
            watch.send_signal(signal.SIGINT)
