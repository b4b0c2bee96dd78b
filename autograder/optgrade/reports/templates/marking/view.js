// Drawing. Only HTML that the grader has made safe is set as HTML, and all else is set as text.

const ITEM_KEYS = "123456789qwrtyuip";
const PLACES = DATA.questions.flatMap((question) => question.answers.map((answer) => ({ question, answer })));

// `choosing` holds while an answer that had no mark has only had items pressed, so that X may invert them.
const view = { place: 0, names: false, more: false, choosing: false };
const here = () => PLACES[view.place];
const offeredItems = (question) => itemsOf(question).filter((item) => item.offered);

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function tell(text) {
  byId("notice").textContent = text;
}

function drawQuestion() {
  const { question } = here();
  byId("statement").innerHTML = question.statement;
  byId("model").innerHTML = question.model;
  byId("model").parentElement.hidden = !question.model;
  byId("notes").innerHTML = question.notes;
}

function drawAnswer() {
  const { question, answer } = here();
  byId("position").textContent = `Answer ${question.answers.indexOf(answer) + 1} of ${question.answers.length}`;
  byId("answer").innerHTML = answer.html;
  byId("others").innerHTML = answer.others;
  byId("printed").textContent = answer.printed;
  byId("printed").hidden = !answer.printed;
  const parts = [answer.others && "their other cells and pictures", answer.printed && "what their code printed above"];
  byId("more-title").textContent = `Show ${parts.filter(Boolean).join(", and ")}`;
  byId("more").hidden = !answer.others && !answer.printed;
  byId("more").open = view.more || answer.anywhere;
  byId("reading").scrollTop = 0;
}

function warningsOf({ question, answer }, items) {
  const warnings = [];
  if (!answer.html) {
    const below = answer.others ? "The rest of their work is below, with its text first." : "The notebook has nothing else of theirs.";
    warnings.push(answer.anywhere ? `Nothing is written in its place, but the answer may be elsewhere. ${below}` : "Nothing is written.");
  }
  if (answer.files.length) {
    const where = `Open or ask for ${answer.files.join(", ")} in ${answer.folder}.`;
    const hidden = "Press N to see which, and where, since that shows the name.";
    warnings.push(`Other files were handed in, and may hold part of the answer. ${view.names ? where : hidden}`);
  }
  if (!isConfirmed(answer)) warnings.push(answer.again);
  for (const [who, mark] of Object.entries(answer.marks)) {
    if (who === ME && !answer.again) continue;
    const offered = items.filter((item) => item.offered);
    const keys = offered.flatMap((item, k) => (mark.items.includes(item.id) ? [ITEM_KEYS[k] ?? k + 1] : []));
    warnings.push(`${who} gave ${pointsOf(mark, items)}${keys.length ? `, for items ${keys.join(", ")}` : ""}. ${mark.comment}`);
  }
  if (answer.inFormgrader.length) warnings.push(`Formgrader has ${answer.inFormgrader.join(" and ")} for this.`);
  if (pointsOf(markOf(answer), items) > question.outOf) warnings.push("Its items now add up to too much, so it has no mark.");
  return warnings;
}

function itemRow(item, k, mark) {
  const words = element("span", {}, item.words);
  if (item.html && item.words === item.loaded.words.value) words.innerHTML = item.html;
  for (const [field, sides] of Object.entries(item.disputes)) {
    const said = Object.entries(sides).map(([who, value]) => `${who} has “${value}”`);
    words.append(element("span", { className: "dispute" }, `Its ${field}: ${said.join(", ")}. Change it to settle that.`));
  }
  const key = element("kbd", { hidden: !ITEM_KEYS[k] }, ITEM_KEYS[k]?.toUpperCase() ?? "");
  const give = element("button", { className: "give", onclick: () => toggle(item) }, key, element("b", {}, `+${item.points}`), words);
  give.setAttribute("aria-pressed", mark.items.includes(item.id));
  const change = element("button", { className: "change", title: "E, then the item's key", onclick: () => edit(item) }, "Edit");
  return element("div", { className: "item" }, give, change);
}

function drawMark() {
  const { question, answer } = here();
  const items = itemsOf(question);
  const mark = markOf(answer);
  const points = pointsOf(mark, items);
  const same = answer.students.length > 1 ? `given by ${answer.students.length} students` : "";
  byId("students").textContent = view.names ? answer.students.join(", ") : same;
  byId("names").setAttribute("aria-pressed", view.names);
  byId("warnings").replaceChildren(...warningsOf(here(), items).map((text) => element("p", { className: "warning" }, text)));
  byId("score").textContent = points === null ? `Not marked, out of ${question.outOf}` : `${points} / ${question.outOf}`;
  byId("items").replaceChildren(...offeredItems(question).map((item, k) => itemRow(item, k, mark)));
  byId("zero").setAttribute("aria-pressed", mark.zero);
  if (byId("comment").value !== mark.comment) byId("comment").value = mark.comment;
  const rest = view.choosing && allBut(question, mark, items);
  byId("except").disabled = !rest;
  byId("except-points").textContent = rest ? `: ${pointsOf(rest, items)}` : "";
  drawProgress();
}

function drawProgress() {
  let done = 0;
  const options = DATA.questions.filter((question) => question.answers.length).map((question) => {
    const items = itemsOf(question);
    const marked = question.answers.filter((answer) => isDone(question, answer, items)).length;
    done += marked;
    const label = `${question.title}: ${marked} of ${question.answers.length}`;
    return element("option", { value: question.id, selected: question === here().question }, label);
  });
  byId("questions").replaceChildren(...options);
  byId("progress").textContent = `${done} of ${PLACES.length} marked`;
  byId("unsaved").textContent = unsaved() ? `(${unsaved()} new)` : "";
}
