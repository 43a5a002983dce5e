"""What this computer remembers about its readers, for the window and the command line alike."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

from platformdirs import user_config_path

from fingerdesk.capture.readers.geometry import Geometry
from fingerdesk.files.outputs import write_private
from fingerdesk.language import tr
from fingerdesk.model.errors import FingerdeskError


def settings_file() -> Path:
    return user_config_path("fingerdesk", appauthor=False) / "readers.json"


@dataclass
class ReaderSettings:
    chosen: str = ""  # a reader's key
    watched_folder: str = ""
    remove_taken: bool = False
    geometries: dict[str, Geometry] = field(default_factory=dict)  # by key
    library_folder: str = ""  # where makers' libraries are looked for first

    @classmethod
    def load(cls) -> "ReaderSettings":
        try:
            stored = json.loads(settings_file().read_bytes())
            return cls(
                **stored | {"geometries": {key: Geometry(**fields) for key, fields in stored["geometries"].items()}}
            )
        except FileNotFoundError:
            return cls()
        except (ValueError, TypeError, KeyError, AttributeError, FingerdeskError) as error:
            raise FingerdeskError(
                "damaged-settings",
                tr("The readers' settings are damaged. Delete {0} and set them up again.").format(settings_file()),
            ) from error

    def save(self) -> None:
        file = settings_file()
        file.parent.mkdir(parents=True, exist_ok=True)
        write_private(file, json.dumps(asdict(self), indent=1).encode())
