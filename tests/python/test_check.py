"""./lab check: its verdicts, its report, and what a student's code cannot do to it."""

import json
import re

import pytest

from lenet_labs import catalogue, paths
from lenet_labs.checking import Verdict, report
from lenet_labs.checking.finding import Finding
from lenet_labs.grading import feedback
from lenet_labs.workspace import contents, writing
from solutions import edited

EXERCISES = pytest.mark.parametrize("exercise", catalogue.exercises(), ids=lambda each: each.name)
TANH = catalogue.find_exercise("tanh")
TANH_START = (
    '#include "exercises.hpp"\n#include <unistd.h>\nvoid launchTanh(float* data, int count) {\n'
)


@pytest.fixture(scope="module")
def stubs():
    return contents.generate()


@pytest.fixture(scope="module")
def untouched_workspace(tmp_path_factory):
    writing.create(folder := tmp_path_factory.mktemp("workspace"))
    return folder


@EXERCISES
def test_the_solution_passes_with_no_warning(check, exercise):
    result = check(exercise.name, exercise.path.read_bytes(), seed=7)
    assert (result.status, result.warnings, result.findings) == ("pass", [], []), report.render(
        result
    )


@pytest.mark.full
@EXERCISES
def test_the_solution_passes_whatever_the_seed(check, exercise):
    for seed in (0, 2026, 2**63 - 1):
        assert check(exercise.name, exercise.path.read_bytes(), seed).status == "pass"


@EXERCISES
def test_the_stub_compiles_and_is_todo(check, stubs, exercise):
    assert check(exercise.name, stubs[exercise.relative_path.as_posix()]).status == "todo"


def test_a_failure_gives_the_facts_then_the_mistake_then_what_to_do(lab, tmp_path):
    source = edited("conv2d", ("width + col + j]", "width + col + j + filter * height * width]"))
    (tmp_path / "mine.cu").write_text(source)
    done = lab("check", "conv2d", "--file", "mine.cu", "--json", "out.json", status=1, cwd=tmp_path)

    parts = [
        "conv2d  FAIL",
        "Checked mine.cu",
        "output[1][0][0] is",
        "block (0,0,1) thread (0,0,0)",
        "read past the end of `input`",
        "| sum += input[",
        "Likely mistake: The input is indexed by filter",
        "output[1]",
        "expected",
        "hint conv2d",
    ]
    assert re.search(".*".join(map(re.escape, parts)), done.stdout, re.DOTALL), done.stdout
    assert len(done.stdout.splitlines()) <= 30
    assert "\033" not in done.stdout

    (entry,) = json.loads((tmp_path / "out.json").read_text())["exercises"]
    assert [mistake["id"] for mistake in entry["mistakes"]] == ["input-indexed-by-filter"]
    finding = entry["findings"][0]
    assert (finding["kind"], finding["file"]) == ("out-of-bounds", str(tmp_path / "mine.cu"))
    assert "sum += input[" in source.splitlines()[finding["line"] - 1]


def test_nothing_is_named_when_nothing_fits(check):
    result = check("tanh", edited("tanh", ("return tanhf(M);", "return sinf(3 * M) / 2 + 0.1f;")))
    assert (result.status, result.mistakes) == ("fail", [])
    assert "expected" in report.render(result)


def test_a_sum_with_no_starting_value_is_named_after_more_arithmetic(check):
    unset = ("const float mean = (", "float sum;\n const float mean = (sum + ")
    result = check("mean_pool", edited("mean_pool", unset))
    assert [mistake.id for mistake in result.mistakes] == ["unset-variable"]


def test_an_answer_that_is_right_only_at_the_labs_size_says_so(check):
    result = check("mean_pool", edited("mean_pool", ("top + width", "top + 28")))
    assert result.own_size_passed
    assert [mistake.id for mistake in result.mistakes] == ["stale-size"]


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (("tanhf(M);", "tanhf(M)"), "expected"),
        (("cudaTanh<<<", "cudaTan<<<"), "cudaTan"),
        (("threads>>>(data, count)", "threads>>>(count)"), "conversion|matching"),
    ],
)
def test_a_compile_error_starts_with_the_students_line(check, change, words):
    source = edited("tanh", change)
    result = check("tanh", source)
    first = result.compile_errors[0]
    assert result.status == "build-error"
    assert change[1] in source.splitlines()[first.line - 1]
    assert re.search(words, first.message)


def test_a_changed_signature_is_named(check):
    result = check(
        "tanh", edited("tanh", ("launchTanh(float* data, int", "launchTanh(float* data, long"))
    )
    assert result.status == "build-error"
    assert "must define launchTanh" in result.compile_errors[0].message


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "latin-1"])
def test_a_file_passes_however_it_was_saved(check, encoding):
    source = "// Écrit en TP\n" + TANH.path.read_text()
    assert check("tanh", source.replace("\n", "\r\n").encode(encoding)).status == "pass"


