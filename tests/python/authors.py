"""Seeded answers that pass: written honestly, each author with their own habits, or copied.

The choices lean to what a textbook does, so that honest answers are often much alike.
"""

import random
import re

from lenet_labs import catalogue

_NAMES = {
    "ROW": ["row", "i", "r", "ligne", "y"],
    "COL": ["col", "j", "c", "colonne", "x"],
    "MAP": ["map", "f", "ch", "z", "plane"],
    "ID": ["idx", "index", "id", "tid", "pos"],
    "SUM": ["sum", "acc", "total", "somme", "value"],
    "U": ["u", "a", "ki", "dy", "m"],
    "V": ["v", "b", "kj", "dx", "q"],
    "OH": ["outH", "outHeight", "oh", "h_out"],
    "OW": ["outW", "outWidth", "ow", "w_out"],
    "GRID": ["grid", "blocks", "numBlocks", "dimGrid"],
    "THREADS": ["threads", "blockSize", "dimBlock", "tpb"],
    "GX": ["gx", "blocksX", "nx"],
    "GY": ["gy", "blocksY", "ny"],
    "PTR": ["src", "start", "window", "base"],
    "LEFT": ["As", "tileA", "s1", "left"],
    "RIGHT": ["Bs", "tileB", "s2", "right"],
    "TX": ["tx", "lx", "localCol"],
    "TY": ["ty", "ly", "localRow"],
    "UP": ["divUp", "ceilDiv", "cdiv"],
}
_ROLE = re.compile(rf"\b({'|'.join(_NAMES)})\b")
_BLOCK = re.compile(r"^ *// SOLUTION BEGIN.*?// SOLUTION END\n", re.MULTILINE | re.DOTALL)
_COMMENTS = ["one thread, one cell", "check the bounds", "as in the lecture", "works now", "index"]


