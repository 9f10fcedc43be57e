"""Finding MNIST on this computer, and downloading it."""

import gzip
import hashlib
import io
import os
import zlib
from pathlib import Path

from lenet_labs import files, paths
from lenet_labs.errors import UserError
from lenet_labs.workspace.marker import Marker

DEFAULT_URL = "https://ossci-datasets.s3.amazonaws.com/mnist/"
PATIENCE_SECONDS = 10
MAX_FILE_BYTES = 64 << 20  # the largest is 47 MB unpacked

# Each file's SHA-256, unpacked.
DIGESTS = {
    "train-images-idx3-ubyte": "ba891046e6505d7aadcbbe25680a0738ad16aec93bde7f9b65e87a2fc25776db",
    "train-labels-idx1-ubyte": "65a50cbbf4e906d70832878ad85ccda5333a97f0f4c3dd2ef09a8a9eef7101c5",
    "t10k-images-idx3-ubyte": "0fa7898d509279e482958e8ce81c8e77db3f2f8254e26661ceb7762c4d494ce7",
    "t10k-labels-idx1-ubyte": "ff7bcfd416de33731a308c3f266cc351222c34898ecbeaf847f06e48f7ec33f2",
}


def cache_folder() -> Path:
    return paths.cache_dir() / "mnist"


def shared_folder() -> Path:
    """Where an install keeps MNIST for all its users. A workspace remembers its install's."""
    if paths.in_workspace():
        return Path(Marker.read(paths.HOME).origin) / "data" / "mnist"
    return paths.ROOT / "data" / "mnist"


def find() -> Path | None:
    """The default data folder: LENET_DATA, else the install's MNIST, else the user's cached one."""
    if named := os.environ.get("LENET_DATA"):
        return Path(named)
    for folder in (shared_folder(), cache_folder()):
        if all(os.access(folder / f"{name}.gz", os.R_OK) for name in DIGESTS):
            return folder
    return None


def environment() -> dict[str, str]:
    """The environment for a lab's executable, with LENET_DATA set if there is data."""
    folder = find()
    return {**os.environ, "LENET_DATA": str(folder)} if folder else dict(os.environ)


def is_genuine(name: str, packed: bytes) -> bool:
    """Whether gzipped bytes unpack to MNIST's own file. Mirrors differ in how they compress it."""
    try:
        unpacked = gzip.GzipFile(fileobj=io.BytesIO(packed)).read(MAX_FILE_BYTES)
    except (OSError, EOFError, zlib.error):
        return False
    return hashlib.sha256(unpacked).hexdigest() == DIGESTS[name]


def holds(folder: Path, name: str) -> bool:
    path = folder / f"{name}.gz"
    return path.is_file() and is_genuine(name, path.read_bytes())


def download(folder: Path) -> Path:
    """Fetches whichever of the four files `folder` lacks or holds damaged, and returns it."""
    for name in DIGESTS:
        if holds(folder, name):
            continue
        path = folder / f"{name}.gz"
        url = f"{os.environ.get('LENET_MNIST_URL', DEFAULT_URL).rstrip('/')}/{path.name}"
        packed = _fetch(url)
        if not is_genuine(name, packed):
            raise UserError(f"{url} is not MNIST's file: its SHA-256 differs. It was not kept.")
        folder.mkdir(parents=True, exist_ok=True)
        files.write_atomically(path, packed)
    return folder


def _fetch(url: str) -> bytes:
    import http.client
    import urllib.request

    if os.environ.get("LENET_OFFLINE", "") not in ("", "0"):
        raise UserError("MNIST has to be downloaded, and LENET_OFFLINE forbids that")
    try:
        with urllib.request.urlopen(url, timeout=PATIENCE_SECONDS) as response:
            return bytes(response.read(MAX_FILE_BYTES))
    except (OSError, ValueError, http.client.HTTPException) as error:
        raise UserError(
            f"MNIST cannot be downloaded from {url}: {getattr(error, 'reason', error)}"
        ) from error
