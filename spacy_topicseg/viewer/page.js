"use strict";
const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const [main, outline, slider, plot] = ["text", "outline", "granularity", "plot"].map(byId);
const length = data.offsets.at(-1);
const HUES = [258, 165, 50, 305, 5, 130, 215];
const LONG = 100000; // characters, above which only the topics in sight are laid out
const gold = new Set(data.gold);
let shown = []; // the topics at the slider's step, with their elements

// Strings become text nodes, so nothing in a document is ever read as HTML.
function make(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

function draw(tag, attributes) {
  const shape = document.createElementNS(plot.namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) shape.setAttribute(name, value);
  return shape;
}

function fill(parent, children) {
  parent.replaceChildren();
  for (const child of children) parent.append(child);
  return parent;
}

const across = (offset) => (1000 * offset) / (length || 1);
const stem = (offset, chance) => `M${across(offset)} 100V${100 - 100 * chance}`;
const plural = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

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

// Each piece of the text has one element for good. A recut only moves it.
const pieces = data.pieces.map((text, index) => {
  const words = text.trimEnd();
  return make("span", gold.has(index) ? "gold" : "", words, make("span", "space", text.slice(words.length)));
});
for (const [first, stop, kind] of data.styles) pieces.slice(first, stop).forEach((each) => each.classList.add(kind));

function unpack(numbers, stop) {
  return numbers.map((number, index) => {
    const [first, phrase, place, score, phrases, subtopics] = data.topics[number];
    const [title, ...keywords] = [phrase, ...(phrases ?? [])].map((each) => data.phrases[each]);
    const next = index + 1 < numbers.length ? data.topics[numbers[index + 1]][0] : stop;
    const [start, end] = [data.offsets[first], data.offsets[next]];
    return { first, next, start, end, title, place, score, keywords, subtopics: unpack(subtopics ?? [], next) };
  });
}

const label = (topic) => [make("span", "title", topic.title || "Untitled"), make("small", "", topic.place)];

// A heading that is shown above as the title is not shown again.
function body(topic) {
  const own = pieces.slice(topic.first, topic.next);
  const isTitle = (piece) => piece.textContent.replace(/^#+/, "").trim() === topic.title;
  own.forEach((piece) => piece.classList.remove("repeated"));
  if (own[0].matches(".heading:not(.gold)") && isTitle(own[0])) own[0].classList.add("repeated");
  return fill(make("div", "text"), own);
}

function link(className, target, ...children) {
  const button = make("button", className, ...children);
  button.onclick = () => scrollTo(target);
  return button;
}

function build(topic, index) {
  const number = () => make("span", "number", String(index + 1));
  const score = index ? [make("small", "", `boundary ${topic.score.toFixed(2)}`)] : [];
  const keywords = make("ul", "keywords", ...topic.keywords.map((word) => make("li", "", word)));
  const section = make("section", "", make("h2", "", number(), ...label(topic), ...score), keywords);
  const entry = make("div", "", link("", section, number(), ...label(topic)));
  if (!topic.subtopics.length) section.append(body(topic));
  for (const subtopic of topic.subtopics) {
    if (subtopic.first > topic.first || subtopic.title !== topic.title) {
      entry.append(link("sub", section.appendChild(make("h3", "", ...label(subtopic))), ...label(subtopic)));
    }
    section.append(body(subtopic));
  }
  const band = draw("rect", { x: across(topic.start), width: across(topic.end - topic.start), height: 100 });
  band.appendChild(draw("title", {})).append(topic.title);
  const cut = draw("path", { d: index ? stem(topic.start, topic.score) : "" });
  for (const each of [section, entry, band, cut]) each.style.setProperty("--hue", HUES[index % HUES.length]);
  section.style.containIntrinsicHeight = `auto ${90 + Math.round((topic.end - topic.start) / 3)}px`;
  Object.assign(section.dataset, { start: topic.start, end: topic.end });
  return { ...topic, section, entry, band, cut };
}

function recut() {
  const reading = main.scrollTop && shown.length ? offsetAt(main.scrollTop) : 0;
  shown = unpack(data.steps[slider.value], pieces.length).map(build);
  for (const [id, part] of [["text", "section"], ["outline", "entry"], ["bands", "band"], ["cuts", "cut"]]) {
    fill(byId(id), shown.map((topic) => topic[part]));
  }
  const facts = [plural(shown.length, "topic"), plural(length, "character")];
  const found = shown.filter((topic) => gold.has(topic.first)).length;
  if (data.gold) facts.push(`${found} of ${gold.size} gold boundaries found exactly`);
  byId("summary").textContent = facts.join(" · ");
  byId("value").textContent = slider.ariaValueText = data.granularities[slider.value].toFixed(2);
  if (reading) goTo(reading);
  follow();
}

function scrollTo(element) {
  main.scrollTop += element.getBoundingClientRect().top - main.getBoundingClientRect().top - 16;
}

const topicAt = (height) => shown[lastWhere(shown.length, (index) => shown[index].section.offsetTop <= height)];

function offsetAt(height) {
  const { section, start, end } = topicAt(height);
  return start + (end - start) * Math.min(1, Math.max(0, (height - section.offsetTop) / section.offsetHeight));
}

function goTo(offset) {
  if (!shown.length) return;
  const { section, start, end } = shown[lastWhere(shown.length, (index) => shown[index].start <= offset)];
  main.scrollTop = section.offsetTop + (section.offsetHeight * (offset - start)) / (end - start);
}

// Marks the part in sight, under the plot and in the outline.
function follow() {
  if (!shown.length || !main.clientHeight) return; // a hidden frame has no layout yet
  const [top, bottom] = [main.scrollTop, main.scrollTop + main.clientHeight].map(offsetAt).map(across);
  byId("window").setAttribute("x", top);
  byId("window").setAttribute("width", Math.max(3, bottom - top));
  const button = topicAt(main.scrollTop + 40).entry.firstChild;
  if (button.hasAttribute("aria-current")) return;
  outline.querySelector("[aria-current]")?.removeAttribute("aria-current");
  button.setAttribute("aria-current", "true");
  const above = button.offsetTop - outline.scrollTop;
  if (above < 0 || above > outline.clientHeight - 40) outline.scrollTop = button.offsetTop - outline.clientHeight / 2;
}

if (data.name) document.title = byId("name").textContent = data.name;
main.classList.toggle("long", length > LONG);
byId("bars").setAttribute("d", data.bars.map(([offset, percent]) => stem(offset, percent / 100)).join(""));
byId("gold").setAttribute("d", [...gold].map((piece) => stem(data.offsets[piece], 1)).join(""));
byId("gold-key").hidden = !data.gold;
slider.max = data.steps.length - 1;
slider.value = data.step;
slider.oninput = recut;
main.onscroll = window.onresize = follow;
plot.onclick = (event) => {
  const { left, width } = plot.getBoundingClientRect();
  goTo((length * (event.clientX - left)) / width);
};
recut();
