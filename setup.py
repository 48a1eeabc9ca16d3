"""Build the package from the metadata in settings.ini."""

from configparser import ConfigParser
from pathlib import Path

from setuptools import find_packages, setup

here = Path(__file__).parent
ini = ConfigParser(interpolation=None, delimiters=["="])
ini.read(here / "settings.ini", encoding="utf-8")
settings = ini["DEFAULT"]

# These folders go into the wheel under sat/_assets, where `sat.paths.asset` finds them.
assets = {
    f"sat._assets.{Path(folder).name}": folder for folder in ("data", "configs", "nbs/experiments")
}

setup(
    name=settings["lib_name"],
    version=settings["version"],
    description=settings["description"],
    long_description=(here / "README.md").read_text(encoding="utf-8"),
    long_description_content_type="text/markdown",
    author=settings["author"],
    license_expression=settings["license"],
    python_requires=">=" + settings["min_python"],
    install_requires=settings["requirements"].split(),
    extras_require={
        extra: settings[f"{extra}_requirements"].split() for extra in ("lab", "voice", "dev")
    },
    packages=find_packages(include=["sat", "sat.*"]) + list(assets),
    package_dir=assets,
    package_data={"sat": ["py.typed"], **dict.fromkeys(assets, ["**/*"])},
    include_package_data=False,
    entry_points={
        "console_scripts": settings["console_scripts"].split(),
        "nbdev": ["sat=sat._modidx:d"],
    },
)
