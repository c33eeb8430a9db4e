// The reviewer's place in the sheet, and what each action does.

const store = new Store(sheet.stamp, {
  onRefusal: () => (byId("not-saving").hidden = false),
  onChangeElsewhere: reread,
});
const undoable = [];
let index = 0;
let question;
let verdicts = [];

const item = () => sheet.items[index];
const answers = () => store.answers(item());
const isMarked = ({ code }) => Boolean(store.get(`mark/${code}`));

function draw() {
  verdicts[index] = verdictOf(item(), answers());
  drawAnswers(item(), answers(), question, isMarked(item()));
  drawProgress(verdicts, Boolean(store.get("changed")));
}

function reread() {
  verdicts = sheet.items.map((each) => verdictOf(each, store.answers(each)));
  draw();
}

function goTo(wanted) {
  const left = verdicts[index] ? `Item ${index + 1} is ${VERDICTS[verdicts[index]].word}. ` : "";
  index = Math.max(0, Math.min(wanted, sheet.items.length - 1));
  say(`${left}This is item ${index + 1}.`);
  question = openQuestions(item(), answers())[0] ?? questionsFor(item(), answers())[0];
  store.set("place", item().code);
  drawItem(index);
  draw();
  byId("item").focus({ preventScroll: true });
}

function goToUnfinished() {
  const isOpen = (verdict) => !verdict;
  const later = verdicts.findIndex((verdict, n) => n > index && isOpen(verdict));
  const found = later >= 0 ? later : verdicts.findIndex(isOpen);
  if (found >= 0) return goTo(found);
  const marked = sheet.items.filter(isMarked).length;
  byId("still-marked").textContent = marked ? `You marked ${marked} for later. Items shows which.` : "";
  byId("item").focus({ preventScroll: true });
  byId("end").showModal();
}

function ask(wanted) {
  question = wanted ?? question;
  draw();
  panels.get(question).scrollIntoView({ block: "nearest" });
}

function stepQuestion(step) {
  const asked = questionsFor(item(), answers());
  ask(asked[asked.indexOf(question) + step]);
}

/** Takes pairs of column and text, and returns the pairs that would undo them. */
function change(changes) {
  const before = answers();
  const after = new Map([...new Map([...before, ...changes])].filter(([, text]) => text));
  if (sheet.isAdjudication && !questionsFor(item(), after).includes(disposition)) {
    // The failure that they were for has been overruled.
    after.delete("disposition");
    after.delete("ticket");
  }
  store.setAnswers(item(), after);
  return columns.filter((name) => before.get(name) !== after.get(name)).map((name) => [name, before.get(name)]);
}

/** An item that passes gives way to the next. Any other waits, so that the reviewer can say why. */
function answer(changes, { byKeyboard }) {
  const wasDone = verdicts[index];
  const earlier = change(changes);
  if (earlier.length) undoable.push({ index, question, earlier });
  const open = openQuestions(item(), answers());
  const verdict = verdictOf(item(), answers());
  say(`Item ${index + 1}: ${changes.map(([name, level]) => `${name} ${level || "cleared"}`).join(", ")}.`);
  const isAhead = (each) => questions.indexOf(each) >= questions.indexOf(question);
  if (!verdict) return ask(open.find(isAhead) ?? open[0]);
  if (wasDone) return stepQuestion(1);
  draw();
  if (verdict === "pass") goToUnfinished();
  else if (byKeyboard) {
    say(`Item ${index + 1} is ${VERDICTS[verdict].word}. Say why if you like, then press Enter.`);
    byId(answers().get("disposition") === "tracked" ? "ticket" : "note").focus();
  }
}

function passRest(how) {
  const open = openQuestions(item(), answers());
  const passes = open.map((each) => [each.name, onlyChoice(each, "pass")]).filter(([, level]) => level);
  if (sheet.isAdjudication || !open.length) return;
  if (passes.length) answer(passes, how);
  else say(`${open[0].name} has several levels that pass. Choose one.`);
}

function undo() {
  const last = undoable.pop();
  if (!last) return say("There is nothing to undo.");
  if (last.index !== index) goTo(last.index);
  change(last.earlier);
  ask(last.question);
  say(`Item ${index + 1}: undone.`);
}

function download() {
  const rows = sheet.items
    .map((each) => [each.code, store.answers(each)])
    .map(([code, said]) => [sheet.stamp, code, ...columns.map((name) => said.get(name) ?? "")]);
  saveFile(sheet.downloadName, writeCsv([["sheet", "item", ...columns], ...rows]));
  store.set("changed", false);
  reread();
  const left = verdicts.filter((verdict) => !verdict).length;
  say(`Downloaded ${sheet.downloadName}${left ? `, with ${left} still to do` : ""}.`);
}

function isOfThisSheet(row) {
  const isOffered = ({ name, choices }) => !row.get(name) || choices.some((choice) => choice.name === row.get(name));
  return row.get("sheet") === sheet.stamp && questions.every(isOffered);
}

/** Fills in what this browser lacks, and asks before it replaces anything. */
async function load(file) {
  const rows = readCsv(await file.text());
  if (!rows.length || !rows.every(isOfThisSheet)) {
    return alert(`${file.name} is not a download from this page, or has been edited. Nothing was loaded.`);
  }
  const answersIn = (row) => [...row].filter(([name, text]) => text && columns.includes(name));
  const inFile = new Map(rows.map((row) => [row.get("item"), answersIn(row)]));
  const loaded = sheet.items
    .filter(({ code }) => inFile.get(code)?.length)
    .map((each) => ({ each, here: store.answers(each), there: inFile.get(each.code) }));
  const clashes = loaded.filter(({ here, there }) => there.some(([name, text]) => (here.get(name) ?? text) !== text));
  const fileWins =
    clashes.length > 0 &&
    confirm(`The file and this browser differ on ${clashes.length} of the items. Use the file's answers for those?`);
  for (const { each, here, there } of loaded) {
    store.setAnswers(each, new Map(fileWins ? [...here, ...there] : [...there, ...here]));
  }
  byId("list").close();
  reread();
  if (verdicts[index]) goToUnfinished();
  else goTo(index);
  say(`Loaded ${loaded.length} of the items from ${file.name}.`);
}

const actions = {
  back: () => goTo(index - 1),
  next: () => (index === sheet.items.length - 1 ? goToUnfinished() : goTo(index + 1)),
  unfinished: goToUnfinished,
  up: () => stepQuestion(-1),
  down: () => stepQuestion(1),
  clear: (how) => answer([[question.name, ""]], how),
  passRest,
  undo,
  note: () => byId("note").focus(),
  ticket: () => byId("ticket").focus(),
  mark() {
    store.set(`mark/${item().code}`, !isMarked(item()));
    draw();
  },
  zoom: () => byId("item").classList.toggle("zoomed"),
  list: () => drawList(verdicts, sheet.items.map(isMarked), index),
  guide: () => byId("guide").showModal(),
  download,
  load: () => byId("file").click(),
};

const place = store.get("place");
goTo(sheet.items.findIndex(({ code }) => code === place));
reread();
if (!place) actions.guide();
