import pytest


@pytest.fixture
def visit(browser):
    """Opens a page in a new browser profile, past its guide. An error or a request fails the test."""
    faults, contexts = [], []

    def visit(path, *, guide=False, script="", **options):
        contexts.append(context := browser.new_context(**options))
        context.add_init_script(script)
        context.on("weberror", lambda error: faults.append(error.error))
        context.on("request", lambda request: request.url == path.as_uri() or faults.append(request.url))
        page = context.new_page()
        # Listening takes a moment to begin, so it begins before any test opens a chooser.
        page.on("filechooser", lambda chooser: None)
        page.goto(path.as_uri())
        if not guide:
            page.keyboard.press("Enter")
        return page

    yield visit
    for context in contexts:
        context.close()
    assert faults == []
