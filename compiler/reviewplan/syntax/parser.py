"""Text to tree."""

from reviewplan.syntax.lexer import lex
from reviewplan.syntax.machine import Machine
from reviewplan.syntax.tables import Start
from reviewplan.syntax.tree import Node, Parsed, SourceFile
lazy from reviewplan.syntax.recovery import Recovery


def parse(source: SourceFile, start: Start = "plan_file") -> Parsed:
    """Always gives a tree. A line that does not parse is a BROKEN token in it, and one of its problems."""
    machine = Machine(lex(source.text), start)
    problems, complete = [], True
    if not machine.run():
        recovery = Recovery(source, machine)
        recovery.finish()
        problems, complete = recovery.problems, recovery.complete
    (tree,) = machine.parts
    assert isinstance(tree, Node)
    return Parsed(source, tree, problems, complete)


def expected_after(text: str, start: Start = "plan_file") -> set[str]:
    """The terminals that could follow `text`. None do if its last line is already wrong."""
    lexemes = [lexeme for lexeme in lex(text) if lexeme[0] != "END"]
    machine = Machine([*lexemes, ("CURSOR", "", len(text)), ("END", "", len(text) + 1)], start)
    Recovery(SourceFile("", text), machine).finish()
    return set() if machine.run() else machine.accepts()
