"""The files that connect a workspace to VS Code: its tasks, and its launch configuration."""

import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from lenet_labs import catalogue, paths
from solutions import edited

GUARD = paths.ROOT / "examples" / "missing_guard.cu"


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
    file = workspace / catalogue.find_exercise("conv2d").relative_path
    file.write_text(edited("conv2d", (old, new)))
    return file


def test_the_errors_of_a_check_link_to_their_lines(run, workspace):
    file = conv2d_in(workspace, "float sum = 0;", "float sum = zero;")
    assert problems(run, workspace, "Check", file) == {(file, 22, "error")}
    file = conv2d_in(workspace, "col + j]", "col + j + 1]")
    assert problems(run, workspace, "Check", file) == {(file, 25, "error"), (file, 26, "error")}


def test_the_errors_of_a_run_link_to_their_lines(run, save, workspace):
    leaky = GUARD.read_text().replace("cudaFree(data);", "")
    file = save(leaky, workspace / "examples" / "my test.cu")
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
