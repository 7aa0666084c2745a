// The cuts that the page shows: the model's at one step of the slider, with the person's edits laid over them.
//
// Topics and subtopics are two layers, each a Map from a piece of the text to the cut there. A topic that is moved onto
// a subtopic only covers it. Edits have the same two layers, where null means "no cut here". They are never changed in
// place, so that undoing is going back to earlier ones.
const NO_EDITS = { topics: new Map(), subtopics: new Map() };

// A topic's `inner` is the title of its first subtopic, and `next` is where the stretch of its keywords ends.
function modelLayers(step) {
  const [topics, subtopics, numbers] = [new Map(), new Map(), data.steps[step]];
  numbers.forEach((number, index) => {
    const [first, phrase, score, phrases, inside] = data.topics[number];
    const [title, ...keywords] = [phrase, ...phrases].map((each) => data.phrases[each]);
    const [opening, ...others] = inside.map((each) => data.topics[each]);
    const inner = opening && opening[1] !== phrase ? data.phrases[opening[1]] : undefined;
    const next = data.topics[numbers[index + 1]]?.[0] ?? data.pieces.length;
    topics.set(first, { title, inner, score, keywords, next });
    for (const [start, name] of others) subtopics.set(start, { title: data.phrases[name] });
  });
  return { topics, subtopics };
}

// The edits that turn the model's cuts at this step into the outline that the page was given to open on, if any.
function openingEdits(step) {
  if (!data.opening.length) return NO_EDITS;
  const model = modelLayers(step);
  const removed = (firsts) => new Map(firsts.map((first) => [first, null]));
  const topics = removed([...model.topics.keys()]);
  const subtopics = removed([...model.topics.keys(), ...model.subtopics.keys()]);
  for (const [first, depth, title] of data.opening) {
    if (depth === 1) topics.set(first, { title, inner: undefined }); // hides the model's first subtopic
    else if (topics.get(first)) topics.get(first).ownInner = title;
    else subtopics.set(first, { title });
  }
  return { topics, subtopics };
}

// The summary of the topic from piece `first` up to piece `next`. That of another stretch would mislead.
function summaryOf(first, next) {
  const given = summaries.get(first);
  return given?.next === next ? given.summary : null;
}

const summaries = new Map(data.opening.filter(([, depth]) => depth === 1).map(([first, , , summary], at, topics) => {
  return [first, { summary, next: topics[at + 1]?.[0] ?? data.pieces.length }];
}));

// In the order of the text. A cut opens a topic (depth 1) or a subtopic (2), and has `inner` only if that is shown.
function cutsOf(step, edits) {
  const layers = modelLayers(step);
  for (const [name, layer] of Object.entries(layers)) {
    for (const [first, own] of edits[name]) own ? layer.set(first, { ...layer.get(first), ...own }) : layer.delete(first);
  }
  const { topics, subtopics } = layers;
  const firsts = [...new Set([...topics.keys(), ...subtopics.keys()])].sort((one, other) => one - other);
  return firsts.map((first, at) => {
    const [topic, subtopic] = [topics.get(first), subtopics.get(first)];
    if (!topic) return { first, depth: 2, ...subtopic };
    const hasMore = at + 1 < firsts.length && !topics.has(firsts[at + 1]);
    const inner = subtopic?.title ?? topic.ownInner ?? (hasMore ? topic.inner : undefined);
    return { ...topic, first, depth: 1, inner, covers: Boolean(subtopic) };
  });
}

function withEdit(edits, layer, first, own) {
  return { ...edits, [layer]: new Map(edits[layer]).set(first, own) };
}

// The slider may make a topic of a subtopic, or the reverse. So a cut goes from both layers, unless it covers another.
function withoutCut(edits, cut) {
  const without = withEdit(edits, "topics", cut.first, null);
  return cut.covers ? without : withEdit(without, "subtopics", cut.first, null);
}

function withoutInner(edits, cut) {
  const own = { ...edits.topics.get(cut.first), title: cut.title, inner: undefined, ownInner: undefined };
  return withEdit(withEdit(edits, "topics", cut.first, own), "subtopics", cut.first, null);
}

// A topic that jumps past its second subtopic leaves its first one behind, with its title.
function withInnerLeft(edits, cut) {
  const { inner, ownInner, ...own } = edits.topics.get(cut.first) ?? {};
  return withEdit(withEdit(edits, "topics", cut.first, own), "subtopics", cut.first, { title: cut.inner });
}

function withCutMoved(edits, cut, first) {
  const without = withoutCut(edits, cut);
  if (cut.depth === 2) return withEdit(without, "subtopics", first, { title: cut.title });
  const own = { ...edits.topics.get(cut.first), title: cut.title };
  return withEdit(without, "topics", first, cut.covers ? own : { inner: cut.inner, ...own });
}

// `field` is "title" or "inner".
function withTitle(edits, cut, field, title) {
  if (cut.depth === 2 || (field === "inner" && cut.covers)) return withEdit(edits, "subtopics", cut.first, { title });
  const changed = field === "inner" ? { ownInner: title } : { title };
  return withEdit(edits, "topics", cut.first, { ...edits.topics.get(cut.first), title: cut.title, ...changed });
}