@pytest.mark.parametrize(
    ("body", "kind"),
    [
        ("exit(0);", "crash"),
        ("_exit(0);", "crash"),
        ("throw 1;", "crash"),
        ("*(volatile int*)8 = 1;", "crash"),
        ("for (volatile int i = 0;; ++i) {}", "timeout"),
        ('for (;;) puts("PASS");', "timeout"),
    ],
)
def test_a_run_that_does_not_return_fails(check, body, kind):
    result = check("tanh", TANH_START + body + "}")
    assert (result.status, result.findings[0].kind) == ("fail", kind)


def test_no_number_of_warnings_hides_an_error(check, backend):
    if backend == "cuda":
        pytest.skip("what the simulator warns of here is an error on a GPU")
    launch = "cudaTanh<<<"
    warnings = "cudaEventRecord(nullptr);\n" * 25
    late_error = "cudaMemset(nullptr, 0, 4);\n"
    assert check("tanh", edited("tanh", (launch, warnings + launch))).status == "pass"
    result = check("tanh", edited("tanh", (launch, warnings + late_error + launch)))
    assert result.status == "fail"
    assert "is a null pointer" in report.render(result)
    assert [remark["severity"] for remark in feedback.of(result).remarks].count("error") == 1


def leaving_report(text):
    """The solution of tanh, with `text` in the place of the simulator's report. None for none."""
    writing = f"""FILE* file = fopen(getenv("SIM_JSON"), "w");
        fputs(R"json({text})json", file);
        fclose(file);"""
    ending = (
        f"struct Last {{ ~Last() {{ {writing if text is not None else ''} _exit(0); }} }} last;"
    )
    return f"#include <stdio.h>\n#include <unistd.h>\n{TANH.path.read_text()}\n{ending}"


@pytest.mark.parametrize(
    "text",
    [
        None,
        '{"format": 1, "findings": [',
        '{"format": 1}',
        '{"format": 2, "findings": []}',
        '{"format": 1, "findings": [7]}',
        '{"format": 1, "findings": [{"kind": "novel", "severity": "warning"}]}',
        '{"format": 1, "findings": [{"kind": "leak", "severity": "warning", "reason": "novel"}]}',
    ],
)
def test_a_report_that_is_missing_or_damaged_fails(check, text):
    result = check("tanh", leaving_report(text))
    assert (result.status, [finding.kind for finding in result.findings]) == ("fail", ["crash"])


@pytest.mark.parametrize("junk", [None, -3, True, "\033[2J" * 999, ["\033", 5] * 99, {"a": 1}])
def test_a_finding_may_hold_anything(junk):
    fields = ("kind", "severity", "file", "line", "summary", "circumstances", "cause", "case")
    finding = Finding.parse(dict.fromkeys(fields, junk), TANH.path)
    result = Verdict("tanh", "fail", TANH.path, 1, "the simulator", findings=[finding])
    kept = feedback.of(result)
    assert (finding.severity, finding.line) == ("error", 0)
    assert "\033" not in kept.text + kept.remarks[0]["message"]
    assert len(kept.text.splitlines()) <= 30


def test_a_mistake_gives_its_findings_advice_once(check):
    result = check("tanh", edited("tanh", ("< count", "<= count")))
    (mistake,) = result.mistakes
    assert (mistake.id, mistake.message) == ("missing-guard", result.findings[0].advice)
    assert report.render(result).count("The bounds guard") == 1


def test_exiting_at_a_launch_that_outgrows_its_block_is_still_a_warning(check):
    source = """__global__ void add(const float* a, const float* b, float* c) {
        const int i = blockIdx.x * blockDim.x + threadIdx.x;
        c[i] = a[i] + b[i]; }
    void launchMatrixAdd(const float* a, const float* b, float* c, int n, int p, dim3) {
        add<<<n, p>>>(a, b, c);
        if (cudaGetLastError() != cudaSuccess) exit(1); }"""
    result = check("matrix_add", source)
    assert result.status == "pass"
    assert [each.id for each in result.warnings] == ["launch-too-large", "block-ignored"]


def test_work_done_on_the_host_earns_nothing(check):
    body = """float* copy = new float[count];
        cudaMemcpy(copy, data, 4 * count, cudaMemcpyDeviceToHost);
        for (int i = 0; i < count; ++i) copy[i] = tanhf(copy[i]);
        cudaMemcpy(data, copy, 4 * count, cudaMemcpyHostToDevice);
        delete[] copy;
        idle<<<1, 1>>>(); }"""
    result = check("tanh", "__global__ void idle() {}\n" + TANH_START + body)
    assert [mistake.id for mistake in result.mistakes] == ["no-kernel"]