class _Author:
    """Each exercise's method gives the lines of each block of its file."""

    def __init__(self, seed):
        self.random = random.Random(f"honest {seed}")
        self.habits = {}

    def pick(self, *options):
        """The first is twice as likely as the second, and so on."""
        return self.random.choices(options, [1 / rank for rank in range(1, len(options) + 1)])[0]

    def habit(self, name, *options):
        if name not in self.habits:
            self.habits[name] = self.pick(*range(len(options)))
        return options[self.habits[name]]

    def let(self, name, value, kind="int"):
        return f"{self.habit('const', '', 'const ')}{kind} {name} = {value};"

    def index(self, axis):
        block, size, thread = (f"{each}.{axis}" for each in ("blockIdx", "blockDim", "threadIdx"))
        forms = [f"{block} * {size} + {thread}", f"{thread} + {block} * {size}"]
        forms += [f"{size} * {block} + {thread}", f"{thread} + {size} * {block}"]
        return self.habit("index", *forms)

    def at(self, row, width, col):
        row = f"({row})" if " " in row else row
        forms = f"{row} * {width} + {col}", f"{col} + {row} * {width}", f"{width} * {row} + {col}"
        return self.habit("at", *forms)

    def up(self, count, size):
        forms = [f"({count} + {size} - 1) / {size}", f"({count} - 1) / {size} + 1"]
        forms += [f"(int)ceil((float)({count}) / {size})", f"UP({count}, {size})"]
        return self.habit("up", *forms, f"({count}) / {size} + 1")

    def loop(self, name, end, body):
        step = self.habit("step", f"{name}++", f"++{name}")
        return [f"for (int {name} = 0; {name} < {end}; {step}) {{", *_indented(body), "}"]

    def add(self, term):
        return self.habit("add", f"SUM += {term};", f"SUM = SUM + {term};")

    def zero(self):
        return f"float SUM = {self.habit('zero', '0.0f', '0', '0.0', '0.f')};"

    def guarded(self, limits, body):
        inside = " && ".join(f"{name} < {end}" for name, end in limits)
        outside = " || ".join(f"{name} >= {end}" for name, end in limits)
        wrapped = [f"if ({inside}) {{", *_indented(body), "}"]
        return self.habit("guard", wrapped, [f"if ({outside}) return;", *body])

    def cell(self, rows, columns, body):
        lines = [self.let("ROW", self.index("y")), self.let("COL", self.index("x"))]
        self.random.shuffle(lines)
        return lines + self.guarded([("ROW", rows), ("COL", columns)], body)

    def launch(self, kernel, grid, block, arguments):
        wait = ["cudaDeviceSynchronize();"]
        report = ["cudaError_t err = cudaGetLastError();"]
        report += ['if (err != cudaSuccess) printf("%s\\n", cudaGetErrorString(err));']
        after = self.habit("after", [], wait, report, report + wait)
        return [f"{kernel}<<<{grid}, {block}>>>({arguments});", *after]

    def grid(self, columns, rows, block, depth=""):
        x, y = self.up(columns, f"{block}.x"), self.up(rows, f"{block}.y")
        z = f", {depth}" if depth else ""
        named = [self.let("GX", x), self.let("GY", y), f"dim3 GRID(GX, GY{z});"]
        fields = ["dim3 GRID;", f"GRID.x = {x};", f"GRID.y = {y};"]
        fields += [f"GRID.z = {depth};"] if depth else []
        assigned = [f"dim3 GRID = dim3({x}, {y}{z});"]
        return self.habit("grid", [f"dim3 GRID({x}, {y}{z});"], named, assigned, fields)

    def store(self, array, place, value):
        named = [self.let("ID", place), f"{array}[ID] = {value};"]
        return self.pick([f"{array}[{place}] = {value};"], named)

    def matrix_add(self):
        at = self.at("ROW", "p", "COL")
        body = self.pick(
            [self.let("ID", at), "Mout[ID] = M1[ID] + M2[ID];"],
            [f"Mout[{at}] = M1[{at}] + M2[{at}];"],
            [self.let("ID", at), self.let("SUM", "M1[ID] + M2[ID]", "float"), "Mout[ID] = SUM;"],
        )
        launch = self.launch("cudaMatrixAdd", "GRID", "block", "M1, M2, Mout, n, p")
        return self.cell("n", "p", body), self.grid("p", "n", "block") + launch

    def matrix_mult(self):
        left, right = f"M1[{self.at('ROW', 'k', 'U')}]", f"M2[{self.at('U', 'p', 'COL')}]"
        named = [self.let("LEFT", left, "float"), self.let("RIGHT", right, "float")]
        before, step = self.pick(
            ([], [self.add(f"{left} * {right}")]),
            ([], [*named, self.add("LEFT * RIGHT")]),
            (["const float* PTR = M1 + ROW * k;"], [self.add(f"PTR[U] * {right}")]),
            ([], [f"SUM = fmaf({left}, {right}, SUM);"]),
        )
        body = [*before, self.zero(), *self.loop("U", "k", step)]
        body += self.store("Mout", self.at("ROW", "p", "COL"), "SUM")
        launch = self.launch("cudaMatrixMult", "GRID", "block", "M1, M2, Mout, n, k, p")
        return self.cell("n", "p", body), self.grid("p", "n", "block") + launch

    def matrix_mult_tiled(self):
        x, y = self.pick(("TX", "TY"), ("threadIdx.x", "threadIdx.y"))
        lines = self.pick(
            ["__shared__ float LEFT[TILE][TILE];", "__shared__ float RIGHT[TILE][TILE];"],
            ["__shared__ float LEFT[TILE][TILE], RIGHT[TILE][TILE];"],
        )
        if x == "TX":
            lines += [self.let("TX", "threadIdx.x"), self.let("TY", "threadIdx.y")]
        col, row = self.pick(
            (self.at("blockIdx.x", "TILE", x), self.at("blockIdx.y", "TILE", y)),
            (self.index("x"), self.index("y")),
        )
        lines += [self.let("ROW", row), self.let("COL", col), self.zero()]
        start = self.pick("V * TILE", "V")
        step = []
        across, down = f"{start} + {x}", f"{start} + {y}"
        if self.pick(False, True):
            step, across, down = [self.let("GX", across), self.let("GY", down)], "GX", "GY"
        form = self.pick(
            ["if ({test}) {cell} = {value};", "else {cell} = 0;"],
            ["{cell} = ({test}) ? {value} : 0;"],
            ["{cell} = 0;", "if ({test}) {cell} = {value};"],
        )
        for tile, test, value in (
            ("LEFT", f"ROW < n && {across} < k", f"M1[{self.at('ROW', 'k', across)}]"),
            ("RIGHT", f"{down} < k && COL < p", f"M2[{self.at(down, 'p', 'COL')}]"),
        ):
            step += [each.format(test=test, cell=f"{tile}[{y}][{x}]", value=value) for each in form]
        product = self.loop("U", "TILE", [self.add(f"LEFT[{y}][U] * RIGHT[U][{x}]")])
        step += ["__syncthreads();", *product, "__syncthreads();"]
        if start == "V":
            lines += ["for (int V = 0; V < k; V += TILE) {", *_indented(step), "}"]
        else:
            lines += self.loop("V", self.up("k", "TILE"), step)
        store = self.store("Mout", self.at("ROW", "p", "COL"), "SUM")
        launch = ["dim3 THREADS(TILE, TILE);", *self.grid("p", "n", "THREADS")]
        launch += self.launch("cudaMatrixMultTiled", "GRID", "THREADS", "M1, M2, Mout, n, k, p")
        return lines + self.guarded([("ROW", "n"), ("COL", "p")], store), launch

    def _over_maps(self, kernel, arguments, sizes, maps, compute, result):
        """A thread for each pixel of `maps` maps, whose height and width are `sizes`."""
        sides = [self.let("OH", sizes[0]), self.let("OW", sizes[1])]
        pixel = self.at("ROW", "OW", "COL")
        place = self.pick(f"MAP * OH * OW + {pixel}", "(MAP * OH + ROW) * OW + COL")
        body = compute + self.store("output", place, result)
        if self.pick(True, True, False):
            lines = [self.let("MAP", "blockIdx.z"), *self.cell("OH", "OW", body)]
            side = self.habit("side", 16, 8, 32)
            launch = [f"dim3 THREADS({side}, {side});", *self.grid("OW", "OH", "THREADS", maps)]
        else:
            split = [
                self.let("ROW", "TX / OW"),
                self.let("COL", self.pick("TX % OW", "TX - ROW * OW")),
            ]
            lines = [self.let("MAP", "blockIdx.y"), self.let("TX", self.index("x"))]
            lines += self.guarded([("TX", "OH * OW")], split + body)
            launch = [self.let("THREADS", self.habit("threads", 256, 128, 512))]
            launch += [f"dim3 GRID({self.up('OH * OW', 'THREADS')}, {maps});"]
        return sides + lines, sides + launch + self.launch(kernel, "GRID", "THREADS", arguments)

    def conv2d(self):
        pixel = f"input[{self.at('ROW + U', 'width', self.pick('(COL + V)', 'COL + V'))}]"
        inside = self.at("U", "kernelSize", "V")
        before, weight = self.pick(
            ([], f"kernels[MAP * kernelSize * kernelSize + {inside}]"),
            (["const float* PTR = kernels + MAP * kernelSize * kernelSize;"], f"PTR[{inside}]"),
            ([], "kernels[(MAP * kernelSize + U) * kernelSize + V]"),
            ([self.let("PTR", "MAP * kernelSize * kernelSize")], f"kernels[PTR + {inside}]"),
        )
        named = [self.let("LEFT", pixel, "float"), self.let("RIGHT", weight, "float")]
        step = self.pick(
            [self.add(f"{pixel} * {weight}")],
            [*named, self.add("LEFT * RIGHT")],
            [self.add(f"{weight} * {pixel}")],
        )
        loops = self.loop("U", "kernelSize", self.loop("V", "kernelSize", step))
        less = self.pick("{} - kernelSize + 1", "{} - (kernelSize - 1)", "{} + 1 - kernelSize")
        sizes = less.format("height"), less.format("width")
        arguments = "input, kernels, output, height, width, kernelSize"
        compute = [*before, self.zero(), *loops]
        return self._over_maps("cudaConv2D", arguments, sizes, "kernelCount", compute, "SUM")

    def mean_pool(self):
        twice = self.pick("2 * {}", "{} * 2").format
        plane = "MAP * height * width"
        each = self.at(f"{twice('ROW')} + U", "width", f"{twice('COL')} + V")
        corner = f"{plane} + {self.at(twice('ROW'), 'width', twice('COL'))}"
        four = [f"input[PTR{step}]" for step in ("", " + 1", " + width", " + width + 1")]
        compute = self.pick(
            [
                self.zero(),
                *self.loop("U", 2, self.loop("V", 2, [self.add(f"input[{plane} + {each}]")])),
            ],
            [self.let("PTR", corner), self.let("SUM", " + ".join(four), "float")],
            [self.let("PTR", corner), self.zero(), *map(self.add, four)],
            [
                f"const float* PTR = input + {corner};",
                "float SUM = PTR[0] + PTR[1];",
                self.add("PTR[width] + PTR[width + 1]"),
            ],
        )
        mean = self.pick("SUM / 4.0f", "SUM * 0.25f", "0.25f * SUM")
        sizes, arguments = ("height / 2", "width / 2"), "input, output, height, width"
        return self._over_maps("cudaMeanPool", arguments, sizes, "channels", compute, mean)

    def tanh(self):
        value = self.pick("tanhf(M)", "tanh(M)", "2.0f / (1.0f + expf(-2.0f * M)) - 1.0f")
        apply = self.pick(
            ["data[ID] = activation_tanh(data[ID]);"],
            [self.let("SUM", "data[ID]", "float"), "data[ID] = activation_tanh(SUM);"],
        )
        kernel = [self.let("ID", self.index("x")), *self.guarded([("ID", "count")], apply)]
        launch = [self.let("THREADS", self.habit("threads", 256, 128, 512))]
        launch += [self.let("GRID", self.up("count", "THREADS"))]
        launch += self.launch("cudaTanh", "GRID", "THREADS", "data, count")
        return [f"return {value};"], kernel, launch

    def write(self, exercise):
        blocks = iter(getattr(self, exercise.name)())

        def filled(_):
            lines = next(blocks)
            if self.random.random() < 0.5:
                lines = [f"// {self.random.choice(_COMMENTS)}", *lines]
            return "".join(f"{line}\n" for line in _indented(lines))

        text = _BLOCK.sub(filled, exercise.path.read_text())
        if "UP(" in text:
            helper = "static __host__ __device__ int UP(int U, int V) { return (U + V - 1) / V; }"
            text = text.replace('.hpp"\n', f'.hpp"\n\n{helper}\n', 1)
        return _ROLE.sub(lambda role: self.habit(role[0], *_NAMES[role[0]]), text)


