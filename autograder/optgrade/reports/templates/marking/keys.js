// What each key and button does.

const undoing = [];
let edited = null; // The item in the editor, or null for a new one.
let awaitingItem = false; // E was pressed, and the next key names the item.

function go(place) {
  const before = here()?.question;
  view.place = Math.max(0, Math.min(PLACES.length - 1, place));
  view.choosing = pointsOf(markOf(here().answer), []) === null;
  store("place", here().answer.id);
  if (here().question !== before || !byId("statement").innerHTML) drawQuestion();
  drawAnswer();
  drawMark();
  byId("reading").focus({ preventScroll: true });
}

// The first answer from this place on that still needs a mark, going round to the start; or -1.
function firstOpen(from) {
  const items = new Map(DATA.questions.map((question) => [question, itemsOf(question)]));
  for (let step = 0; step < PLACES.length; step++) {
    const place = (from + step) % PLACES.length;
    const { question, answer } = PLACES[place];
    if (!isDone(question, answer, items.get(question))) return place;
  }
  return -1;
}

function give(mark) {
  const { question, answer } = here();
  const items = itemsOf(question);
  const points = pointsOf(mark, items);
  if (points > question.outOf && points > pointsOf(markOf(answer), items)) {
    tell(`That would make ${points}, and the question has ${question.outOf} points.`);
    return false;
  }
  undoing.push({ place: view.place, mark: markOf(answer) });
  setMark(question, answer, mark);
  drawMark();
  return true;
}

function toggle(item) {
  give(toggled(markOf(here().answer), item, itemsOf(here().question)));
}

function zero() {
  const mark = markOf(here().answer);
  view.choosing = false;
  give({ ...mark, items: [], zero: !mark.zero });
}

function full() {
  const { question, answer } = here();
  const items = fullMarks(question, itemsOf(question));
  if (!items) return tell(`The items do not add up to ${question.outOf}, so choose them one by one.`);
  view.choosing = false;
  give({ ...markOf(answer), items, zero: false });
}

function except() {
  const { question, answer } = here();
  const rest = allBut(question, markOf(answer), itemsOf(question));
  if (!rest) return tell("X needs a rubric whose items add up to full marks.");
  if (!view.choosing) return tell("X is for an answer that had no mark. Change this one item by item.");
  if (give(rest)) next();
}

function next() {
  const { question, answer } = here();
  const items = itemsOf(question);
  if (!isSound(question, markOf(answer), items)) return tell("Give an item, or press 0 for no points, or → to skip it.");
  if (!isConfirmed(answer)) give(markOf(answer));
  const open = firstOpen(view.place + 1);
  go(open < 0 ? view.place + 1 : open);
  // Enter in place of X gives quite another mark, so say what it was.
  const given = `That answer got ${pointsOf(markOf(answer), items)}.`;
  if (open < 0) tell(`${given} All are marked. Press S, and send the file.`);
  else if (here().question !== question) tell(`${given} This is another question.`);
  else tell(given);
}

function undo() {
  const last = undoing.pop();
  if (!last) return tell("There is nothing to undo.");
  setMark(PLACES[last.place].question, PLACES[last.place].answer, last.mark);
  go(last.place);
}

function goToQuestion(question) {
  if (!question) return;
  const first = PLACES.findIndex((place) => place.question === question);
  const open = firstOpen(first);
  go(PLACES[open]?.question === question ? open : first);
}

function stepQuestion(step) {
  const asked = DATA.questions.filter((question) => question.answers.length);
  goToQuestion(asked[asked.indexOf(here().question) + step]);
}

function edit(item) {
  edited = item;
  byId("editor-title").textContent = item ? "Change this item, for everyone who got it" : "Add an item";
  byId("points").value = item?.points ?? "";
  byId("words").value = item?.words ?? "";
  byId("editor-notice").textContent = "";
  byId("editor").showModal();
  byId("points").select();
}

function keepItem(event) {
  event.preventDefault();
  const { question } = here();
  const typed = byId("points").value.trim().replace(",", ".");
  const now = { points: round(Number(typed)), words: byId("words").value.trim().replace(/\s+/g, " ") };
  if (!/^\+?(\d+\.?\d*|\.\d+)$/.test(typed) || now.points > question.outOf || !now.words) {
    byId("editor-notice").textContent = `An item needs words, and points from 0 to ${question.outOf}.`;
    return;
  }
  // The time in a new item's id keeps it in its place, and so on its key.
  const id = edited?.id ?? `added-${Date.now()}-${crypto.getRandomValues(new Uint32Array(1))[0]}`;
  for (const field of ["points", "words"]) {
    if (!edited || now[field] !== edited[field] || edited.disputes[field]) {
      record({ question: question.id, item: id, [field]: now[field], seen: edited?.loaded[field].seen ?? {} });
    }
  }
  byId("editor").close();
  drawMark();
  const items = itemsOf(question);
  const over = question.answers.filter((answer) => pointsOf(markOf(answer), items) > question.outOf).length;
  if (over) tell(`${over} of your answers now have over ${question.outOf}. Lower an item, or mark them again.`);
  else if (!edited) tell("The item is in the rubric. Press its key to give it.");
}

