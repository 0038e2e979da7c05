import sys

from pytest_leanproof.cli import main

sys.exit(main())
