"""What ./lab runs. As a script, it imports the package beside it and never one from the cwd.

It is also the __main__.py of a workspace's archive of the kit, which it unpacks once for a user.
"""

import gc
import os
import sys

SYSTEM_PYTHON = "/usr/bin/python3"


def unpacked(archive: str) -> str:
    """The folder in the user's cache that holds this very archive's files."""
    import zipimport

    cache = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    name = zipimport.zipimporter(archive).get_data("archive-id").decode()
    folder = os.path.join(os.path.abspath(cache), "lenet-labs", "sources", name)
    if os.path.isdir(folder):
        return folder

    import shutil
    import zipfile

    partial = f"{folder}.{os.getpid()}"
    try:
        shutil.unpack_archive(archive, partial, "zip")
        os.rename(partial, folder)
    except (OSError, zipfile.BadZipFile) as error:
        shutil.rmtree(partial, ignore_errors=True)
        if not os.path.isdir(folder):  # or else another ./lab was quicker
            advice = "XDG_CACHE_HOME can name another folder."
            print(f"lab: cannot unpack the kit into {cache}: {error}. {advice}", file=sys.stderr)
            sys.exit(2)
    return folder


if __name__ == "__main__":
    if sys.version_info < (3, 10):  # noqa: UP036 (this is the file that an old Python can read)
        if sys.executable != SYSTEM_PYTHON and os.path.exists(SYSTEM_PYTHON):
            os.execv(SYSTEM_PYTHON, [SYSTEM_PYTHON, *sys.argv])
        print("lab: Python 3.10 or later is needed; environment.yml has one.", file=sys.stderr)
        sys.exit(2)

    if sys.argv[0].endswith(".zip"):
        os.environ["LENET_WORKSPACE"] = os.path.dirname(os.path.realpath(sys.argv[0]))
        sys.path[0] = os.path.join(unpacked(sys.argv[0]), "tools")

    gc.set_threshold(100_000)  # a check is over before Python has garbage worth collecting
    from lenet_labs.cli import main

    status = main()
    gc.freeze()
    sys.exit(status)