def _indented(lines):
    return [f"    {line}" for line in lines]


EXERCISES = [
    catalogue.find_exercise(name)
    for name in ("matrix_add", "matrix_mult", "matrix_mult_tiled", "conv2d", "mean_pool", "tanh")
]


def honest(seed):
    """One author's files, by their place in a workspace."""
    author = _Author(seed)
    return {each.relative_path.as_posix(): author.write(each) for each in EXERCISES}


_DECLARED = re.compile(r"\b(?:int|float|dim3|cudaError_t)\b[ *]+(?!activation_tanh)(\w+)")
_DECLARATION = re.compile(r" +(?:const |__shared__ )?(?:int|float|dim3)\b[ *]+(\w+)[^{}]*;")
_WORDS = ["cur", "my", "the", "tmp", "local", "new", "val", "num"]
_EDITS = [
    (r"\bconst (int|dim3) ", r"\1 "),
    (r"(\w+)\+\+\)", r"\1 += 1)"),
    (r"= 0\.0f;", "= 0;"),
    (r"(\w+) \+= ([^;()]*);", r"\1 = \1 + \2;"),
    (r"(blockIdx\.\w) \* (blockDim\.\w)", r"\2 * \1"),
    (r"(>>>\(.*\);)", r"\1\n    cudaDeviceSynchronize();"),
    (r"if \((\w+ < \w+) && (\w+ < \w+)\)", r"if (\2 && \1)"),
]


