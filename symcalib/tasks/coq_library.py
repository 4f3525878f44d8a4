"""The Coq library: its sources, and a cache of what they compile to.

A compiled file is kept under a digest of all that went into it, and begins with a digest of itself. So an
entry that is stale, half written or damaged is only a miss, and the lock does no more than save work.
"""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from hashlib import sha256
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from symcalib.tasks.coq_process import Coqc, seconds_until

FOLDER = Path(__file__).parent.parent / "coq"
PROJECT = "_CoqProject"
NAME = "Calibration"
FLAGS = ("-Q", ".", NAME, "-noglob")

_DIGEST_SIZE = sha256().digest_size


def project() -> str:
    return (FOLDER / PROJECT).read_text("utf-8")


def sources() -> dict[str, str]:
    """The text of each file, after those that it needs."""
    return {name: (FOLDER / name).read_text("utf-8") for name in project().split() if name.endswith(".v")}


def compile_library(coqc: Coqc, deadline: float) -> None:
    """Into the scratch folder. The files that are finished stay in the cache, whatever stops the others."""
    cache = user_cache_path("symcalib", appauthor=False) / "coq"
    # A distribution may rebuild Coq and keep its version, and its compiled files then no longer fit.
    build = coqc.program.stat()
    key = f"{coqc.run('--version', deadline=deadline)} {build.st_size} {build.st_mtime_ns}".encode()
    for name, text in sources().items():
        source, compiled = coqc.folder / name, (coqc.folder / name).with_suffix(".vo")
        source.write_text(text, "utf-8")
        key = _digest(key + f"{name}\n{text}".encode())
        entry = cache / f"{source.stem}-{key.hex()[:32]}"
        if not _restored(entry, compiled):
            with _turn_at(entry, deadline):
                if not _restored(entry, compiled):
                    coqc.run(*FLAGS, name, deadline=deadline)
                    _keep(entry, compiled.read_bytes())
        key = _digest(key + compiled.read_bytes())


def _digest(content: bytes) -> bytes:
    return sha256(content).digest()


def _restored(entry: Path, compiled: Path) -> bool:
    try:
        kept = entry.read_bytes()
    except OSError:
        return False
    if is_whole := kept[:_DIGEST_SIZE] == _digest(kept[_DIGEST_SIZE:]):
        compiled.write_bytes(kept[_DIGEST_SIZE:])
    return is_whole


def _keep(entry: Path, content: bytes) -> None:
    with suppress(OSError):
        entry.write_bytes(_digest(content) + content)


@contextmanager
def _turn_at(entry: Path, deadline: float) -> Iterator[None]:
    """Without the lock if the cache has none to give, or if the time is out."""
    with ExitStack() as held:
        with suppress(OSError, NotImplementedError):
            entry.parent.mkdir(parents=True, exist_ok=True)
            held.enter_context(FileLock(entry.with_suffix(".lock"), seconds_until(deadline)))
        yield