function save() {
  tell(`Saved as ${saveFile()}, among your downloads.`);
  if (PLACES.length) drawProgress();
}

async function load() {
  const [file] = byId("file").files;
  if (!file) return;
  try {
    const news = await loadFile(file);
    go(firstOpen(0));
    tell(`Loaded ${file.name}: ${news} newer than the work here.`);
  } catch (error) {
    tell(`${file.name} was not loaded: ${error.message}.`);
  }
  byId("file").value = "";
}

function showNames() {
  view.names = !view.names;
  drawMark();
}

function showMore() {
  view.more = byId("more").open = !byId("more").open;
}

function chooseItem() {
  awaitingItem = true;
  tell("Press the key of the item to change.");
}

// Each key, what it does, and its button.
const COMMANDS = [
  ["0", zero, "zero"],
  ["f", full, "full"],
  ["x", except, "except"],
  ["enter", next, "next"],
  ["arrowleft", () => go(view.place - 1), "back"],
  ["arrowright", () => go(view.place + 1)],
  ["[", () => stepQuestion(-1)],
  ["]", () => stepQuestion(1)],
  ["c", () => byId("comment").focus()],
  ["z", undo],
  ["a", () => edit(null), "add"],
  ["e", chooseItem],
  ["o", showMore],
  ["n", showNames, "names"],
  ["s", save, "save"],
  ["l", () => byId("file").click(), "open"],
  ["?", () => byId("keys").showModal(), "help"],
];

function keyInComment(event) {
  if (event.key === "Escape" || (event.key === "Enter" && !event.shiftKey)) {
    event.preventDefault();
    byId("reading").focus({ preventScroll: true });
    if (event.key === "Enter") next();
  }
}

function keyPressed(event) {
  const key = event.key.toLowerCase();
  if (event.isComposing || document.querySelector("dialog[open]")) return;
  if (key === "s" && (event.ctrlKey || event.metaKey)) { // The browser would save the page, without the marks.
    event.preventDefault();
    return save();
  }
  if (event.target === byId("comment")) return keyInComment(event);
  const isShortcut = (event.ctrlKey || event.metaKey || event.altKey) && !"[]".includes(key); // These may need AltGr.
  if (isShortcut || event.metaKey || key === "shift") return;
  if (key === "enter" && event.target.matches("button, summary, a, select")) return;

  const item = offeredItems(here().question)[[...ITEM_KEYS].indexOf(key)];
  const command = COMMANDS.find(([name]) => name === key)?.[1];
  const wantsEditor = awaitingItem;
  awaitingItem = false;
  if (wantsEditor) tell("");
  if (!item && !command) return;
  event.preventDefault();
  if (event.repeat && !key.startsWith("arrow")) return; // A held X would give full marks to unread answers.
  tell("");
  if (!item) command();
  else if (wantsEditor) edit(item);
  else toggle(item);
}

function start() {
  restore();
  byId("save").onclick = save;
  if (!PLACES.length) {
    byId("nothing").hidden = false;
    for (const part of document.querySelectorAll("main, #open, #names, #help")) part.hidden = true;
    return;
  }
  for (const [, command, button] of COMMANDS) {
    if (button) byId(button).onclick = command;
  }
  document.addEventListener("keydown", keyPressed);
  // After a click, Enter must go on to the next answer, and not press that button again.
  document.addEventListener("mousedown", (event) => {
    if (event.target.closest("button, summary") && !event.target.closest("dialog")) {
      event.preventDefault();
      byId("reading").focus({ preventScroll: true });
      tell("");
    }
  });
  byId("comment").oninput = () => {
    const { question, answer } = here();
    setMark(question, answer, { ...markOf(answer), comment: byId("comment").value });
    drawProgress();
  };
  byId("editor").onsubmit = keepItem;
  byId("cancel").onclick = () => byId("editor").close();
  byId("file").onchange = load;
  byId("questions").onchange = (event) => goToQuestion(DATA.questions.find(({ id }) => id === event.target.value));
  addEventListener("storage", (event) => { // Another tab has this marker's page open too.
    const entry = event.key?.startsWith(PREFIX) && stored(event.key.slice(PREFIX.length));
    if (isEntry(entry) && take(entry)) drawMark();
  });
  addEventListener("beforeunload", (event) => {
    if (!byId("storage").hidden && unsaved()) event.preventDefault();
  });

  const last = stored("place");
  const place = PLACES.findIndex(({ answer }) => answer.id === last);
  go(place < 0 ? firstOpen(0) : place);
}

start();
