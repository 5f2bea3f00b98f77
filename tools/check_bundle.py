"""Unpacks the self-contained application somewhere new, and uses it with nothing on the path."""

import argparse
import shutil
import tempfile
from pathlib import Path

from tools.bundle import launcher_in
from tools.trial import Trial, require


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("archive", type=Path)
    archive = parser.parse_args().archive
    with tempfile.TemporaryDirectory(suffix=" é") as name:
        folder = Path(name).resolve()
        shutil.unpack_archive(archive, folder)
        trial = Trial(launcher_in(folder / "Ludolog"), folder)
        require(trial.prolog_path().is_relative_to(folder / "Ludolog"), "it uses another SWI-Prolog")
        trial.open_window()
        trial.do_main_job()
        trial.run_local_model()
    print("The application opens its window, formalizes with a hosted and a local model, and solves.")


if __name__ == "__main__":
    main()
