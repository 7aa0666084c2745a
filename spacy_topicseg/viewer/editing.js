// Changes to the cuts. Each makes a new list, so that undoing is going back to the last one.
const [undone, done] = [[], []];
let cursor = null; // the piece that opens the chosen sentence
let unsaved = false;

const say = (message) => (byId("status").textContent = message);
const sentenceAt = (piece) => lastWhere(data.sentences.length, (index) => data.sentences[index] <= piece);
const cutAt = (piece) => cuts[lastWhere(cuts.length, (index) => cuts[index].first <= piece)];

function restore(state, message) {
  [cuts, slider.value] = [state.cuts, state.step];
  step = state.step;
  render();
  choose(cursor, false);
  byId("undo").disabled = !done.length;
  byId("redo").disabled = !undone.length;
  say(message);
}

function change(removed, added, message) {
  done.push({ cuts, step });
  undone.length = 0;
  unsaved = true;
  const kept = cuts.filter((cut) => cut !== removed && cut.first !== added?.first);
  restore({ step, cuts: [...kept, ...(added ? [added] : [])].sort((one, other) => one.first - other.first) }, message);
}

function travel(from, to, message) {
  if (!from.length) return;
  to.push({ cuts, step });
  unsaved = true;
  restore(from.pop(), message);
}

// A step of the slider replaces the edits, so it is kept for undoing only where there were some.
function slide() {
  const edited = cuts !== cutsOfStep(step);
  if (edited) done.push({ cuts, step });
  undone.length = 0;
  const next = Number(slider.value);
  restore({ step: next, cuts: cutsOfStep(next) }, edited ? "The slider replaced your edits. Undo brings them back." : "");
}

function choose(piece, scroll = true) {
  main.querySelector(".chosen")?.classList.remove("chosen");
  cursor = piece;
  const isFree = piece !== null && piece > 0 && !(cutAt(piece).first === piece && cutAt(piece).depth === 1);
  byId("add").disabled = !isFree;
  byId("move").disabled = !isFree || !cuts.slice(1).some((cut) => cut.depth === 1);
  if (piece === null) return;
  const stop = data.sentences[sentenceAt(piece) + 1] ?? pieces.length;
  const shownPiece = pieces.slice(piece, stop).find((each) => !each.matches(".heading")) ?? pieces[piece];
  shownPiece.classList.add("chosen");
  if (!scroll) return;
  shownPiece.scrollIntoView({ block: "nearest" });
  say(shownPiece.textContent.slice(0, 80));
}

function stepCursor(by) {
  const inSight = () => lastWhere(pieces.length, (index) => data.offsets[index] <= offsetAt(main.scrollTop));
  const at = cursor === null ? sentenceAt(inSight()) : sentenceAt(cursor) + by;
  choose(data.sentences[at] ?? cursor);
}

const control = (cut, selector) => parts.get(cut).querySelector(selector);

function editTitle(cut) {
  control(cut, ".title").focus();
  getSelection().selectAllChildren(document.activeElement);
}

function add() {
  if (byId("add").disabled) return;
  const known = cutAt(cursor).first === cursor ? cutAt(cursor).title : suggestions.get(cursor);
  change(null, { first: cursor, depth: 1, title: known ?? "" }, "Added a cut. Type its title, then Enter.");
  editTitle(cutAt(cursor));
}

function moveHere() {
  if (byId("move").disabled) return;
  const distance = (cut) => Math.abs(data.offsets[cut.first] - data.offsets[cursor]);
  const [nearest] = cuts.slice(1).filter((cut) => cut.depth === 1).sort((one, other) => distance(one) - distance(other));
  move(nearest, cursor);
  main.focus();
}

function move(cut, first) {
  change(cut, { first, depth: cut.depth, title: cut.title }, `Moved the cut to: ${data.pieces[first].slice(0, 60)}`);
}

// By one sentence. A topic's cut may take a subtopic's place, and no other.
function nudge(cut, by) {
  const first = data.sentences[sentenceAt(cut.first) + by];
  const taken = first && cutAt(first).first === first && cutAt(first).depth <= cut.depth;
  if (!first || taken) return say("The cut cannot move further.");
  move(cut, first);
  control(cutAt(first), by < 0 ? ".earlier" : ".later").focus();
}

function remove(cut) {
  if (!cut.first) return say("The first topic has no cut to remove.");
  change(cut, null, "Removed the cut.");
  main.focus();
}

// The page is not drawn again at once, or the click that ended the typing would miss its target.
function retitle(element, index, field) {
  const [cut, title] = [cuts[index], oneLine(element.textContent)];
  if (!element.isConnected || title === oneLine(cut[field])) return;
  done.push({ cuts, step });
  undone.length = 0;
  unsaved = true;
  cuts = cuts.with(index, { ...cut, [field]: title });
  parts.set(cuts[index], parts.get(cut));
  element.textContent = title;
  element.link?.replaceChildren(title);
  [byId("undo").disabled, byId("redo").disabled] = [false, true];
}

function save() {
  document.activeElement.closest(".title")?.blur();
  say(saveAs(byId("format").value, cuts));
  unsaved = false;
}

const undo = () => travel(done, undone, "Undone.");
const redo = () => travel(undone, done, "Redone.");
const atCursor = (action) => () => cursor !== null && action(cutAt(cursor));
const KEYS = {
  ArrowLeft: () => stepCursor(-1),
  ArrowRight: () => stepCursor(1),
  Enter: add,
  m: moveHere,
  t: atCursor(editTitle),
  Delete: atCursor(remove),
  Backspace: atCursor(remove),
  Escape: () => choose(null),
};

function actionOf(event) {
  const { key, target } = event;
  if (event.isComposing || event.altKey) return null;
  const isTyping = target.isContentEditable;
  if (event.ctrlKey || event.metaKey) {
    const keys = isTyping ? { s: save } : { s: save, y: redo, z: event.shiftKey ? redo : undo };
    return keys[key.toLowerCase()];
  }
  if (!isTyping) return target === main && KEYS[key];
  if (key === "Escape") target.textContent = cuts[target.index][target.field];
  return (key === "Escape" || key === "Enter") && (() => main.focus());
}

document.onkeydown = (event) => {
  const action = cuts.length && actionOf(event);
  if (!action) return;
  event.preventDefault();
  action();
};
main.addEventListener("focusout", ({ target }) => target.isContentEditable && retitle(target, target.index, target.field));
main.onclick = ({ target }) => {
  const piece = target.closest(".text > span");
  if (piece) choose(data.sentences[sentenceAt(pieces.indexOf(piece))], false);
  const button = target.closest(".tools button");
  if (button) button.by ? nudge(cuts[button.index], button.by) : remove(cuts[button.index]);
};
for (const [id, action] of Object.entries({ add, move: moveHere, undo, redo, save })) byId(id).onclick = action;
const formats = data.times ? Object.keys(FORMATS) : ["labelled"];
byId("format").append(...formats.map((name) => new Option(FORMATS[name][0], name)));
byId("save").disabled = !cuts.length;
slider.oninput = slide;
window.onbeforeunload = (event) => void (unsaved && event.preventDefault());
