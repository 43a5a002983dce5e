"""What this computer remembers about its readers, for the window and the command line alike."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

from platformdirs import user_config_path

from fingerdesk.prints import FingerdeskError
from fingerdesk.readers.geometry import Geometry


def settings_file() -> Path:
    return user_config_path("fingerdesk", appauthor=False) / "readers.json"


@dataclass
class ReaderSettings:
    chosen: str = ""  # a reader's key
    watched_folder: str = ""
    remove_taken: bool = False
    geometries: dict[str, Geometry] = field(default_factory=dict)  # by key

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
                f"The readers' settings are damaged. Delete {settings_file()} and set them up again."
            ) from error

    def save(self) -> None:
        file = settings_file()
        file.parent.mkdir(parents=True, exist_ok=True)
        file.with_suffix(".new").write_text(json.dumps(asdict(self), indent=1))
        file.with_suffix(".new").replace(file)
