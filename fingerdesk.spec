# The standalone executable: pyinstaller fingerdesk.spec
from PyInstaller.utils.hooks import collect_dynamic_libs

analysis = Analysis(
    ["fingerdesk/__main__.py"],
    pathex=[SPECPATH],
    binaries=collect_dynamic_libs("libusb_package"),
    datas=[("resources", "fingerdesk/resources"), ("fingerdesk/registry/migrations", "fingerdesk/registry/migrations")],
    excludes=["hypothesis", "matplotlib", "mypy", "pytest", "scipy", "skimage", "tkinter", "torch"],
    module_collection_mode={"fingerdesk": "py"},  # numba caches only what has a source file
)
program = EXE(PYZ(analysis.pure), analysis.scripts, name="fingerdesk", exclude_binaries=True)
COLLECT(program, analysis.binaries, analysis.datas, name="fingerdesk")
