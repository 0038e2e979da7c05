"""CPU time of `leanproof scan FOLDER`, beside that of `ast.parse` on its files.

python benchmarks/scan/speed.py FOLDER
"""

import ast
import contextlib
import os
import subprocess
import sys
import time
from pathlib import Path

folder = Path(sys.argv[1])
texts = [path.read_bytes() for path in folder.rglob("*.py")]
started = time.process_time()
for text in texts:
    with contextlib.suppress(SyntaxError):
        ast.parse(text)
parsing = time.process_time() - started
command = [sys.executable, "-P", "-m", "pytest_leanproof.cli", "scan", folder]
subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
scanning = os.times().children_user + os.times().children_system
print(
    f"{len(texts)} files: parse {parsing:.2f} s, scan {scanning:.2f} s, {scanning / parsing:.2f}x"
)