def test_an_exercise_reaches_no_stand_in_but_those_it_needs(check):
    source = """
    void launchMatrixMultTiled(const float* a, const float* b, float* c, int n, int k, int p) {
        launchMatrixMult(a, b, c, n, k, p, dim3(16, 16)); }"""
    result = check("matrix_mult_tiled", source)
    assert result.status == "fail"
    assert "calls exercise matrix_mult" in result.findings[0].summary


def test_an_exercise_cannot_link_to_the_reference(check):
    source = """namespace lab::reference {
        template <class T> void matrixMult(const T*, const T*, T*, int, int, int); }
    void MatrixMult(float* a, float* b, float* c, int n) {
        lab::reference::matrixMult<float>(a, b, c, n, n, n); }"""
    assert "undefined reference" in check("matrix_mult_cpu", source).compile_errors[0].message


@pytest.mark.parametrize(
    ("header", "call"),
    [
        ("cublas_v2.h", "cublasCreate(nullptr)"),
        ("curand.h", "curandCreateGenerator(nullptr, CURAND_RNG_PSEUDO_DEFAULT)"),
    ],
)
def test_an_answer_cannot_call_a_library_that_it_would_lack_on_a_gpu(check, header, call):
    source = f"""#include "exercises.hpp"
        #include <{header}>
        void launchMatrixMult(const float*, const float*, float*, int, int, int, dim3) {{
            {call};
        }}"""
    (error,) = check("matrix_mult", source).compile_errors
    assert "undefined reference" in error.message and call.split("(")[0] in error.message


@pytest.mark.parametrize(
    ("name", "plain", "launch"),
    [
        ("matrix_mult_tiled", "matrix_mult", "launchMatrixMult"),
        ("conv2d_tiled", "conv2d", "launchConv2D"),
    ],
)
def test_a_tiled_exercise_needs_reuse(check, name, plain, launch):
    source = edited(plain, (f"void {launch}(", f"void {launch}Tiled("))
    source = re.sub(r",\s+dim3 block\) \{", ") { dim3 block(16, 16);", source)
    assert [mistake.id for mistake in check(name, source).mistakes] == ["no-reuse"]


def test_a_labs_program_says_what_it_lacks(run, tmp_path):
    workspace = tmp_path / "my labs"
    writing.create(workspace)

    def lenet(*arguments, status):
        data = ("--weights", "assets/weights/mnist.safetensors", "--data", "assets/digits")
        return run(
            workspace / "lab", "run", "lenet", *arguments, *data, status=status, cwd=workspace
        )

    def write(name, source):
        (workspace / catalogue.find_exercise(name).relative_path).write_text(source)

    assert "exercise pad_input is not written yet" in lenet("eval", status=1).stderr
    write("pad_input", "this is not C++")
    assert "exercise pad_input does not compile" in lenet("eval", status=1).stderr

    write("conv_forward", edited("conv_forward"))
    done = lenet("eval", "--fill-in", status=0)
    assert "10 of 10 right" in done.stdout
    filled = re.findall(r"Filled in by the CPU reference: (\w+)", done.stderr)
    assert filled == ["pad_input", "tanh_forward", "pool_forward", "dense_forward", "softmax"]

    write("conv_forward", edited("conv_forward", ("channel < inChannels", "channel < 1")))
    said = lenet("compare", "--fill-in", status=1).stdout
    assert "The first to depart from the reference is conv2. Next: ./lab check conv_forward" in said


@pytest.mark.parametrize(
    "arguments",
    [
        ("matrix", 20, "--sweep", "ladder"),
        ("matrix", 3, 5, "--op", "add", "--print", "all"),
        ("conv", "--tiled"),
        ("conv", "--input", "constant", "--filters", "identity"),
        ("lenet", "compare", "--weights", "assets/weights/mnist.safetensors"),
        ("lenet", "train", "--epochs", 1, "--model", "conv 2@3, tanh, meanpool 2, dense 4"),
    ],
    ids=lambda arguments: " ".join(map(str, arguments[:4])),
)
def test_stand_ins_alone_give_right_results(run, untouched_workspace, arguments):
    data = "assets/digits" if "compare" in arguments else paths.ROOT / "tests/data/release_1"
    command = [untouched_workspace / "lab", "run", *arguments, "--fill-in"]
    done = run(*command, env={"LENET_DATA": data}, cwd=untouched_workspace)
    assert "Filled in by the CPU reference" in done.stderr and "WRONG" not in done.stdout
