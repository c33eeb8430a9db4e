// What the sheet asks of each item, and when an item is done. `answers` is a Map from column to text.

const sheet = JSON.parse(document.getElementById("sheet").textContent);
const disposition = { name: "disposition", choices: sheet.dispositions.map((name) => ({ name })) };
const questions = sheet.isAdjudication ? [...sheet.rubric, disposition] : sheet.rubric;
const columns = [...questions.map(({ name }) => name), ...(sheet.isAdjudication ? ["ticket"] : []), "note"];

/** A bare pass, fail or unknown is its own outcome. */
function outcomeOf(question, level) {
  return question.choices.find(({ name }) => name === level)?.outcome ?? level;
}

/** The one choice with this outcome. Where there are several, the reviewer has to pick. */
function onlyChoice(question, outcome) {
  const choices = question.choices.filter((choice) => choice.outcome === outcome);
  return choices.length === 1 ? choices[0].name : undefined;
}

function othersOutcomes(item, question) {
  return (item.opinions ?? []).map(({ levels }) => outcomeOf(question, levels[question.name]));
}

/** The level that stands if the adjudicator says nothing, as both reviewers gave its outcome. */
function agreedLevel(item, question) {
  return new Set(othersOutcomes(item, question)).size === 1 ? item.opinions[0].levels[question.name] : undefined;
}

function levelOf(item, question, answers) {
  return answers.get(question.name) ?? agreedLevel(item, question);
}

function questionsFor(item, answers) {
  if (!sheet.isAdjudication) return questions;
  if (!item.needsDecision) return [disposition];
  const failureStands = (question) => {
    const outcome = outcomeOf(question, levelOf(item, question, answers));
    return outcome === "fail" || (outcome !== "pass" && othersOutcomes(item, question).includes("fail"));
  };
  return sheet.rubric.some((question) => question.critical && failureStands(question)) ? questions : sheet.rubric;
}

function openQuestions(item, answers) {
  return questionsFor(item, answers).filter((question) => !levelOf(item, question, answers));
}

/** "pass", "fail" or "unknown" once the item is done. */
function verdictOf(item, answers) {
  if (openQuestions(item, answers).length) return undefined;
  const outcomes = questionsFor(item, answers).map((question) =>
    question === disposition ? "fail" : outcomeOf(question, levelOf(item, question, answers)),
  );
  return ["fail", "unknown"].find((outcome) => outcomes.includes(outcome)) ?? "pass";
}
