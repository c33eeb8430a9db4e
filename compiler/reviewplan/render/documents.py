"""The three files that a plan compiles to."""

from reviewplan.base.records import json_document
from reviewplan.design.config import sampling_config
from reviewplan.design.model import Design
from reviewplan.render.protocol import protocol
from reviewplan.render.report.skeleton import skeleton


def documents(design: Design) -> dict[str, str]:
    return {
        "protocol.md": protocol(design),
        "sampling.json": json_document(sampling_config(design)),
        "report-skeleton.md": skeleton(design),
    }
