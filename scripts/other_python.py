"""Installs another Python from conda-forge, for CI: other_python.py VERSION FOLDER"""

import asyncio
import sys

import rattler


async def install(version, folder):
    packages = rattler.VirtualPackage.detect()
    wanted = [f"python {version}.*", "pip"]
    records = await rattler.solve(["conda-forge"], wanted, virtual_packages=packages)
    await rattler.install(records, folder, show_progress=False)


if __name__ == "__main__":
    asyncio.run(install(*sys.argv[1:]))
