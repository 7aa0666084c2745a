// Showing the cuts.
const [main, outline, slider, plot] = ["text", "outline", "granularity", "plot"].map(byId);
const length = data.offsets.at(-1);
const HUES = [258, 165, 50, 305, 5, 130, 215];
const LONG = 100000; // characters, above which only the topics in sight are laid out
const gold = new Set(data.gold);
const isMirrored = isRightToLeft(data.pieces.join(""));
const heads = { title: new Map(), inner: new Map() }; // the element that holds each title, by its cut's first piece
let shown = []; // the topics, with their elements

function draw(tag, attributes) {
  const shape = document.createElementNS(plot.namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) shape.setAttribute(name, value);
  return shape;
}

const across = (offset) => (1000 * offset) / (length || 1);
const stem = (offset, chance) => `M${across(offset)} 100V${100 - 100 * chance}`;

// Each piece of the text has one element for good. Drawing again only moves it.
const pieces = data.pieces.map((text, index) => {
  const words = text.trimEnd();
  const [shownWords, space] = [make("span", isRightToLeft(words) ? "rtl" : "", words), make("span", "space", text.slice(words.length))];
  return make("span", gold.has(index) ? "gold" : "", shownWords, space);
});
const headings = new Map(); // what a heading's pieces say, without markup
for (const [first, stop, kind, words] of data.styles) {
  for (const piece of pieces.slice(first, stop)) {
    piece.classList.add(kind);
    if (kind === "heading") headings.set(piece, words);
  }
}

const suggestions = new Map(data.topics.map(([first, phrase]) => [first, data.phrases[phrase]]));
for (const [first, , title] of data.opening.toReversed()) suggestions.set(first, title); // a topic's, not its first subtopic's
let step = data.step;
let cuts = [];

// The first chapter starts at 00:00, as it is saved.
const placeOf = (piece) => (data.times ? clock(piece && data.times[piece]) : data.pages ? `p. ${data.pages[piece]}` : "");
const directed = (element) => Object.assign(element, { dir: isRightToLeft(element.textContent) ? "rtl" : "auto" });
const label = (cut, field) => [directed(make("span", "title", cut[field])), make("small", "", placeOf(cut.first))];

// A heading that is shown above as a title is not shown again.
function body(first, stop, titles) {
  const own = pieces.slice(first, stop);
  const next = data.sentences[lastWhere(data.sentences.length, (index) => data.sentences[index] <= first) + 1] ?? stop;
  own.forEach((piece, at) => piece.classList.toggle("repeated", first + at < next && titles.includes(headings.get(piece))));
  return fill(make("div", "text"), own);
}

// A topic's first subtopic has no cut of its own to move. It can be removed once it is the only one.
function tools(index, field) {
  const moving = [["earlier", "↑", "Move the cut one sentence up", -1], ["later", "↓", "Move the cut one sentence down", 1]];
  const buttons = [];
  if (field === "title" && index) buttons.push(...moving, ["remove", "✕", "Remove the cut", 0]);
  if (field === "inner" && cuts[index + 1]?.depth !== 2) buttons.push(["remove", "✕", "Remove the subtopic", 0]);
  return make("span", "tools", ...buttons.map(([name, sign, title, by]) => {
    return Object.assign(make("button", name, sign), { title, ariaLabel: title, index, field, by });
  }));
}

// A title that can be typed over, and its entry in the outline.
function head(tag, index, field, ...before) {
  const [[title, place], [copy, where]] = [label(cuts[index], field), label(cuts[index], field)];
  Object.assign(title, { contentEditable: "plaintext-only", enterKeyHint: "done", role: "textbox", ariaLabel: "Title" });
  Object.assign(title, { index, field, link: copy });
  const element = make(tag, "", ...before, title, place, tools(index, field));
  heads[field].set(cuts[index].first, element);
  return [element, link(tag === "h2" ? "" : "sub", element, ...before.map((each) => each.cloneNode(true)), copy, where)];
}

function link(className, target, ...children) {
  const button = make("button", className, ...children);
  button.onclick = () => {
    if (isOutlineOpen()) closeOutline();
    scrollTo(target);
  };
  return button;
}

