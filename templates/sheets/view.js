// Draws the page from the state that it is given.

const byId = (id) => document.getElementById(id);
const panels = new Map(questions.map((question, n) => [question, document.querySelectorAll(".question")[n]]));
const VERDICTS = {
  pass: { word: "acceptable", sign: "✓" },
  fail: { word: "unacceptable", sign: "✗" },
  unknown: { word: "unknown", sign: "?" },
};

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function say(message) {
  byId("status").textContent = message;
}

function drawItem(index) {
  const { code, attachments = [], opinions = [] } = sheet.items[index];
  const templates = [`content-${index}`, ...attachments.map((number) => `attachment-${number}`)];
  byId("position").textContent = `Item ${index + 1} of ${sheet.items.length}`;
  byId("code").textContent = code;
  byId("content").replaceChildren(...templates.map((id) => byId(id).content.cloneNode(true)));
  byId("opinions").replaceChildren(...opinions.map(opinionCard));
  byId("opinions").hidden = !opinions.length;
  byId("questions").scrollTop = 0;
  scrollTo(0, 0);
}

function opinionCard({ reviewer, levels, note }) {
  const badges = sheet.rubric
    .filter(({ name }) => levels[name])
    .map((question) => {
      const level = levels[question.name];
      return element("span", { className: `badge ${outcomeOf(question, level)}` }, `${question.name}: ${level}`);
    });
  const heading = element("h3", {}, reviewer);
  return element("div", { className: "opinion" }, heading, ...badges, element("p", { className: "prose" }, note));
}

function drawAnswers(item, answers, current, isMarked) {
  const asked = questionsFor(item, answers);
  for (const [question, panel] of panels) {
    panel.hidden = !asked.includes(question);
    panel.classList.toggle("current", question === current);
    const answer = answers.get(question.name);
    for (const button of panel.querySelectorAll("button")) {
      const givers = (item.opinions ?? []).filter(({ levels }) => levels[question.name] === button.value);
      button.ariaPressed = String(button.value === answer);
      button.classList.toggle("agreed", !answer && button.value === agreedLevel(item, question));
      button.querySelector(".by").textContent = givers.map(({ reviewer }) => reviewer).join(", ");
    }
  }
  for (const name of ["note", "ticket"]) {
    const text = answers.get(name) ?? "";
    if (byId(name).value !== text) byId(name).value = text;
  }
  const verdict = verdictOf(item, answers);
  Object.assign(byId("verdict"), { hidden: !verdict, className: `badge ${verdict}` });
  byId("verdict").textContent = VERDICTS[verdict]?.word;
  byId("ticket-label").hidden = !asked.includes(disposition);
  byId("next").classList.toggle("primary", Boolean(verdict));
  byId("mark").ariaPressed = String(isMarked);
}

function drawProgress(verdicts, hasChanged) {
  const done = verdicts.filter(Boolean).length;
  byId("progress").value = done;
  byId("count").textContent = `${done} of ${verdicts.length} done`;
  byId("download").classList.toggle("primary", hasChanged);
}

/** Only the tile in focus is a tab stop. The arrow keys reach the rest. */
function drawList(verdicts, marks, current) {
  const left = verdicts.filter((verdict) => !verdict).length;
  byId("tally").textContent = `${left} to do, and ${marks.filter(Boolean).length} marked for later (⚑).`;
  const tiles = verdicts.map((verdict, index) => {
    const { word = "to do", sign = "" } = VERDICTS[verdict] ?? {};
    const ariaLabel = `${index + 1}: ${word}${marks[index] ? ", marked" : ""}`;
    const properties = { value: index, className: verdict ?? "", tabIndex: index === current ? 0 : -1, ariaLabel };
    return element("button", properties, `${index + 1} ${sign}${marks[index] ? "⚑" : ""}`);
  });
  byId("tiles").replaceChildren(...tiles);
  byId("list").showModal();
  tiles[current].focus();
}

function moveAmongTiles(event) {
  const tiles = byId("tiles");
  const across = getComputedStyle(tiles).gridTemplateColumns.split(" ").length;
  const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -across, ArrowDown: across }[event.key];
  if (!step) return;
  event.preventDefault();
  tiles.children[Number(event.target.value) + step]?.focus();
}
