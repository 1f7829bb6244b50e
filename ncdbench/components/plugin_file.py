"""A plugin in one file. Workers are sent its text, so all run the very code that was hashed."""

import sys
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType

from ncdbench.foundation.source_hash import source_hash

_ATTRIBUTE = "__ncdbench_file__"


@dataclass(frozen=True)
class PluginFile:
    path: str
    text: bytes
    digest: str

    @classmethod
    def read(cls, path: Path) -> "PluginFile":
        text = path.read_bytes()
        # As for a script, the modules beside it can be imported.
        if (folder := str(path.absolute().parent)) not in sys.path:
            sys.path.append(folder)
        return cls(str(path.absolute()), text, source_hash(text, ""))

    @staticmethod
    def of(module_name: str) -> "PluginFile | None":
        return getattr(sys.modules.get(module_name), _ATTRIBUTE, None)

    def load(self) -> ModuleType:
        name = f"ncdbench_file_{self.digest[:16]}"
        if self.of(name) != self:
            module = sys.modules[name] = ModuleType(name)
            module.__file__ = self.path
            exec(compile(self.text, self.path, "exec"), vars(module))
            setattr(module, _ATTRIBUTE, self)
        return sys.modules[name]
