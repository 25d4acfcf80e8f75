"""A user's own Python function, named as `model.py:function`.

Python keeps one module of each name, for as long as the process lives. But two models may each have a
`params.py` beside them, and a user edits it between two calls. So every load of a model has its own copies of
the user's modules that it imports: from its folder, from one that it adds to `sys.path`, or from PYTHONPATH.
"""

import builtins
import os
import re
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any, ClassVar

from matrixgames.core.blame import blamed_on, is_users
from matrixgames.core.errors import InputError, at, unknown
from matrixgames.runtime import files

_REFERENCE = re.compile(r"(.+\.py):(\w+)", re.DOTALL)

_importing = threading.RLock()  # held while a model's imports use `sys.modules` and `sys.path`
if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=_importing.acquire, after_in_parent=_importing.release, after_in_child=_importing.release
    )


def split(reference: str) -> tuple[Path, str] | None:
    """Return the file and the function's name, or None if this is no such reference."""
    match = _REFERENCE.fullmatch(reference)
    return match and (Path(match[1]), match[2])


def load(path: Path, name: str) -> Callable[..., Any]:
    """Run the file afresh, with fresh copies of the modules beside it, and return its function `name`."""
    with at(path):
        source = files.read_bytes(path)
    project = _Project(str(path.resolve().parent))
    module = ModuleType(f"_users_{path.stem}")
    vars(module).update(__file__=str(path), __builtins__=project.builtins)
    with project.loading(), blamed_on(path):
        sys.modules[module.__name__] = module  # where pickle and dataclasses look for its classes
        exec(_compiled(source, str(path)), vars(module))
    if not callable(function := getattr(module, name, None)):
        defined = [
            key for key, value in vars(module).items() if getattr(value, "__module__", "") == module.__name__
        ]
        raise InputError(f"{path}: {unknown('function', name, defined)}")
    return function


@lru_cache(maxsize=64)  # a sweep loads its model for every case
def _compiled(source: bytes, filename: str) -> CodeType:
    return compile(source, filename, "exec", dont_inherit=True)


class _Project:
    """One load of a model: its folders, and the modules that it has imported from them.

    One project at a time is installed in the import system. The `import` statements of a project's code call
    its `_import`, so one that runs late, inside a function, first puts its own project back.
    """

    _current: ClassVar["_Project | None"] = None

    def __init__(self, folder: str) -> None:
        self.builtins = {**vars(builtins), "__import__": self._import}
        self._folders = [folder]
        self._path_before: list[str] | None = None  # `sys.path` before the model's file, while that runs
        self._depth = 0  # of its own imports under way; at 0, an import is the surrounding program's
        self._specs: dict[str, ModuleSpec] = {}
        self._modules: dict[str, ModuleType] = {}

    @contextmanager
    def loading(self) -> Iterator[None]:
        """Run the model's file within this block. Folders that it adds to `sys.path` join the project."""
        with self._installed():
            self._path_before = list(sys.path)
            try:
                yield
            finally:
                self._adopt_new_folders()
                self._path_before = None

    def _adopt_new_folders(self) -> None:
        if self._path_before is not None:
            self._folders += [entry for entry in sys.path if entry not in self._path_before + self._folders]

    @contextmanager
    def _installed(self) -> Iterator[None]:
        """Make this the current project, and keep it so within the block."""
        with _importing:
            if _Project._current is not self:
                if _Project._current:
                    _Project._current._uninstall()
                sys.meta_path.insert(sys.meta_path.index(PathFinder), self)
                sys.path[:0] = self._folders
                sys.modules.update({name: self._modules[name] for name in self._modules.keys() - sys.modules})
                _Project._current = self
            self._depth += 1
            try:
                yield
            finally:
                self._depth -= 1

    def find_spec(self, name: str, path: Sequence[str] | None, target: object = None) -> ModuleSpec | None:
        """Find a module as Python would, and take it over if it is the user's own."""
        package = name.partition(".")[0]
        if path is not None and package not in self._specs:
            return None
        spec = PathFinder.find_spec(name, path)
        if not spec or (path is None and not (self._holds(spec) or (self._depth and _is_loose(spec)))):
            return None
        if spec.origin and isinstance(spec.loader, SourceFileLoader):
            spec.loader = _Loader(name, spec.origin, self.builtins)
        self._specs[name] = spec
        return spec

    def _holds(self, spec: ModuleSpec) -> bool:
        places = spec.submodule_search_locations or [spec.origin or ""]
        folders = {Path(folder).resolve() for folder in self._folders}
        return any(is_users(place) and Path(place).parent.resolve() in folders for place in places)

    def _import(self, name: str, *arguments: Any, **keywords: Any) -> ModuleType:
        """Import as Python does, but set aside any module of the same name that the calling program has."""
        with self._installed():
            self._adopt_new_folders()
            package = name.partition(".")[0]
            namesakes = _take_out(package, sys.modules) if self._is_hidden(package) else {}
            if namesakes:
                sys.modules.update(_take_out(package, self._modules))
            try:
                return builtins.__import__(name, *arguments, **keywords)
            finally:
                self._modules |= self._loaded()
                sys.modules.update(namesakes)

    def _is_hidden(self, package: str) -> bool:
        """Tell whether the user's program has a module of this name, where the project has one too."""
        spec = getattr(sys.modules.get(package), "__spec__", None)
        if not spec or spec is self._specs.get(package) or package in sys.stdlib_module_names:
            return False
        if spec.origin and not is_users(spec.origin):
            return False
        wanted = PathFinder.find_spec(package)
        return bool(wanted and self._holds(wanted))

    def _loaded(self) -> dict[str, ModuleType]:
        return {
            name: sys.modules[name]
            for name, spec in self._specs.items()
            if getattr(sys.modules.get(name), "__spec__", None) is spec
        }

    def _uninstall(self) -> None:
        for name in self._loaded():
            self._modules[name] = sys.modules.pop(name)
        sys.meta_path.remove(self)
        for folder in self._folders:
            if folder in sys.path:
                sys.path.remove(folder)


def _is_loose(spec: ModuleSpec) -> bool:
    """Tell whether this is a user's Python source, and not a package that pip has installed anywhere."""
    place = next(iter(spec.submodule_search_locations or [spec.origin or ""]))
    is_source = not spec.origin or isinstance(spec.loader, SourceFileLoader)
    return is_source and is_users(place) and not any(Path(place).parent.glob("*.dist-info"))


def _take_out(package: str, modules: dict[str, ModuleType]) -> dict[str, ModuleType]:
    """Remove a package and its submodules from `modules`, and return them."""
    return {name: modules.pop(name) for name in list(modules) if name.partition(".")[0] == package}


class _Loader(SourceFileLoader):
    """Runs a module with its project's builtins."""

    def __init__(self, name: str, path: str, project_builtins: dict[str, object]) -> None:
        super().__init__(name, path)
        self._builtins = project_builtins

    def get_code(self, name: str) -> CodeType:
        # Python checks cached bytecode only by the file's size and its time in seconds, so may miss an edit.
        return _compiled(self.get_data(self.path), self.path)

    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__builtins__"] = self._builtins
        super().exec_module(module)
