"""./lab debug, with commands on its input, and the files that connect it to VS Code."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from lenet_labs import catalogue, paths
from lenet_labs.debugging import launcher

GUARD = paths.ROOT / "examples" / "missing_guard.cu"

TILES = """\
#include <stdio.h>
__device__ float twice(float x) {
    return 2 * x;
}
__global__ void reverse(float* data) {
    __shared__ float tile[4][16];
    extern __shared__ int more[];
    int t = threadIdx.x;
    tile[t / 16][t % 16] = twice(t);
    if (t < 3) more[t] = t + 7;
    __syncthreads();
    float sum = 0;
    for (int k = 0; k < 3; ++k) {
        sum += tile[3][k];
        __syncthreads();
    }
    if (blockIdx.x == 0 && t == 5) printf("sum %g\\n", sum);
    data[blockIdx.x * 64 + t] = sum;
}
__global__ void fill(float* data) {
    int i = blockIdx.x * 256 + threadIdx.x;
    data[i] = i;
}
int main() {
    float* data;
    cudaMalloc(&data, 4 << 20);
    reverse<<<2, 64, 12>>>(data);
    fill<<<4096, 256>>>(data);
    cudaFree(data);
}
"""

LOOP = """\
__global__ void work(float* data, int n) {
    int turns = 0;
    for (int k = 0; k < 9; ++k) {
        DEVICE;
    }
}
int main(int argc, char** argv) {
    float *data, host[8];
    cudaMalloc(&data, sizeof host);
    work<<<1, 2>>>(data, 8);
    for (int k = 0; k < 9; ++k) {
        HOST;
    }
}
"""


@pytest.fixture(scope="module")
def gdb():
    if obstacle := launcher.obstacle() if shutil.which("gdb") else "gdb is not installed":
        pytest.skip(obstacle)


@pytest.fixture
def debug(gdb, run):
    """debug(arguments, *commands) gives what it says at the start, then the answer to each."""

    def session(arguments, *commands, **options):
        merged = ("sh", "-c", 'exec "$0" debug "$@" 2>&1', paths.LAB)
        typed = "".join(f"{command}\n" for command in commands)
        said = run(*merged, *arguments, input=typed, **options).stdout
        assert not re.search("Traceback|Python Exception|cuda_sim|__closure|operator", said), said
        return [" ".join(answer.split()) for answer in said.split("(gdb) ")[:-1]]

    return session


def write(folder, text, name="program.cu"):
    (folder / name).write_text(text)
    return folder / name


def edited(folder, name, old, new):
    text = catalogue.find_exercise(name).path.read_text()
    assert old in text
    return write(folder, text.replace(old, new), f"{name}.cu")


# ---- Where it stops


def test_it_stops_in_the_thread_that_goes_wrong(debug):
    start, *answers = debug([GUARD], "p threadIdx", "p blockIdx.x", "p gridDim.x", "p data[i - 1]")
    assert "write past the end of `data`" in start
    assert "In kernel evens, block (3,0,0) thread (232,0,0), at missing_guard.cu:4" in start
    assert "n = 1000 i = 1000" in start
    assert "cuda thread (3,1,0)" in start
    assert answers == ["$1 = {x = 232, y = 0, z = 0}", "$2 = 3", "$3 = 4", "$4 = 1998"]


@pytest.mark.parametrize(
    ("device", "host", "why", "thread", "turn"),
    [
        ("data[2 * k + threadIdx.x] = 1", "", "past the end", 0, 4),
        ("int few[5] = {}; turns += few[k]", "", "index 5 is outside", 0, 5),
        ("turns += n / (k - 3)", "", "division by zero", 0, 3),
        ("if (k < 7) data[threadIdx.x == 0 ? 6 : k] = threadIdx.x", "", "two threads write", 1, 6),
        ("float v; if (k != 2) v = 1; data[threadIdx.x] = v", "", "never set", 0, 2),
        ("if (k < 3 || threadIdx.x) __syncthreads(); data[threadIdx.x] = 1", "", "barrier", 1, 3),
        ("", "if (k == 6) host[0] = data[0]", "device memory", None, 6),
        ("", "if (k == 2) *(volatile int*)0 = 1", "invalid address", None, 2),
        ("", "if (k == 7) work<<<1, 2000>>>(data, 8)", "never runs", None, 7),
    ],
)
def test_it_stops_in_the_very_turn_of_the_loop(debug, tmp_path, device, host, why, thread, turn):
    source = write(tmp_path, LOOP.replace("DEVICE", device).replace("HOST", host))
    start, answer = debug([source], "p k")
    assert why in start
    in_kernel = f"In kernel work, block (0,0,0) thread ({thread},0,0), at program.cu:4"
    assert ("In main, on the host, at program.cu:12" if host else in_kernel) in start
    assert answer == f"$1 = {turn}"


@pytest.mark.parametrize(
    ("device", "host", "where"),
    [("if (threadIdx.x) k = 0", "", "thread (1,0,0)"), ("", "k = 0", "on the host")],
)
def test_an_endless_loop_can_be_stepped(debug, tmp_path, device, host, where):
    source = write(tmp_path, LOOP.replace("DEVICE", device).replace("HOST", host))
    limits = {"SIM_THREAD_TIME_LIMIT": 0.3, "SIM_HOST_TIME_LIMIT": 0.3}
    start, *steps, again = debug([source], "next", "next", "continue", env=limits)
    assert f"{where}, at program.cu" in start
    assert f"{where}, at program.cu" in again
    assert {step.split()[0] for step in steps} == ({"11", "12"} if host else {"3", "4"})


def test_a_right_exercise_stops_at_its_first_line_and_shows_what_it_prints(debug, tmp_path):
    line = "float sum = 0;"
    source = edited(tmp_path, "conv2d", line, f'{line} printf("at %d %d\\n", row, col);')
    source.write_text("#include <stdio.h>\n" + source.read_text())
    start, index, printed = debug(["conv2d", "--file", source], "p blockDim", "until 26")
    assert "Nothing goes wrong" in start
    assert "thread (0,0,0), at conv2d.cu:15" in start
    assert index == "$1 = {x = 16, y = 16, z = 1}"
    assert printed.startswith("| at 0 0 26 ")


def test_wrong_values_stop_at_the_write_of_the_first_wrong_cell(debug, tmp_path):
    source = edited(tmp_path, "conv2d", "] = sum;", "] = sum + (row == 2 && col == 1);")
    start, cell = debug(["conv2d", "--file", source], "p row * 10 + col")
    assert "Wrong result" in start
    assert "block (0,0,0) thread (1,2,0), at conv2d.cu:26" in start
    assert cell == "$1 = 21"


def test_a_thread_that_writes_many_cells_stops_at_the_wrong_one(debug, tmp_path):
    store = "output[(filter * outHeight + row) * outWidth + col] = sum;"
    copies = "if (row + col + filter == 0) for (int k = 0; k < 4; ++k) output[k] = k == 2 ? 9 : 1;"
    source = edited(tmp_path, "conv2d", store, copies)
    case = ["--size", "height=2,width=2,kernelSize=1,kernelCount=1"]
    case += ["--input", "input=1", "--input", "kernels=1"]
    assert debug(["conv2d", "--file", source, *case], "p k")[1] == "$1 = 2"


# ---- Moving


def test_steps_stay_in_the_thread_and_in_its_own_code(debug, tmp_path):
    source = write(tmp_path, TILES)
    start, _, into, stack, out, *steps = debug(
        [source, "--thread", "5"], "until 9", "step", "backtrace", "finish", *["next"] * 17
    )
    assert "block (0,0,0) thread (5,0,0), at program.cu:6" in start
    assert "In twice, block (0,0,0) thread (5,0,0)" in into
    assert stack == "#0 twice at program.cu:3 #1 kernel reverse at program.cu:9"
    assert "thread (5,0,0), at program.cu:9" in out
    lines = [step.removeprefix("| sum 294 ").split()[0] for step in steps]
    assert lines == ["10", "11", "12", *["13", "14", "15"] * 3, "13", "17", "18", "19", "The"]
    assert steps[-3].startswith("| sum 294 ")


def test_variables_and_breakpoints_are_the_chosen_threads(debug, tmp_path):
    commands = ["break 14 if k == 2", "continue", "info locals", "p tile[3][1]", "p more"]
    commands += ["watch sum", "continue", "p sum", "delete", "finish", "p data[64 + t]"]
    _, _, hit, locals_, tile, more, _, _, total, _, _, stored = debug(
        [write(tmp_path, TILES), "--block", "1", "--thread", "40"], *commands
    )
    assert "Breakpoint 1. In kernel reverse, block (1,0,0) thread (40,0,0)" in hit
    assert locals_.startswith("tile = {{0, 2, 4, ")
    assert locals_.endswith("more = {7, 8, 9} t = 40 sum = 194 k = 2")
    assert (tile, more, total, stored) == ("$1 = 98", "$2 = {7, 8, 9}", "$3 = 294", "$4 = 294")


def test_it_goes_to_any_thread_forward_and_back(debug, tmp_path):
    commands = ["break 22", "cuda kernel 1 block (3906,0,0) thread (64,0,0)", "continue", "p i"]
    commands += ["cuda block 2", "next", "p i", "restart", "cuda thread (256,0,0)", "cuda lane 3"]
    commands += ["cuda kernel 7", "cuda kernel 0 block 0", "cuda thread", "info cuda kernels"]
    _, _, _, _, far, _, _, near, again, outside, misspelt, absent, _, focus, kernels = debug(
        [write(tmp_path, TILES)], *commands, timeout=60
    )
    assert (far, near) == ("$1 = 1000000", "$2 = 576")
    assert "block (2,0,0) thread (64,0,0), at program.cu:21" in again
    assert "no thread (256,0,0). Its threads go from (0,0,0) to (255,0,0)." in outside
    assert misspelt.startswith("Write it as")
    assert absent.startswith("There is no kernel 7")
    assert focus == "kernel 0, block (0,0,0) thread (0,0,0)"
    assert "kernel 1: fill, grid (4096,1,1), block (256,1,1)" in kernels


def test_the_host_leads_into_a_kernel(debug, tmp_path):
    commands = ["break 27", "run", "step", "break fill", "continue", "continue", "restart"]
    _, _, host, kernel, _, second, end, again = debug(
        [write(tmp_path, TILES), "--thread", "3"], *commands
    )
    assert "In main, on the host, at program.cu:27" in host
    assert re.search(r"In kernel reverse, block .*, at program.cu:6", kernel)
    assert re.search(r"In kernel fill, block .*, at program.cu:21", second)
    assert "The program has ended" in end
    assert "In kernel fill" in again


# ---- Calls


def test_paths_arguments_and_input_stay_text(debug, tmp_path):
    folder = tmp_path / 'it\'s a "$(folder)"'
    folder.mkdir()
    host = 'int n; if (scanf("%d", &n) == 1) puts(argv[1]); host[n] = 1'
    text = "#include <stdio.h>\n" + LOOP.replace("DEVICE", "").replace("HOST", host)
    arguments = [write(folder, text, "a b'.cu"), "--stdin", write(folder, "8", "in put")]
    start, number = debug([*arguments, "--", "$HOME; 'x'"], "p n", env={"TMPDIR": folder})
    assert "| $HOME; 'x'" in start
    assert "at a b'.cu:13" in start
    assert number == "$1 = 8"


def test_bad_calls_are_explained(gdb, lab, tmp_path):
    assert "has no block (4,0,0)" in lab("debug", GUARD, "--block", "4", status=2).stderr
    assert "error: " in lab("debug", write(tmp_path, "int main() { x; }"), status=1).stderr


@pytest.mark.parametrize(
    ("script", "advice"),
    [
        ("echo recent; echo 'ptrace: Operation not permitted.' >&2; exit 1", "ptrace is forbidden"),
        ("echo 'Python scripting is not supported' >&2", "with Python in it"),
    ],
)
def test_a_gdb_that_cannot_work_is_explained(lab, tmp_path, script, advice):
    write(tmp_path, f"#!/bin/sh\n{script}\n", "gdb").chmod(0o755)
    path = {"PATH": f"{tmp_path}:{os.environ['PATH']}"}
    assert advice in lab("debug", GUARD, env=path, status=2).stderr


# ---- VS Code


@pytest.fixture(scope="module")
def workspace(lab, tmp_path_factory):
    folder = tmp_path_factory.mktemp("editor") / "my labs"
    lab("start", folder, "--lab", "conv")
    return folder


def settings(workspace, name, file):
    """A file of .vscode, as VS Code fills it in while `file` is open."""
    text = (workspace / ".vscode" / name).read_text()
    values = {"workspaceFolder": workspace, "file": file, "fileDirname": file.parent}
    values["fileBasenameNoExtension"] = file.stem
    return json.loads(re.sub(r"\$\{(\w+)\}", lambda name: str(values[name[1]]), text))


def problems(run, workspace, label, file):
    """What the task's matchers find in its output: the file, the line and the severity."""
    tasks = settings(workspace, "tasks.json", file)["tasks"]
    task = next(task for task in tasks if task["label"].startswith(label))
    done = run(task["command"], *task["args"], cwd=task["options"]["cwd"], status=None)
    found = set()
    for matcher in task["problemMatcher"]:
        pattern = matcher["pattern"]
        for match in re.finditer(pattern["regexp"], done.stdout + done.stderr, re.MULTILINE):
            path = Path(matcher["fileLocation"][1], match[pattern["file"]])
            severity = match[pattern["severity"]] or matcher["severity"]
            found.add((path, int(match[pattern["line"]]), severity))
    return found


