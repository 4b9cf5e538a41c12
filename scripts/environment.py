"""Makes `.venv`, builds the page and installs what the system lacks, then runs a command in that environment.

Usage: python scripts/environment.py run|dev|services [COMMAND...]
"""

import ctypes
import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BIN = ROOT / ".venv" / ("Scripts" if os.name == "nt" else "bin")
LOCK = "requirements.lock"
TOOLS = ROOT / ".venv" / "tools"
# Programs that distributions lack, or have only in an old form, with their packages.
FROM_CONDA_FORGE = {"weed": "seaweedfs", "docker-compose": "docker-compose"}

# What the CAD kernel's wheel needs and does not bundle.
LIBRARIES = ("libGL.so.1", "libX11.so.6", "libexpat.so.1")
PACKAGES = {
    "apt-get": {
        "libraries": "libgl1 libx11-6 libexpat1",
        "chromium": "chromium",
        "venv": "python3-venv",
        "openscad": "openscad",
        "postgres": "postgresql",
        "redis": "redis-server",
        "strace": "strace",
    },
    "dnf": {
        "libraries": "libglvnd-glx libX11 expat",
        "chromium": "chromium",
        "openscad": "openscad",
        "postgres": "postgresql-server",
        "strace": "strace",
        "redis": "redis",
    },
    "pacman": {
        "libraries": "libglvnd libx11 expat",
        "chromium": "chromium",
        "openscad": "openscad",
        "postgres": "postgresql",
        "redis": "redis",
        "strace": "strace",
    },
}
INSTALL = {
    "apt-get": "apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq",
    "dnf": "dnf install -y",
    "pacman": "pacman -S --needed --noconfirm",
}


def run(*command: str | Path) -> None:
    # To stderr: stdout belongs to the command that follows the set-up.
    subprocess.run(command, cwd=ROOT, check=True, stdout=sys.stderr)


def install_from_system(what: str) -> None:
    manager = next((name for name in PACKAGES if shutil.which(name) and what in PACKAGES[name]), None)
    if not manager:
        needed = ", ".join(LIBRARIES) if what == "libraries" else what
        sys.exit(f"Install {needed} with your system's package manager, then run this again.")
    command = f"{INSTALL[manager]} {PACKAGES[manager][what]}"
    try:
        run(*([] if sys.platform != "win32" and os.geteuid() == 0 else ["sudo", "-n"]), "sh", "-c", command)
    except (OSError, subprocess.CalledProcessError):
        sys.exit(f"Run this, then try again:\n  sudo sh -c '{command}'")


def ensure_libraries() -> None:
    try:
        for library in LIBRARIES if sys.platform == "linux" else ():
            ctypes.CDLL(library)
    except OSError:
        install_from_system("libraries")


def ensure_packages(*, dev: bool) -> None:
    if not shutil.which("uv", path=BIN):
        try:
            import ensurepip  # noqa: F401
        except ImportError:
            install_from_system("venv")
        run(sys.executable, "-m", "venv", BIN.parent)
        run(BIN / "python", "-m", "pip", "install", "--quiet", "--constraint", LOCK, "uv")
    # Some locked releases have no wheel for older Macs, which get the newest that has one.
    pins = ["--only-binary", "autobahn,cryptography"] if sys.platform == "darwin" else ["--constraint", LOCK]
    options = ["--python", str(BIN.parent), "--compile-bytecode", *pins, "--build-constraint", LOCK]
    # Installing builds the page, again whenever a file among pyproject.toml's `cache-keys` has changed.
    run(
        BIN / "uv",
        "pip",
        "install",
        "--quiet",
        *options,
        "--editable",
        *([".[server]", "--group", "dev"] if dev else ["."]),
    )


def ensure_chromium() -> None:
    if os.environ.get("MESHCUE_CHROMIUM") or shutil.which("chromium"):
        return
    # Ubuntu's package is only a pointer to a snap, so there, as on macOS and Windows, Playwright brings its own.
    release = Path("/etc/os-release")
    if release.exists() and "ubuntu" not in release.read_text().lower():
        install_from_system("chromium")
    else:
        run(BIN / "python", "-m", "playwright", "install", "--with-deps", "chromium")


def ensure_services() -> None:
    """What the tests of scaling out and of faults start for themselves."""
    if not (shutil.which("initdb") or any(Path("/usr/lib/postgresql").glob("*/bin/initdb"))):
        install_from_system("postgres")
    if not shutil.which("redis-server"):
        install_from_system("redis")
    if not shutil.which("strace"):
        install_from_system("strace")
    search = os.pathsep.join([str(TOOLS / "bin"), os.environ.get("PATH", "")])
    if all(shutil.which(program, path=search) for program in FROM_CONDA_FORGE):
        return
    if conda := shutil.which("micromamba"):
        channel = ["--override-channels", "--channel", "conda-forge"]
        run(conda, "create", "--yes", "--quiet", "--prefix", TOOLS, *channel, *FROM_CONDA_FORGE.values())
    else:
        run(BIN / "uv", "pip", "install", "--quiet", "--python", BIN.parent, "py-rattler")
        run(BIN / "python", ROOT / "scripts" / "conda_forge.py", TOOLS, *FROM_CONDA_FORGE.values())


def main() -> None:
    kind, *command = sys.argv[1:]
    print("Setting up. The first time takes a minute or two.", file=sys.stderr)
    try:
        ensure_libraries()
        ensure_packages(dev=kind != "run")
        if kind != "run":
            ensure_chromium()
            if not shutil.which("openscad"):
                install_from_system("openscad")
        if kind == "services":
            ensure_services()
    except subprocess.CalledProcessError as error:
        sys.exit(f"Setting up failed at: {' '.join(map(str, error.cmd))}")
    if command:
        environment = os.environ | {"PATH": f"{BIN}{os.pathsep}{os.environ.get('PATH', '')}"}
        sys.exit(subprocess.run([BIN / command[0], *command[1:]], cwd=ROOT, env=environment).returncode)


if __name__ == "__main__":
    main()
