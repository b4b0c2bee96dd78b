// The rubric and the marks as they stand: what the instructor had loaded, and the marker's work since.

const NO_MARK = { items: [], zero: false, comment: "" };
const round = (points) => Math.round(points * 1e4) / 1e4;

// The marker's entry, unless the instructor had loaded it when this page was made.
function sinceLoaded(name, seen) {
  const entry = work.get(name);
  return entry && entry.at > (seen[ME] ?? -1) ? entry : undefined;
}

const hasRead = (entry, seen) => Object.entries(seen).every(([who, at]) => who === ME || entry.seen[who] >= at);

function itemsOf(question) {
  const all = [...question.items];
  const added = [...work.values()].filter((entry) => entry.question === question.id && "words" in entry);
  for (const id of added.map((entry) => entry.item).sort()) {
    if (!all.some((item) => item.id === id)) {
      all.push({ id, kind: "added", offered: true, points: { value: 0, seen: {} }, words: { seen: {} } });
    }
  }
  return all.map((loaded) => {
    const item = { ...loaded, loaded, disputes: {} };
    for (const field of ["points", "words"]) {
      const mine = sinceLoaded(`${field}/${question.id}/${item.id}`, loaded[field].seen);
      item[field] = mine ? mine[field] : loaded[field].value;
      if (mine && !hasRead(mine, loaded[field].seen) && mine[field] !== loaded[field].value) {
        item.disputes[field] = { [ME]: mine[field], "the instructor": loaded[field].value };
      } else if (!mine && loaded[field].dispute) {
        item.disputes[field] = loaded[field].dispute;
      }
    }
    return item;
  });
}

function markOf(answer) {
  const loaded = answer.marks[ME] ?? Object.values(answer.marks)[0];
  return sinceLoaded(`mark/${answer.id}`, answer.seen) ?? loaded ?? NO_MARK;
}

// An answer with no item and no zero has no points at all, which is not 0.
function pointsOf(mark, items) {
  if (!mark.zero && !mark.items.length) return null;
  return round(items.reduce((sum, item) => sum + (mark.items.includes(item.id) ? item.points : 0), 0));
}

function isSound(question, mark, items) {
  const points = pointsOf(mark, items);
  const known = mark.items.every((id) => items.some((item) => item.id === id && !item.removed));
  return points !== null && points <= question.outOf && known;
}

function isConfirmed(answer) {
  const mine = sinceLoaded(`mark/${answer.id}`, answer.seen);
  return !answer.again || Boolean(mine && hasRead(mine, answer.seen));
}

function isDone(question, answer, items) {
  return isSound(question, markOf(answer), items) && isConfirmed(answer);
}

function setMark(question, answer, { items, zero, comment }) {
  record({ question: question.id, answer: answer.id, items, zero, comment, seen: answer.seen });
}

// The items that make full marks, or null if the rubric does not add up to them.
function fullMarks(question, items) {
  const offered = items.filter((item) => item.offered);
  const typed = offered.filter((item) => item.kind === "typed");
  const levels = offered.filter((item) => item.kind === "level");
  const ids = (typed.length ? typed : levels.slice(-1)).map((item) => item.id);
  return pointsOf({ items: ids }, items) === question.outOf ? ids : null;
}

// Every item of the rubric but those that are chosen. Items that markers added stay as they are.
function allBut(question, mark, items) {
  const full = fullMarks(question, items);
  if (!full || !items.some((item) => item.offered && item.kind === "typed")) return null;
  const ids = [...full.filter((id) => !mark.items.includes(id)), ...mark.items.filter((id) => !full.includes(id))];
  return { ...mark, items: ids, zero: !ids.length };
}

// Levels are alternatives: to each other, and to the items of a rubric that has replaced them.
function toggled(mark, item, items) {
  const fits = (other) => !other.removed && (other.kind !== "level" || item.kind === "added");
  const kept = items.filter((other) => other.id !== item.id && mark.items.includes(other.id) && fits(other));
  const ids = kept.map((other) => other.id);
  return { ...mark, zero: false, items: mark.items.includes(item.id) ? ids : [...ids, item.id] };
}
