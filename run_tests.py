"""Installs what the tests need into `.venv`, and runs them. Arguments go to pytest."""

import os
import sys

from bootstrap import CHECKOUT, prepare_environment, run

if __name__ == "__main__":
    os.chdir(CHECKOUT)
    python = prepare_environment(CHECKOUT / ".venv", "--editable", ".[test]")
    run(python, "-m", "pytest", *sys.argv[1:])
