import asyncio
import json
import sys
from pathlib import Path

import pytest
from lsprotocol import types
from pygls.lsp.client import LanguageClient

from reviewplan.app.editing import completions
from reviewplan.syntax.tree import SourceFile
from support.plans import whole_plan

PLAN = whole_plan(
    'plan "🙂\u2028é" # tier',
    "strata by id {",
    '  "🙂🙂" shaer 98%',
    "  b share 2%",
    "}",
    'rubric from "s.rubric"',
    "tier moderate",
)
RUBRIC = 'rubric { criterion a "A?" }\n'
EVERYWHERE = types.Range(types.Position(0, 0), types.Position(99, 0))


class Editor:
    """A real client, with the server in a process of its own."""

    def __init__(self):
        self.client = LanguageClient("test", "1")
        self.published = asyncio.Queue()
        self.client.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)(
            lambda params: self.published.put_nowait(params)
        )

    async def __aenter__(self):
        await self.client.start_io(sys.executable, "-m", "reviewplan", "lsp")
        started = await self.client.initialize_async(types.InitializeParams(types.ClientCapabilities()))
        self.roles = started.capabilities.semantic_tokens_provider.legend.token_types
        self.client.initialized(types.InitializedParams())
        return self

    async def __aexit__(self, *raised):
        await self.client.shutdown_async(None)
        self.client.exit(None)
        await self.client.stop()

    def open(self, name, text):
        uri = Path(name).resolve().as_uri()
        self.client.text_document_did_open(
            types.DidOpenTextDocumentParams(types.TextDocumentItem(uri, "rplan", 1, text))
        )
        return types.TextDocumentIdentifier(uri)

    def change(self, document, text):
        version = types.VersionedTextDocumentIdentifier(2, document.uri)
        changes = [types.TextDocumentContentChangeWholeDocument(text)]
        self.client.text_document_did_change(types.DidChangeTextDocumentParams(version, changes))

    async def diagnostics(self, name):
        while (params := await asyncio.wait_for(self.published.get(), 20)).uri != Path(
            name
        ).resolve().as_uri():
            pass
        return list(params.diagnostics)


def test_an_editing_session(folder, cli):
    Path("a.rplan").write_text(PLAN, encoding="utf-8")
    Path("s.rubric").write_text(RUBRIC)
    checked = json.loads(cli("check", "--format", "json").stdout)

    async def session():
        async with Editor() as editor:
            client, plan = editor.client, editor.open("a.rplan", PLAN)
            found = await editor.diagnostics("a.rplan")
            assert [(d.code, d.range.start.line + 1, d.message) for d in found] == [
                (d["rule"], d["line"], f"{d['message']}.\nHelp: {d['hint']}") for d in checked
            ]
            # Each of the two faces is one column to `check`, and two UTF-16 units to the editor.
            misspelling = types.Range(types.Position(2, 9), types.Position(2, 14))
            assert (checked[0]["column"], found[0].range) == (8, misspelling)

            request = types.CodeActionParams(plan, misspelling, types.CodeActionContext([]))
            (action,) = await client.text_document_code_action_async(request)
            assert list(action.edit.changes[plan.uri]) == [types.TextEdit(misspelling, "share")]

            offered = await client.text_document_completion_async(
                types.CompletionParams(plan, types.Position(2, 11))
            )
            assert {"share", "min", "when"} < {item.label for item in offered}
            assert "tier" not in {item.label for item in offered}

            editor.change(plan, PLAN.replace("shaer", "share").replace("2%", "2% min 25"))
            assert await editor.diagnostics("a.rplan") == []
            hints = await client.text_document_inlay_hint_async(types.InlayHintParams(plan, EVERYWHERE))
            by_line = {hint.position.line: (hint.position.character, hint.label) for hint in hints}
            assert by_line[2] == (18, "723 reviews, ±3.7 points")
            assert (by_line[0][1], by_line[6][1]) == ("748 reviews + 75 second ratings", "takes 738 reviews")

            data = (
                await client.text_document_semantic_tokens_full_async(types.SemanticTokensParams(plan))
            ).data
            tokens = [(*data[at : at + 3], editor.roles[data[at + 3]]) for at in range(0, 30, 5)]
            assert tokens == [
                (0, 0, 4, "keyword"),
                (0, 5, 6, "string"),
                (0, 7, 6, "comment"),
                (1, 0, 6, "keyword"),
                (0, 7, 2, "keyword"),
                (0, 3, 2, "property"),
            ]

            request = types.DocumentFormattingParams(plan, types.FormattingOptions(2, insert_spaces=True))
            (edit,) = await client.text_document_formatting_async(request)
            assert "\n  b       share 2%  min 25\n" in edit.new_text

    asyncio.run(session())


def test_a_rubrics_problems_are_shown_in_it_and_follow_its_unsaved_text(folder):
    Path("s.rubric").write_text("rubric {\n  criterion a\n}\n")

    async def session():
        async with Editor() as editor:
            editor.open("unsaved.rplan", whole_plan('rubric from "s.rubric"'))
            assert [(d.code, d.range.start.line) for d in await editor.diagnostics("s.rubric")] == [
                ("syntax", 1)
            ]
            editor.open("s.rubric", RUBRIC)
            assert await editor.diagnostics("s.rubric") == []

    asyncio.run(session())


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("tier ", ["critical", "high", "low", "moderate"]),
        ("what is this\nsizing ex", ["approximate", "conservative", "exact"]),
        ('population test_cases "A" {\n  ', ["attach", "encoding", "format", "id"]),
        ("waive ", ["interval-reaches-zero", "unused-expectation", "filtered-failures", "thin-stratum"]),
        ("# tier ", []),
        ('plan "tier ', []),
    ],
)
def test_completions(text, first):
    assert list(completions(SourceFile("a.rplan", text), len(text)))[:4] == first