def conv2d_in(workspace, old, new):
    folder = workspace / catalogue.find_exercise("conv2d").relative_path.parent
    return edited(folder, "conv2d", old, new)


def test_the_errors_of_a_check_link_to_their_lines(run, workspace):
    file = conv2d_in(workspace, "float sum = 0;", "float sum = zero;")
    assert problems(run, workspace, "Check", file) == {(file, 22, "error")}
    file = conv2d_in(workspace, "col + j]", "col + j + 1]")
    assert problems(run, workspace, "Check", file) == {(file, 25, "error"), (file, 26, "error")}


def test_the_errors_of_a_run_link_to_their_lines(run, workspace):
    leaky = GUARD.read_text().replace("cudaFree(data);", "")
    file = write(workspace / "examples", leaky, "my test.cu")
    assert problems(run, workspace, "Run", file) == {(file, 4, "error"), (file, 10, "warning")}
    file.write_text(leaky.replace("2 * i", "2 * j"))
    assert problems(run, workspace, "Run", file) == {(file, 4, "error")}


def test_an_older_workspace_gets_the_editors_files(lab, workspace):
    shutil.rmtree(workspace / ".vscode")
    lab("start", workspace, "--update")
    assert (workspace / ".vscode" / "launch.json").is_file()


class Editor:
    """Says to the debugger what the C/C++ extension says."""

    def __init__(self, process):
        self.process, self.token = process, 1000

    def read_until(self, start):
        for line in self.process.stdout:
            assert "Python Exception" not in line
            assert not re.match(r"~.*simDebugPause", line)
            assert not line.startswith("=thread-group-exited")  # it would end the session
            if line.startswith(start):
                return line
            assert not re.match(r"\*stopped|\d+\^", line), "an answer that nothing waits for"
        raise AssertionError(f"the debugger ended before {start}")

    def ask(self, command):
        self.token += 1
        print(f"{self.token}{command}", file=self.process.stdin, flush=True)
        answer = self.read_until(f"{self.token}^")
        assert "^error" not in answer
        return answer

    def move(self, command):
        self.ask(command)
        self.read_until("*stopped")
        return self.ask("-stack-list-frames --thread 1 0 1000")

    def launch(self, configuration):
        self.read_until("(gdb)")
        self.ask("-gdb-set mi-async on")
        for command in configuration["setupCommands"]:
            self.ask(command["text"])
        self.ask("-gdb-set stop-on-solib-events 1")
        self.ask(f'-file-exec-and-symbols "{configuration["program"]}"')
        self.ask('-interpreter-exec console "show architecture"')
        self.ask("-break-insert -f main")


