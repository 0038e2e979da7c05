"""`leanproof setup`: gets Lean, and builds the library and the checker once."""

import asyncio
import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

from filelock import FileLock, Timeout

from pytest_leanproof.checker.tether import tethered
from pytest_leanproof.checker.toolchain import (
    Toolchain,
    build_folder,
    installed_toolchain,
    lean_sources,
)
from pytest_leanproof.errors import LeanProofError
from pytest_leanproof.store.files import cache_root
from pytest_leanproof.store.package import ELAN_TOOLCHAIN, SERIES, lean_package

Progress = Callable[[str], None]


def set_up(say: Progress) -> Toolchain:
    """Each step is marked done only when it is, so an interrupted run is simply run again."""
    if found := _intact_toolchain():  # with no lock, since the cache may be read-only
        return found
    try:
        cache_root().mkdir(parents=True, exist_ok=True)
        lock = FileLock(cache_root() / "setup.lock")
        try:
            lock.acquire(blocking=False)
        except Timeout:
            say("Waiting for another `leanproof setup` to finish")
            lock.acquire()
        try:
            return _intact_toolchain() or _build(*_get_lean(say), say)
        finally:
            lock.release()
    except OSError as error:
        raise LeanProofError(
            f"cannot set up Lean in {cache_root()}: {error}\n"
            "Make room there, or set LEANPROOF_CACHE_DIR to another folder."
        ) from error


def _intact_toolchain() -> Toolchain | None:
    found = installed_toolchain()
    return found if found and found.is_intact() else None


def _get_lean(say: Progress) -> tuple[str, Path]:
    found = [lean for lean in map(_identify, _candidates()) if lean]
    if found:
        version, prefix = max(found, key=lambda lean: int(lean[0].rpartition(".")[2]))
        say(f"Using Lean {version} in {prefix}")
        return version, prefix
    say(f"Downloading Lean {SERIES} from conda-forge (about 800 MB)")
    downloaded = _identify(_download())
    if downloaded is None:
        raise LeanProofError(f"the downloaded Lean does not run here. {_use_elan()}")
    return downloaded


def _use_elan() -> str:
    return f"Install elan, then run: elan toolchain install {ELAN_TOOLCHAIN} && leanproof setup"


def _candidates() -> Iterator[Path]:
    elan = Path(os.environ.get("ELAN_HOME") or Path.home() / ".elan")
    on_path = shutil.which("lean")
    # elan's own `lean` is a proxy, which would download whatever release is its default.
    if on_path and not shutil.which("elan", path=Path(on_path).parent):
        yield Path(on_path)
    yield from (folder / "bin" / "lean" for folder in sorted(elan.glob("toolchains/*")))
    if (cache_root() / "lean" / ".complete").exists():
        yield cache_root() / "lean" / "bin" / "lean"


def _identify(lean: Path) -> tuple[str, Path] | None:
    """The version and the prefix, if this Lean runs and is supported."""

    def ask(flag: str) -> str:
        answer = subprocess.run([lean, flag], capture_output=True, check=True, timeout=120)
        return os.fsdecode(answer.stdout).strip()

    try:
        version = re.search(rf"version ({re.escape(SERIES)}\.\d+),", ask("--version"))
        return (version[1], Path(ask("--print-prefix"))) if version else None
    except (OSError, subprocess.SubprocessError):
        return None


def _download() -> Path:
    import rattler

    async def install(packages: Path) -> None:
        records = await rattler.solve(
            ["conda-forge"],
            [f"lean4 {SERIES}.*"],
            gateway=rattler.Gateway(cache_dir=packages / "index"),
            virtual_packages=rattler.VirtualPackage.detect(),
        )
        await rattler.install(records, prefix, cache_dir=packages, execute_link_scripts=False)

    prefix, packages = cache_root() / "lean", cache_root() / "download"
    shutil.rmtree(prefix, ignore_errors=True)
    try:
        asyncio.run(install(packages))
    except Exception as error:  # rattler's errors share no base class
        raise LeanProofError(f"cannot get Lean from conda-forge: {error}\n{_use_elan()}") from error
    shutil.rmtree(packages, ignore_errors=True)
    (prefix / ".complete").touch()
    return prefix / "bin" / "lean"


def _build(version: str, prefix: Path, say: Progress) -> Toolchain:
    say("Building the LeanProof library and the checker (a minute or two, once)")
    drafts = cache_root() / "building"
    shutil.rmtree(drafts, ignore_errors=True)
    drafts.mkdir(exist_ok=True)
    # A folder of its own: the compilers of a run that was killed may not have ended yet.
    draft = Path(tempfile.mkdtemp(dir=drafts))
    for source in lean_sources():
        copy = draft / source.relative_to(lean_package())
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(source, copy)
    _lake(prefix, draft, say)
    target, built = build_folder(), draft / ".lake" / "build"
    shutil.rmtree(target, ignore_errors=True)
    target.mkdir(parents=True)
    checker = target / ("checker.exe" if os.name == "nt" else "checker")
    (built / "bin" / checker.name).rename(checker)
    shutil.rmtree(built / "lib" / "lean" / "Checker")
    (built / "lib" / "lean").rename(target / "library")
    shutil.rmtree(drafts, ignore_errors=True)
    toolchain = Toolchain(version, str(prefix), str(checker), str(target / "library"))
    toolchain.record()
    return toolchain


def lake_environment(prefix: Path) -> dict[str, str]:
    environment = {
        name: value for name, value in os.environ.items() if not name.startswith(("LEAN_", "LAKE_"))
    }
    environment["PATH"] = os.pathsep.join([str(prefix / "bin"), os.environ.get("PATH", os.defpath)])
    return environment


def _lake(prefix: Path, package: Path, say: Progress) -> None:
    with subprocess.Popen(
        tethered(prefix / "bin" / "lake", "build", "--no-ansi", "--keep-toolchain"),
        cwd=package,
        env=lake_environment(prefix) | {"TMPDIR": str(package)},  # a killed compiler leaves files
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
    ) as lake:
        log = []
        for line in lake.stdout or ():
            log.append(line)
            if step := re.search(r"\[\d+/\d+\] Built \S+", line):
                say(f"  {step[0]}")
        failed = lake.wait()
    if failed:
        raise LeanProofError(
            f"Lean in {prefix} cannot build the checker:\n{''.join(log[-40:])}"
            "If it was stopped, or the disk was full, run this again: leanproof setup"
        )
