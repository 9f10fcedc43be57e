"""Stands between an editor and gdb, which speak gdb's machine interface (MI) to each other.

One of our steps takes gdb through several stops in the simulator, and going back to a thread takes
it through a whole new process. The editor must hear of one start and one stop.
"""

import re
import signal
import subprocess
import threading

from lenet_labs.debugging.plan import COMMAND_BEGINS, COMMAND_ENDS

MOVES = {
    "-exec-run": "run",
    "-exec-continue": "continue",
    "-exec-next": "next",
    "-exec-step": "step",
    "-exec-finish": "finish",
}
# The program is chosen already, and our commands need gdb to wait for each stop.
IGNORED = re.compile(
    r"-file-exec-and-symbols|-environment-cd|-exec-arguments|-break-insert( -f)? main$"
    r"|-gdb-set (mi-async|target-async|stop-on-solib-events)"
)
UNHEARD = ("=thread-", "=library-unloaded", "=memory-changed", "=cmd-param-changed")
WHERE = "0-stack-info-frame"  # editors number their own commands from 1 on
RUNNING = '*running,thread-id="all"'
STEPPED = '*stopped,reason="end-stepping-range",{},thread-id="1",stopped-threads="all"'
EXITED = '*stopped,reason="exited-normally"'


class Link:
    def __init__(self, gdb: "subprocess.Popen[str]") -> None:
        self._gdb = gdb
        self._lock = threading.Lock()
        self._token = ""  # the number of the editor's latest command
        self._is_in_our_command = False
        self._is_moving = False
        self._is_between_stops = False
        self._breakpoint_hit = ""

    def listen_to_editor(self) -> None:
        # Not sys.stdin, whose lock Python needs in order to exit while this thread still waits.
        with open(0, errors="replace", closefd=False) as requests:
            for line in map(str.strip, requests):
                command = line.lstrip("0123456789")
                self._from_editor(line.removesuffix(command), command)
        self._to_gdb("-gdb-exit")

    def _from_editor(self, token: str, command: str) -> None:
        name = command.partition(" ")[0]
        if IGNORED.match(command):
            self._to_editor(f"{token}^done")
        elif name == "-exec-interrupt":
            self._to_editor(f"{token}^done")
            self._gdb.send_signal(signal.SIGINT)
        elif name in MOVES:
            self._token = token
            self._start_moving("running")
            self._to_gdb(f'{token}-interpreter-exec console "{MOVES[name]}"')
        else:
            self._token = token
            self._to_gdb(token + command)

    def from_gdb(self, line: str) -> None:
        if line == f'~"{COMMAND_BEGINS}\\n"':
            self._is_in_our_command = True
        elif line == f'~"{COMMAND_ENDS}\\n"':
            self._to_gdb(WHERE)
        elif line.startswith("0^"):
            self._finish_command(line)
        elif self._is_in_our_command and re.match(r"\*|\d*\^running", line):
            self._note_motion(line)
        elif not self._is_kept_back(line):
            self._to_editor(line)

    def _is_kept_back(self, line: str) -> bool:
        """We have answered a move already, and gdb's words on each of its stops are noise."""
        if line.startswith("~"):
            return self._is_between_stops
        return line.startswith(UNHEARD) or (self._is_moving and bool(re.match(r"\d*\^", line)))

    def _note_motion(self, line: str) -> None:
        if not self._is_moving:  # the command was typed, as `cuda thread` is
            self._start_moving("done")
        self._is_between_stops = not line.startswith("*stopped")
        self._breakpoint_hit = line if re.match(r'\*stopped.*bkptno="\d', line) else ""

    def _finish_command(self, where: str) -> None:
        was_moving, self._is_moving, self._is_in_our_command = self._is_moving, False, False
        if was_moving and where.startswith("0^done,"):
            self._to_editor(self._breakpoint_hit or STEPPED.format(where.removeprefix("0^done,")))
        elif was_moving:
            self._to_editor(EXITED)

    def _start_moving(self, outcome: str) -> None:
        self._is_moving, self._breakpoint_hit = True, ""
        self._to_editor(f"{self._token}^{outcome}", RUNNING)

    def _to_editor(self, *lines: str) -> None:
        with self._lock:
            print(*lines, sep="\n", flush=True)

    def _to_gdb(self, *lines: str) -> None:
        print(*lines, sep="\n", file=self._gdb.stdin, flush=True)


def serve(command: list[str], environment: dict[str, str]) -> int:
    pipe = subprocess.PIPE
    with subprocess.Popen(
        command, env=environment, stdin=pipe, stdout=pipe, text=True, errors="replace"
    ) as gdb:
        link = Link(gdb)
        threading.Thread(target=link.listen_to_editor, daemon=True).start()
        for line in gdb.stdout or ():
            link.from_gdb(line.rstrip("\n"))
    return gdb.returncode
