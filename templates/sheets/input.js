// Keys, clicks and files.

const KEYS = new Map(Object.entries({
  arrowleft: "back", k: "back", arrowright: "next", j: "next", enter: "unfinished", arrowup: "up", arrowdown: "down",
  backspace: "clear", delete: "clear", a: "passRest", z: "undo", n: "note", t: "ticket", m: "mark",
  "+": "zoom", l: "list", "?": "guide", d: "download", o: "load",
}));
const OUTCOME_KEYS = new Map([["p", "pass"], ["f", "fail"], ["u", "unknown"]]);

/** On a layout with another alphabet, or with digits behind Shift, a key counts by its place. */
function keyOf({ key, code, shiftKey }) {
  const [, digit, letter] = /^(?:Digit(\d)|Key(\w))$/.exec(code) ?? [];
  if (digit && !shiftKey) return digit;
  return (letter && /[^ -~]/.test(key) ? letter : key).toLowerCase();
}

function levelFor(key) {
  const button = [...panels.get(question).querySelectorAll("button")].find(({ dataset }) => dataset.key === key);
  return button?.value ?? (OUTCOME_KEYS.has(key) ? onlyChoice(question, OUTCOME_KEYS.get(key)) : undefined);
}

function keyWhileWriting(event) {
  const ends = event.key === "Enter" && !event.shiftKey;
  if (!ends && event.key !== "Escape") return;
  event.preventDefault();
  byId("item").focus({ preventScroll: true });
  if (ends && verdicts[index]) goToUnfinished();
}

function keyInDialog(event, key) {
  if (key === "o" && byId("list").open) actions.load();
  if (key === "enter" && byId("guide").open) {
    event.preventDefault();
    byId("guide").close();
  }
}

addEventListener("keydown", (event) => {
  const key = keyOf(event);
  if (event.isComposing) return;
  if ((event.ctrlKey || event.metaKey) && key === "s") {
    // The browser would save the page, which holds no ratings.
    event.preventDefault();
    return download();
  }
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.target.matches("textarea, input")) {
    // With nothing written, the arrows have no text to move in.
    if (event.target.value || !key.startsWith("arrow")) return keyWhileWriting(event);
    byId("item").focus({ preventScroll: true });
  }
  if (document.querySelector("dialog[open]")) return keyInDialog(event, key);
  if (key === "enter" && event.target.matches("button, a")) return;
  if (key.startsWith("arrow") && event.target.matches(".log, video, audio")) return;
  const level = levelFor(key);
  if (!level && !KEYS.has(key)) return;
  event.preventDefault();
  // A key that is held down may move, but never rates items that nobody has seen.
  if (event.repeat && !/^(arrow|[jk]$)/.test(key)) return;
  if (level) answer([[question.name, level]], { byKeyboard: true });
  else actions[KEYS.get(key)]({ byKeyboard: true });
});

let lastRated = index;

addEventListener("click", (event) => {
  if (event.target.matches("#content img")) return actions.zoom();
  const button = event.target.closest("button");
  if (!button) return;
  const how = { byKeyboard: event.detail === 0 };
  // Off the button, Space and Enter go on scrolling and moving.
  if (!how.byKeyboard && !button.closest("dialog")) byId("item").focus({ preventScroll: true });
  if (button.matches(".choices button, #pass-rest")) {
    // The second half of a double click would land on the next item.
    if (event.detail > 1 && lastRated !== index) return;
    lastRated = index;
  }
  if (button.dataset.action) actions[button.dataset.action](how);
  else if (button.closest("#tiles")) {
    byId("list").close();
    goTo(Number(button.value));
  } else if (button.closest(".choices")) {
    question = questions.find((each) => panels.get(each).contains(button));
    answer([[question.name, button.value]], how);
  }
});

for (const name of ["note", "ticket"]) {
  byId(name).addEventListener("input", ({ target }) => {
    change([[name, target.value]]);
    draw();
  });
}
byId("tiles").addEventListener("keydown", moveAmongTiles);
byId("file").addEventListener("change", async ({ target }) => {
  await load(target.files[0]);
  target.value = "";
});
addEventListener("beforeunload", (event) => {
  if (store.hasUnsaved && store.get("changed")) event.preventDefault();
});
