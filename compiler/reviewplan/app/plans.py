"""Reads and checks plans, for every command."""

import os
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from reviewplan.adapters import plans as files
from reviewplan.adapters.git import repository_root, staged_paths
from reviewplan.base.errors import PlanError, ReviewplanError
from reviewplan.design.model import Design
from reviewplan.plan.draft import Draft, draft_plan, no_plan
from reviewplan.plan.model import Plan
from reviewplan.plan.rubric import read_rubric_file
from reviewplan.rules.case import Neighbour
from reviewplan.rules.checking import Checked, check
from reviewplan.syntax.tree import SourceFile


class Workspace:
    """The plans that one command sees. Each file is read once."""

    def __init__(
        self,
        read_plan: Callable[[Path], bytes] = files.read_bytes,
        read_rubric: Callable[[Path], SourceFile] = files.read_rubric,
    ) -> None:
        self._read_plan = read_plan
        self._read_rubric = read_rubric
        self._drafts: dict[Path, Draft] = {}
        self._rubrics: dict[tuple[Path, str], SourceFile] = {}
        self._rubric_paths: dict[Path, Path] = {}
        self._roots: dict[Path, Path] = {}
        self._nearby: dict[tuple[Path, bool], dict[str, list[Neighbour]]] = {}

    def draft(self, path: Path) -> Draft:
        if path not in self._drafts:
            self._drafts[path] = self._draft(path, self._read_plan(path))
        return self._drafts[path]

    def check(self, path: Path) -> Checked:
        return check(self.draft(path), lambda plan: self._neighbours(path, plan))

    def plans_for(self, paths: Sequence[Path], *, staged: bool = False) -> list[Path]:
        """The plans at `paths`, or all of them. A rubric stands for the plans that use it, or else for itself.

        With `staged`, no path means none, and plans whose rubric or compiled files are staged are added.
        """
        rubrics = [path for path in paths if path.suffix == files.RUBRIC and path.is_file()]
        others = [path for path in paths if path not in rubrics]
        plans = files.find_plans(others) if others or not (paths or staged) else []
        for path in staged_paths() if staged else []:
            if path.suffix == files.RUBRIC:
                rubrics.append(path)
            elif path.name in files.COMPILED and (plan := Path(f"{path.parent}{files.PLAN}")).is_file():
                plans.append(plan)
        wanted = {rubric.resolve(): rubric for rubric in rubrics}
        unused = {real: rubric for real, rubric in wanted.items() if rubric in paths}
        for root in dict.fromkeys(self._root(rubric.parent) for rubric in rubrics):
            for path, _ in self._drafts_holding(root, files.RUBRIC.encode(), tracked=staged):
                if path in self._rubric_paths and (real := self._rubric_paths[path].resolve()) in wanted:
                    plans.append(path)
                    unused.pop(real, None)
        plans += unused.values()
        return list({os.path.abspath(plan): plan for plan in plans}.values())

    def _draft(self, path: Path, data: bytes) -> Draft:
        name = path.as_posix()
        try:
            source = files.decode(name, data)
        except ReviewplanError as error:
            return no_plan(SourceFile(name, ""), [files.undecodable(name, error)])
        if path.suffix == files.RUBRIC:
            return no_plan(source, read_rubric_file(name, source.text)[1])
        return draft_plan(source, path.stem, lambda written: self._rubric(path, written))

    def _rubric(self, plan: Path, written: str) -> SourceFile:
        self._rubric_paths[plan] = plan.parent / written
        key = plan.parent, written
        if key not in self._rubrics:
            self._rubrics[key] = self._read_rubric(files.rubric_path(plan, written))
        return self._rubrics[key]

    def _root(self, folder: Path) -> Path:
        """Where to look for related plans, relative to the current folder."""
        if folder not in self._roots:
            real = folder.resolve()
            root = repository_root(real) or (Path.cwd() if real.is_relative_to(Path.cwd()) else real)
            self._roots[folder] = (
                root.relative_to(Path.cwd(), walk_up=True) if root.anchor == Path.cwd().anchor else root
            )
        return self._roots[folder]

    def _drafts_holding(
        self, root: Path, word: bytes, *, tracked: bool = False
    ) -> Iterator[tuple[Path, Draft]]:
        """Searching for a word first saves parsing most of a repository's plans."""
        for path in files.files_under(root, tracked=tracked):
            try:
                if word in self._read_plan(path):
                    yield path, self.draft(path)
            except OSError, ReviewplanError:
                continue  # Its own check says what is wrong with it.

    def _neighbours(self, path: Path, plan: Plan) -> list[Neighbour]:
        if (origin := _origin(path, plan)) is None:
            return []
        key = self._root(path.parent), not plan.is_triage
        if key not in self._nearby:
            by_origin = self._nearby[key] = dict[str, list[Neighbour]]()
            for other, draft in self._drafts_holding(key[0], b"" if plan.is_triage else b"triage"):
                if draft.plan.is_triage != plan.is_triage and (its := _origin(other, draft.plan)):
                    by_origin.setdefault(its, []).append(Neighbour(other.as_posix(), draft.plan))
        return self._nearby[key].get(origin, [])


def _origin(path: Path, plan: Plan) -> str | None:
    source, table = plan.population.source, plan.population.table
    return os.path.abspath(path.parent / source) if source else table and table.casefold()


def accepted(checked: Checked) -> Design:
    """The design of a plan that has no errors."""
    if checked.has_errors or checked.design is None:
        raise PlanError(checked.diagnostics, checked.texts)
    return checked.design


def check_one(path: Path) -> Checked:
    if path.suffix != files.PLAN or not path.is_file():
        found = files.find_plans([path])
        hint = f"name the plan's own file, such as {found[0]}" if found else "`reviewplan init` writes one"
        raise ReviewplanError(f"{path} is not a plan", hint)
    return check(Workspace().draft(path))


def load_design(path: Path) -> Design:
    return accepted(check_one(path))


def design_of_text(text: str, name: str = "plan") -> Design:
    return accepted(check(Workspace(lambda path: text.encode()).draft(Path(name + files.PLAN))))
