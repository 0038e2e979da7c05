"""Installs programs from conda-forge, with no conda on the machine."""

import asyncio
import os

import rattler


def install(packages, folder):
    async def work():
        machine = rattler.VirtualPackage.detect()
        records = await rattler.solve(["conda-forge"], packages, virtual_packages=machine)
        await rattler.install(records, folder, show_progress=False)

    asyncio.run(work())


def python_in(folder):
    return folder / ("python.exe" if os.name == "nt" else "bin/python")
