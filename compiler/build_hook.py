"""Builds the parser's tables and the Markdown templates into the wheel, so that a hook does neither."""

import json
import sys
import tempfile
from pathlib import Path
from typing import Any, override

import jinja2
from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class Prebuild(BuildHookInterface[Any]):
    @override
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self._scratch = tempfile.TemporaryDirectory()
        if version == "editable":
            return
        sys.path.insert(0, str(Path(self.root, "compiler")))
        from reviewplan.render.environment import PRECOMPILED, environment
        from reviewplan.syntax.tables import PREBUILT, build_tables

        tables, modules = Path(self._scratch.name, PREBUILT), Path(self._scratch.name, PRECOMPILED)
        tables.write_text(json.dumps(build_tables(), separators=(",", ":"), sort_keys=True), encoding="utf-8")
        sources = environment().overlay(loader=jinja2.FileSystemLoader(Path(self.root, "templates")))
        sources.compile_templates(
            modules, filter_func=lambda name: name.endswith(".md.j2"), zip=None, ignore_errors=False
        )
        build_data["force_include"][str(tables)] = f"reviewplan/grammar/{PREBUILT}"
        build_data["force_include"][str(modules)] = f"reviewplan/templates/{PRECOMPILED}"

    @override
    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self._scratch.cleanup()