def _moved(lines, generator):
    """Swaps neighbouring declarations, where the second does not use the first."""
    for place in [*range(len(lines) - 1)] * 2:
        first, second = map(_DECLARATION.fullmatch, lines[place : place + 2])
        if first and second and generator.random() < 0.6:
            words = re.findall(r"(?<!\.)\b\w+", second[0])
            if first[1] not in words:
                lines[place : place + 2] = second[0], first[0]
    return lines


def disguised(files, seed, edits=0):
    """A copy with other names, comments and layout, lines moved, and `edits` kinds of rewording."""
    generator = random.Random(f"copy {seed}")
    rewordings = generator.sample(_EDITS, edits)

    def copy(text):
        text = re.sub(r" *//.*", "", text).lstrip()
        for pattern, replacement in rewordings:
            text = re.sub(pattern, replacement, text)
        declared = dict.fromkeys(_DECLARED.findall(text))
        names = {
            name: f"{generator.choice(_WORDS)}{number}" for number, name in enumerate(declared)
        }
        text = re.sub(r'(?<![.\w"%\\])\w+', lambda word: names.get(word[0], word[0]), text)
        lines = [
            f"{line}  // {generator.choice(_COMMENTS)}"
            if ";" in line and generator.random() < 0.2
            else line
            for line in _moved(text.split("\n"), generator)
        ]
        text = "\n".join(lines).replace("    ", generator.choice(["  ", "\t"]))
        return text.replace(") {\n", ")\n{\n") if generator.random() < 0.5 else text

    return {name: copy(text) if name.endswith(".cu") else text for name, text in files.items()}
