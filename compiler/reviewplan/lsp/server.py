"""Answers the editor's requests from the same functions that the commands call."""

import asyncio
import importlib.metadata
from pathlib import Path

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from reviewplan.adapters.plans import RUBRIC, start_symbol
from reviewplan.app import editing
from reviewplan.app.fmt import formatted
from reviewplan.base.diagnostics import Diagnostic
from reviewplan.base.errors import PlanError
from reviewplan.lsp.positions import Positions
from reviewplan.rules.checking import Checked
from reviewplan.syntax.highlighting import ROLES, highlights
from reviewplan.syntax.parser import parse
from reviewplan.syntax.tree import SourceFile

_TYPING_PAUSE = 0.05
_SEVERITIES = {"error": types.DiagnosticSeverity.Error, "warning": types.DiagnosticSeverity.Warning}


class PlanServer(LanguageServer):
    def __init__(self) -> None:
        super().__init__(
            "reviewplan", importlib.metadata.version("reviewplan"), types.TextDocumentSyncKind.Full
        )
        self.checked: dict[str, Checked] = {}
        self.published: set[str] = set()
        self.pending: asyncio.TimerHandle | None = None

    def path(self, uri: str) -> Path:
        return Path(self.workspace.get_text_document(uri).path).resolve()

    def positions(self, uri: str) -> Positions:
        return self.positions_in(
            SourceFile(self.path(uri).as_posix(), self.workspace.get_text_document(uri).source)
        )

    def positions_in(self, source: SourceFile) -> Positions:
        return Positions(source, self.workspace.position_codec.client_num_units)

    def check(self, uri: str) -> Checked:
        if uri not in self.checked:
            documents = self.workspace.text_documents.values()
            buffers = {self.path(document.uri): document.source for document in documents}
            self.checked[uri] = editing.check_buffer(self.path(uri), buffers)
        return self.checked[uri]

    def forget(self, uri: str) -> None:
        """A rubric can change what any plan is told."""
        if uri.endswith(RUBRIC):
            self.checked.clear()
        self.checked.pop(uri, None)

    def publish(self) -> None:
        """For each open file, and for any rubric that is not open but that an open plan finds fault with."""
        opened = {
            self.path(document.uri): document.uri for document in self.workspace.text_documents.values()
        }
        by_uri: dict[str, list[types.Diagnostic]] = {uri: [] for uri in (*self.published, *opened.values())}
        for path, uri in opened.items():
            own = [found for found in self.check(uri).diagnostics if Path(found.span.file) == path]
            positions = self.positions(uri)
            by_uri[uri] = [_diagnostic(found, positions) for found in own]
            rubric = self.check(uri).draft.rubric_file
            if rubric and Path(rubric.name) not in opened:
                others = [found for found in self.check(uri).diagnostics if found.span.file == rubric.name]
                by_uri[Path(rubric.name).as_uri()] = [
                    _diagnostic(d, self.positions_in(rubric)) for d in others
                ]
        for uri, diagnostics in by_uri.items():
            if diagnostics or uri in self.published or uri in opened.values():
                self.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, diagnostics))
        self.published = {uri for uri, diagnostics in by_uri.items() if diagnostics}


def _diagnostic(found: Diagnostic, positions: Positions) -> types.Diagnostic:
    return types.Diagnostic(
        positions.range(found.span),
        found.full_text,
        _SEVERITIES[found.severity],
        found.rule,
        source="reviewplan",
    )


server = PlanServer()


@server.feature(types.TEXT_DOCUMENT_DID_OPEN)
@server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
@server.feature(types.TEXT_DOCUMENT_DID_SAVE)
def _file_changed(
    params: types.DidOpenTextDocumentParams
    | types.DidCloseTextDocumentParams
    | types.DidSaveTextDocumentParams,
) -> None:
    server.checked.clear()
    server.publish()


@server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
def _edited(params: types.DidChangeTextDocumentParams) -> None:
    server.forget(params.text_document.uri)
    if server.pending:
        server.pending.cancel()
    server.pending = asyncio.get_running_loop().call_later(_TYPING_PAUSE, server.publish)


@server.feature(types.TEXT_DOCUMENT_CODE_ACTION, types.CodeActionOptions([types.CodeActionKind.QuickFix]))
def _quick_fixes(params: types.CodeActionParams) -> list[types.CodeAction]:
    uri = params.text_document.uri
    positions = server.positions(uri)
    return [
        types.CodeAction(
            found.fix.title,
            types.CodeActionKind.QuickFix,
            [_diagnostic(found, positions)],
            edit=types.WorkspaceEdit(
                {uri: [types.TextEdit(positions.range(found.fix.span), found.fix.replacement)]}
            ),
        )
        for found in server.check(uri).diagnostics
        if found.fix
        and found.span.file == positions.source.name
        and found.span.line - 1 <= params.range.end.line
        and params.range.start.line <= found.span.end_line - 1
    ]


@server.feature(types.TEXT_DOCUMENT_COMPLETION, types.CompletionOptions(trigger_characters=[" "]))
def _completions(params: types.CompletionParams) -> list[types.CompletionItem]:
    positions = server.positions(params.text_document.uri)
    return [
        types.CompletionItem(word, kind=types.CompletionItemKind.Keyword, detail=detail or None)
        for word, detail in editing.completions(positions.source, positions.offset(params.position)).items()
    ]


@server.feature(types.TEXT_DOCUMENT_FORMATTING)
def _format(params: types.DocumentFormattingParams) -> list[types.TextEdit]:
    positions = server.positions(params.text_document.uri)
    source = positions.source
    try:
        text = formatted(source)
    except PlanError:
        return []
    whole = positions.range(source.between(0, len(source.text)))
    return [types.TextEdit(whole, text)] if text != source.text else []


@server.feature(types.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL, types.SemanticTokensLegend(list(ROLES), []))
def _semantic_tokens(params: types.SemanticTokensParams) -> types.SemanticTokens:
    positions = server.positions(params.text_document.uri)
    source = positions.source
    data: list[int] = []
    last = types.Position(0, 0)
    for start, end, role in highlights(parse(source, start_symbol(source.name))):
        at = positions.of_offset(start)
        across = at.character - (last.character if at.line == last.line else 0)
        data += at.line - last.line, across, positions.units(source.text[start:end]), ROLES.index(role), 0
        last = at
    return types.SemanticTokens(data)


@server.feature(types.TEXT_DOCUMENT_INLAY_HINT)
def _size_hints(params: types.InlayHintParams) -> list[types.InlayHint]:
    uri = params.text_document.uri
    positions = server.positions(uri)
    hints = editing.size_hints(server.check(uri))
    return [
        types.InlayHint(position, text, padding_left=True)
        for offset, text in hints
        if params.range.start.line <= (position := positions.of_offset(offset)).line <= params.range.end.line
    ]


def serve() -> None:
    server.start_io()
