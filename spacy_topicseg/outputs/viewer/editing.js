// What a person can do to the edits of cuts.js. Every change is one step to undo.
const [undone, done] = [[], []]; // steps: the edits to go back to, what was done, and the pieces where it shows
let edits = openingEdits(step);
let savedEdits = edits;
let undoneBeforeTyping = null; // what Redo held before the title that has the caret was changed, if it was
let cursor = null; // the piece that opens the chosen sentence

const sentenceAt = (piece) => lastWhere(data.sentences.length, (index) => data.sentences[index] <= piece);
const cutAt = (piece) => cuts[lastWhere(cuts.length, (index) => cuts[index].first <= piece)];
const titleAt = (first, field = "title") => heads[field].get(first)?.querySelector(".title");
const say = (...parts) => byId("status").replaceChildren(...parts.filter(Boolean));

function take(next) {
  [edits, cuts] = [next, cutsOf(step, next)];
  byId("undo").disabled = !done.length;
  byId("redo").disabled = !undone.length;
}

function show(next, ...message) {
  if (isOutlineOpen() && next !== edits) closeOutline();
  undoneBeforeTyping = null;
  take(next);
  render();
  choose(cursor, false);
  say(...message);
}

// `from` and `to` are the first piece of the cut before and after the step.
function remember(what, from, to = from) {
  done.push({ edits, what, from, to });
  undone.length = 0;
}

// Takes the last step of one history into the other. The caret stays in its title, where a letter is no shortcut.
function travel(history, other, outcome) {
  const title = document.activeElement.closest("main .title");
  const caretPlace = title && [cuts[title.index].first, title.field];
  const { edits: earlier, what, from, to } = history.pop();
  other.push({ edits, what, from: to, to: from });
  show(earlier, `${outcome}: ${what}.`);
  if (caretPlace && titleAt(...caretPlace)) editTitle(titleAt(...caretPlace));
  const place = heads.title.get(from) ?? pieces[from];
  layOutAround(data.offsets[from]);
  if (!isInSight(place)) place.scrollIntoView({ block: "center" });
}

const undo = () => (done.length ? travel(done, undone, "Undone") : say("There is nothing to undo."));
const redo = () => (undone.length ? travel(undone, done, "Redone") : say("There is nothing to redo."));

function slide() {
  step = Number(slider.value);
  show(edits, edits === NO_EDITS ? "" : "Your cuts and titles stay.");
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
  say(excerpt(shownPiece.textContent));
}

function stepCursor(by) {
  const inSight = () => lastWhere(pieces.length, (index) => data.offsets[index] <= offsetAt(main.scrollTop));
  const at = cursor === null ? sentenceAt(inSight()) : sentenceAt(cursor) + by;
  choose(data.sentences[at] ?? cursor);
  main.focus({ preventScroll: true });
}

function editTitle(title) {
  title.focus();
  getSelection().selectAllChildren(title);
}

function add() {
  if (byId("add").disabled) return say("A topic starts here already.");
  const known = cutAt(cursor).first === cursor ? cutAt(cursor).title : suggestions.get(cursor);
  remember("adding a cut", cursor);
  show(withEdit(edits, "topics", cursor, { title: known ?? "" }), "Added a cut. Type its title, then Enter.");
  editTitle(titleAt(cursor));
}

function moveHere() {
  if (byId("move").disabled) return say(byId("add").disabled ? "A topic starts here already." : "There is no cut to move.");
  const distance = (cut) => Math.abs(data.offsets[cut.first] - data.offsets[cursor]);
  const [nearest] = cuts.slice(1).filter((cut) => cut.depth === 1).sort((one, other) => distance(one) - distance(other));
  const leavesInner = nearest.inner !== undefined && cursor > nearest.first && cutAt(cursor) !== nearest;
  leavesInner ? move({ ...nearest, covers: true }, cursor, withInnerLeft(edits, nearest)) : move(nearest, cursor);
  layOutAround(data.offsets[cursor]);
  heads.title.get(cursor).scrollIntoView({ block: "nearest" });
  main.focus();
}

function move(cut, first, from = edits) {
  remember("moving a cut", cut.first, first);
  show(withCutMoved(from, cut, first), "Moved the cut to: ", excerpt(data.pieces[first]));
}

// By one sentence. A topic's cut may take a subtopic's place, and no other.
// The button stays where it is on the screen, so that it can be clicked again, and the text moves past it.
function nudge(cut, button) {
  const first = data.sentences[sentenceAt(cut.first) + button.by];
  const taken = first && cutAt(first).first === first && cutAt(first).depth <= cut.depth;
  if (!first || taken) return say("The cut cannot move further.");
  const height = button.getBoundingClientRect().top;
  move(cut, first);
  const successor = heads.title.get(first).querySelector(`.${button.className}`);
  layOutAround(data.offsets[first]);
  holdAt(successor, height);
  successor.focus({ preventScroll: true });
}

function remove(cut, field = "title") {
  if (!cut.first && field === "title") return say("The first topic has no cut to remove.");
  const [without, what] = field === "inner" ? [withoutInner, "subtopic"] : [withoutCut, "cut"];
  remember(`removing a ${what}`, cut.first);
  show(without(edits, cut), `Removed the ${what}.`);
  main.focus();
}

// A key removes only a cut that is in sight, and holding it down removes no more.
function removeByKey(event) {
  if (event.repeat) return;
  const cut = cutAt(cursor);
  if (!cut.first || isInSight(heads.title.get(cut.first))) return remove(cut);
  scrollTo(heads.title.get(cut.first));
  say("This is the cut above that sentence. Press the key again to remove it.");
}

// Each key counts at once, so that whatever comes next finds the title. All of one title is one step to undo.
// A title changes no cut, so the page is not drawn again, which would take the caret away.
function retitle(element) {
  if (!undoneBeforeTyping) {
    undoneBeforeTyping = [...undone];
    remember("changing a title", cuts[element.index].first);
  }
  const title = oneLine(element.textContent);
  take(withTitle(edits, cuts[element.index], element.field, title));
  element.link.replaceChildren(title);
  for (const each of [element, element.link]) directed(each);
}

// Shows the title as it is kept. The caret is left alone if only the window lost the focus, as to a dialog for saving.
function endTyping(element) {
  undoneBeforeTyping = null;
  if (document.activeElement !== element) element.textContent = element.link.textContent;
}

function cancelTyping() {
  if (undoneBeforeTyping) {
    undone.push(...undoneBeforeTyping);
    show(done.pop().edits);
  }
  main.focus();
}

function save() {
  const format = byId("format").value;
  const warning = format === "youtube" && youtubeWarning(cuts);
  say(warning && make("strong", "", warning, " "), "Saved ", make("bdi", "", saveAs(format, cuts)), ".");
  savedEdits = edits;
  undoneBeforeTyping = null; // Escape must not take back what was saved
}
