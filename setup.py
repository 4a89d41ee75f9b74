"""Adds what setup.cfg cannot declare: a .pth file, and the folders `irbidaf configs` copies out."""

from pathlib import Path

from setuptools import setup
from setuptools.command.build_py import build_py


class BuildPy(build_py):
    def run(self):
        super().run()
        if self.editable_mode:
            # An editable build throws build_lib away, and makes its wheel from install_lib.
            top = Path(self.get_finalized_command("install").install_lib)
        else:
            top = Path(self.build_lib)
            for folder in ("training_config", "fixtures/sample"):
                self.copy_tree(folder, str(top / "irbidaf" / "bundled" / folder))
        top.mkdir(parents=True, exist_ok=True)
        (top / "irbidaf_compat.pth").write_text("import irbidaf.compat.import_hook\n")


setup(cmdclass={"build_py": BuildPy})