def test_the_launch_configuration_debugs_the_open_exercise(gdb, workspace):
    file = conv2d_in(workspace, "col + j]", "col + j + 1]")
    (configuration,) = settings(workspace, "launch.json", file)["configurations"]
    pipe = configuration["pipeTransport"]
    command = [pipe["pipeProgram"], *pipe["pipeArgs"], f"{pipe['debuggerPath']} --interpreter=mi"]
    streams = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, cwd=pipe["pipeCwd"], text=True, **streams) as process:
        editor = Editor(process)
        editor.launch(configuration)
        stack = editor.move("-exec-run")
        assert stack.count("frame={") == 1
        assert f'file="{file}",line="25"' in stack
        level = re.search(r'level="(\d+)"', stack)[1]
        frame = f"--thread 1 --frame {level}"
        names = re.findall(r'name="(\w+)"', editor.ask(f"-stack-list-variables {frame} 0"))
        assert {"threadIdx", "input", "sum", "j"} <= set(names)
        assert not [name for name in names if name.startswith("_")]
        assert 'value="2"' in editor.ask(f'-var-create {frame} - * "j"')

        stack = editor.move('-interpreter-exec console "cuda block (0,0,0) thread (1,0,0)"')
        assert re.search(r'thread \(1,0,0\)".*line="14"', stack)
        assert 'line="15"' in editor.move("-exec-next --thread 1")
        editor.ask("-break-insert -f conv2d.cu:26")
        assert re.search(r'thread \(1,0,0\)".*line="26"', editor.move("-exec-continue"))
        editor.ask("-gdb-exit")
    assert process.returncode == 0
