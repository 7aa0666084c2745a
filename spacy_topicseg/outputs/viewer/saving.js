// The topics as a file. Chapters are written as chapters/formats.py writes them.
const pad = (number, width = 2) => String(Math.floor(number)).padStart(width, "0");
const minutes = (seconds) => `${pad((seconds / 60) % 60)}:${pad(seconds % 60)}`;
const clock = (seconds) => (seconds >= 3600 ? `${Math.floor(seconds / 3600)}:` : "") + minutes(seconds);
const thousandths = (seconds) => Math.round(seconds * 1000);
const stamp = (seconds) => `${pad(seconds / 3600)}:${minutes(seconds)}.${pad(thousandths(seconds) % 1000, 3)}`;
const ENTITIES = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "'": "&#x27;" };
const escaped = (text, signs) => text.replace(signs, (sign) => ENTITIES[sign]);
const [FEWEST_CHAPTERS, SHORTEST_SECONDS] = [3, 10]; // or else YouTube shows no chapters at all

function chaptersOf(cuts) {
  const topics = cuts.filter((cut) => cut.depth === 1);
  const edges = [0];
  for (const time of [...topics.slice(1).map((cut) => data.times[cut.first]), data.duration]) {
    edges.push(Math.max(time, edges.at(-1)));
  }
  return topics.map((cut, at) => ({ start: edges[at], end: edges[at + 1], title: oneLine(cut.title) || `Part ${at + 1}` }));
}

const each = (cuts, write) => chaptersOf(cuts).map(write).join("");

// name: its label, the file's ending, and how to write it
const FORMATS = {
  youtube: ["YouTube chapters", "chapters.txt", (cuts) =>
    each(cuts, ({ start, title }) => `${clock(start)} ${title.replaceAll("<", "‹").replaceAll(">", "›")}\n`)],
  webvtt: ["WebVTT chapters", "chapters.vtt", (cuts) =>
    "WEBVTT\n" + each(cuts, ({ start, end, title }, at) =>
      `\n${at + 1}\n${stamp(start)} --> ${stamp(end)}\n${escaped(title, /[&<>]/g)}\n`)],
  ffmetadata: ["FFmpeg metadata", "ffmetadata", (cuts) =>
    ";FFMETADATA1\n" + each(cuts, ({ start, end, title }) =>
      `\n[CHAPTER]\nTIMEBASE=1/1000\nSTART=${thousandths(start)}\nEND=${thousandths(end)}\n` +
      `title=${title.replace(/[=;#\\]/g, "\\$&")}${title.endsWith("\\") ? " " : ""}\n`)],
  podcast: ["Podcasting 2.0 chapters", "chapters.json", (cuts) => {
    const chapters = chaptersOf(cuts).map(({ start, end, title }) => ({ startTime: start, endTime: end, title }));
    return JSON.stringify({ version: "1.2.0", chapters }, null, 2) + "\n";
  }],
  podlove: ["Podlove chapters", "psc", (cuts) =>
    '<psc:chapters version="1.2" xmlns:psc="http://podlove.org/simple-chapters">\n' +
    each(cuts, ({ start, title }) => `  <psc:chapter start="${stamp(start)}" title="${escaped(title, /[&<>"']/g)}"/>\n`) +
    "</psc:chapters>\n"],
  labelled: ["Labelled document", "labelled.jsonl", (cuts) => {
    const boundaries = cuts.flatMap(({ first, depth, title, inner }) => {
      const start = data.offsets[first];
      return [[start, depth, title], ...(inner === undefined ? [] : [[start, 2, inner]])];
    });
    const summaries = cuts.filter((cut) => cut.depth === 1).flatMap(({ first }, at, topics) => {
      const summary = summaryOf(first, topics[at + 1]?.first ?? data.pieces.length);
      return summary ? [[data.offsets[first], summary]] : [];
    });
    const [id, spoken, text] = [data.name || null, data.spoken, data.pieces.join("")];
    const row = { format: 1, id, spoken, text, layout: data.layout, boundaries };
    return JSON.stringify(summaries.length ? { ...row, summaries } : row) + "\n";
  }],
};

// Returns the name of the file.
function saveAs(format, cuts) {
  const [, ending, write] = FORMATS[format];
  const download = `${data.name.split(/[\\/]/).at(-1).replace(/\.\w+$/, "") || "topics"}.${ending}`;
  const href = URL.createObjectURL(new Blob([write(cuts)], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download }).click();
  return download;
}

// Why YouTube would show no chapters for these cuts, or "".
function youtubeWarning(cuts) {
  const chapters = chaptersOf(cuts);
  if (chapters.length < FEWEST_CHAPTERS) return `YouTube needs at least ${FEWEST_CHAPTERS} chapters, and this has ${chapters.length}.`;
  const short = chapters.findIndex(({ start, end }) => thousandths(end - start) < thousandths(SHORTEST_SECONDS));
  if (short < 0) return "";
  const which = `chapter ${short + 1}, at ${clock(chapters[short].start)},`;
  return `YouTube needs chapters of at least ${SHORTEST_SECONDS} seconds, and ${which} is shorter.`;
}
