"""./lab check with a student's own sizes and values, and with all that their code printed."""

import re
import shlex

import pytest

from lenet_labs import paths
from solutions import edited

HANDOUTS = "".join(page.read_text() for page in sorted((paths.ROOT / "handouts").glob("0*.md")))
COMMANDS = re.findall(r"^\./lab (check \w+ --size .*)", HANDOUTS.replace("\\\n", ""), re.MULTILINE)
PRODUCT = ("check", "matrix_mult_cpu", "--size", "n=2", "--input", "M2=5,6,7,8")


def numbers_of(name, printed):
    (paragraph,) = [each for each in printed.split("\n\n") if each.split()[0] == name]
    return [float(word) for word in paragraph.split()[1:]]


@pytest.mark.parametrize("command", COMMANDS, ids=lambda command: command.split()[1])
def test_each_case_that_a_handout_suggests_can_be_tried(lab, command):
    assert "PASS" in lab(*shlex.split(command), "--backend", "sim").stdout


def test_the_arrays_are_printed(lab):
    printed = lab(*PRODUCT, "--input", "M1=1,2,3,4").stdout
    assert numbers_of("M1", printed) == [1, 2, 3, 4]
    assert numbers_of("Mout", printed) == [19, 22, 43, 50]
    assert "only n 2" in printed


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("1,2\r\n3,4\r\n", "utf-8-sig"),
        ("[[1., 2.],\n [3., 4.]]", "utf-16"),
        ("1\t2\n\n3;4", "ascii"),
    ],
)
def test_values_can_come_from_a_file(lab, tmp_path, text, encoding):
    (tmp_path / "my values.csv").write_bytes(text.encode(encoding))
    printed = lab(*PRODUCT, "--input", "M1=my values.csv", cwd=tmp_path).stdout
    assert numbers_of("Mout", printed) == [19, 22, 43, 50]


@pytest.mark.parametrize(
    ("exercise", "option", "cause"),
    [
        ("conv2d", "--size=rows=3", "has only height, width, kernelSize, kernelCount"),
        ("conv2d", "--size=height", "give a name and its value"),
        ("conv2d", "--size=height=2.5", "a whole number"),
        ("conv2d", "--size=height=-4", "a whole number"),
        ("conv2d", "--size=kernelSize=9", "`output` would have no cells"),
        ("conv2d", "--size=height=90000,width=90000", "over 500,000 cells"),
        ("conv2d", "--input=output=1", "the inputs of conv2d are: input, kernels"),
        ("conv2d", "--input=kernels=0,5;1,5", "has 4 values.*needs 18.*with a point"),
        ("conv2d", "--input=kernels=nan", "`nan` is not a number"),
        ("conv2d", "--input=kernels=absent.txt", "absent.txt: No such file"),
        ("loss_backward", "--input=labels=0.5", "whole numbers only"),
        ("matrix_mult", "--size=n=400,k=400,p=400", "too much arithmetic"),
        ("matrix_add", "--size=block.x=0", "at least 1"),
        ("conv", "--size=height=8", "one exercise"),
    ],
)
def test_a_case_that_does_not_fit_is_refused_with_the_cause(lab, exercise, option, cause):
    assert re.search(cause, lab("check", exercise, option, status=2).stderr)


def test_a_wrong_result_gets_its_facts_and_no_guess(check):
    source = edited("matrix_mult", ("M2[i * p + col]", "M2[col * k + i]"))
    sizes = {"n": 2, "k": 2, "p": 2}
    result = check("matrix_mult", source, sizes=sizes, inputs={"M1": [1], "M2": [5, 6, 7, 8]})
    assert (result.status, result.mistakes) == ("fail", [])
    assert result.fact.summary == "Mout[0][0] is 11, and should be 12"


def test_all_that_was_printed_can_be_seen(lab, tmp_path):
    line = 'printf("value %d %0200d\\n", index, 0); if (index < count)'
    (tmp_path / "mine.cu").write_text(edited("tanh", ("if (index < count)", line)))
    command = ("check", "tanh", "--file", tmp_path / "mine.cu", "--size", "count=90")
    assert "--printed shows all" in lab(*command, status=None).stdout
    printed = lab(*command, "--printed", status=None).stdout
    assert f"value 89 {0:0200}" in printed