// On a narrow screen the outline is opened by a button, and covers the text.
const isOutlineOpen = () => byId("contents").ariaExpanded === "true";

function openOutline() {
  byId("contents").ariaExpanded = "true";
  outline.querySelector("[aria-current]")?.focus();
}

function closeOutline() {
  byId("contents").ariaExpanded = "false";
  main.focus({ preventScroll: true });
}

// The topic that cuts[from] opens, with its subtopics up to cuts[to].
function build(from, to, index) {
  const edge = (at) => cuts[at]?.first ?? pieces.length;
  const topic = { ...cuts[from], start: data.offsets[edge(from)], end: data.offsets[edge(to)] };
  const [heading, button] = head("h2", from, "title", make("span", "number", String(index + 1)));
  if (data.times) for (const each of [heading, button]) each.style.setProperty("--untitled", `"Part ${index + 1}"`);
  if (index && topic.score !== undefined) heading.lastChild.before(make("small", "", `boundary ${topic.score.toFixed(2)}`));
  const keywords = topic.next === edge(to) ? topic.keywords : []; // those of another stretch would mislead
  const section = make("section", "", heading, make("ul", "keywords", ...keywords.map((word) => directed(make("li", "", word)))));
  const summary = summaryOf(edge(from), edge(to));
  if (summary) heading.after(directed(make("p", "summary", summary)));
  const entry = make("div", "", button);
  for (let at = from; at < to; at++) {
    const hasInner = at === from && topic.inner !== undefined;
    if (at > from || hasInner) {
      const [subheading, subbutton] = head("h3", at, hasInner ? "inner" : "title");
      section.append(subheading);
      entry.append(subbutton);
    }
    section.append(body(edge(at), edge(at + 1), [cuts[at].title, ...(hasInner ? [topic.inner] : [])]));
  }
  const band = draw("rect", { x: across(topic.start), width: across(topic.end - topic.start), height: 100 });
  band.appendChild(draw("title", {})).append(topic.title);
  const cut = draw("path", { d: index ? stem(topic.start, topic.score ?? 1) : "" });
  for (const each of [section, entry, band, cut]) each.style.setProperty("--hue", HUES[index % HUES.length]);
  section.style.containIntrinsicHeight = `auto ${90 + Math.round((topic.end - topic.start) / 3)}px`;
  Object.assign(section.dataset, { start: topic.start, end: topic.end });
  return { ...topic, section, entry, band, cut };
}

function render() {
  const reading = main.scrollTop && shown.length ? offsetAt(main.scrollTop) : 0;
  const hadFocus = main.contains(document.activeElement);
  const firsts = [...cuts.keys()].filter((at) => cuts[at].depth === 1);
  for (const each of Object.values(heads)) each.clear();
  main.style.removeProperty("--slack");
  shown = firsts.map((from, index) => build(from, firsts[index + 1] ?? cuts.length, index));
  for (const [id, part] of [["text", "section"], ["outline", "entry"], ["bands", "band"], ["cuts", "cut"]]) {
    fill(byId(id), shown.map((topic) => topic[part]));
  }
  const figures = [plural(shown.length, "topic"), plural(length, "character")];
  const found = shown.filter((topic) => gold.has(topic.first)).length;
  if (data.gold) figures.push(`${found} of ${gold.size} gold boundaries found exactly`);
  byId("summary").textContent = figures.join(" · ");
  byId("value").textContent = slider.ariaValueText = data.granularities[step].toFixed(2);
  if (reading) goTo(reading);
  if (hadFocus) main.focus({ preventScroll: true });
  follow();
}

if (data.name) document.title = byId("name").textContent = data.name;
main.dir = outline.dir = isMirrored ? "rtl" : "ltr";
main.classList.toggle("long", length > LONG);
byId("bars").setAttribute("d", data.bars.map(([offset, percent]) => stem(offset, percent / 100)).join(""));
byId("gold").setAttribute("d", [...gold].map((piece) => stem(data.offsets[piece], 1)).join(""));
byId("gold-key").hidden = !data.gold;
