// The keys and buttons that call the actions of editing.js, and the start of the page.
const onSentence = (action) => (event) => (cursor === null ? say("Choose a sentence first.") : action(event));
const KEYS = {
  arrowleft: () => stepCursor(isMirrored ? 1 : -1),
  arrowright: () => stepCursor(isMirrored ? -1 : 1),
  enter: onSentence(add),
  m: onSentence(moveHere),
  t: onSentence(() => editTitle(titleAt(cutAt(cursor).first))),
  delete: onSentence(removeByKey),
  backspace: onSentence(removeByKey),
  escape: () => choose(null),
};

// In lower case. A letter of another script counts as the Latin one on the same key.
function keyOf({ key, code }) {
  const isOtherScript = code.startsWith("Key") && /[^\p{ASCII}\p{sc=Latin}]/u.test(key);
  return (isOtherScript ? code.slice("Key".length) : key).toLowerCase();
}

function actionOf(event) {
  const [key, target] = [keyOf(event), event.target];
  if (event.isComposing || event.altKey) return null;
  if (event.ctrlKey || event.metaKey) return { s: save, y: redo, z: event.shiftKey ? redo : undo }[key];
  if (target.isContentEditable) return { escape: cancelTyping, enter: () => main.focus() }[key];
  if (isOutlineOpen()) return { escape: closeOutline }[key];
  const hasOwnUse = target.matches("input, select") || (key === "enter" && target.matches("button"));
  return hasOwnUse ? null : KEYS[key];
}

document.onkeydown = (event) => {
  const action = cuts.length && actionOf(event);
  if (!action) return;
  event.preventDefault();
  action(event);
};

// A phone's keyboard and the browser's own menu ask for these without a key.
main.addEventListener("beforeinput", (event) => {
  const finish = () => main.focus();
  const action = { historyUndo: undo, historyRedo: redo, insertParagraph: finish, insertLineBreak: finish }[event.inputType];
  if (!action) return;
  event.preventDefault();
  action();
});
main.addEventListener("input", ({ target }) => retitle(target));
main.addEventListener("focusout", ({ target }) => target.isContentEditable && endTyping(target));

// The second click of a double click lands on whatever took the place of a removed cut.
let hasJustRemoved = false;
function useTool(button, clicks) {
  if (clicks > 1 && (hasJustRemoved || !button.by)) return;
  hasJustRemoved = !button.by;
  button.by ? nudge(cuts[button.index], button) : remove(cuts[button.index], button.field);
}

main.onclick = ({ target, detail }) => {
  const piece = target.closest(".text > span");
  if (piece) choose(data.sentences[sentenceAt(pieces.indexOf(piece))], false);
  const button = target.closest(".tools button");
  if (button) useTool(button, detail);
};
for (const [id, action] of Object.entries({ add, move: moveHere, undo, redo, save })) byId(id).onclick = action;
byId("contents").onclick = () => (isOutlineOpen() ? closeOutline() : openOutline());
plot.onclick = (event) => {
  const { left, width } = plot.getBoundingClientRect();
  goTo((length * (event.clientX - left)) / width);
};
main.onscroll = follow;
window.onresize = () => {
  if (isOutlineOpen() && !byId("contents").offsetParent) closeOutline(); // it is beside the text again
  follow();
};
slider.oninput = slide;
window.onbeforeunload = (event) => void (edits !== savedEdits && event.preventDefault());

slider.max = data.steps.length - 1;
slider.value = data.step;
const formats = data.times ? Object.keys(FORMATS) : ["labelled"];
byId("format").append(...formats.map((name) => new Option(FORMATS[name][0], name)));
show(edits, data.spoken && !data.times ? "This transcript has no times, so it cannot be saved as chapters." : "");
byId("save").disabled = !cuts.length;
