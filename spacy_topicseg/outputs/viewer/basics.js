// The page's data, and small helpers. The scripts are joined into one, in the order that page.py gives.
const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const EXCERPT = 40; // characters of the text that a message quotes
const RIGHT_TO_LEFT = /[\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Syriac}\p{sc=Thaana}\p{sc=Nko}\p{sc=Adlam}]/gu;

// Strings become text nodes, so nothing in a document is ever read as HTML.
function make(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

function fill(parent, children) {
  parent.replaceChildren();
  for (const child of children) parent.append(child);
  return parent;
}

// The last index below `count` that passes a test which, once failed, fails for all later ones.
function lastWhere(count, test) {
  let low = 0;
  for (let high = count - 1; low < high; ) {
    const middle = (low + high + 1) >> 1;
    if (test(middle)) low = middle;
    else high = middle - 1;
  }
  return low;
}

const plural = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
const oneLine = (text) => text.replace(/[\s\p{Cc}\p{Cs}\u202a-\u202e\u2066-\u2069\ufffe\uffff]+/gu, " ").trim();

// The start of a text, as an element that keeps its own direction inside an English message.
function excerpt(text) {
  const line = oneLine(text);
  const end = new Intl.Segmenter().segment(line).containing(EXCERPT)?.index; // not inside an emoji or a syllable
  return make("bdi", "", end === undefined ? line : `${line.slice(0, end)}…`);
}

// By most of its letters. A browser goes by the first one, which may be that of a foreign name.
function isRightToLeft(text) {
  const count = text.match(RIGHT_TO_LEFT)?.length;
  return Boolean(count) && 2 * count > (text.match(/\p{L}/gu)?.length ?? 0);
}
