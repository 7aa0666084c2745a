// Which part of the text is in sight.
const NEARBY = 20000; // characters; more than the largest screen shows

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

function isInSight(element) {
  const [box, sight] = [element, main].map((each) => each.getBoundingClientRect());
  return box.bottom > sight.top && box.top < sight.bottom;
}

// In a long document the topics have estimated heights until they are painted, which is too late to measure them.
function layOutAround(offset) {
  for (const { section, start, end } of shown) {
    if (start < offset + NEARBY && end > offset - NEARBY) section.style.contentVisibility = "visible";
  }
}

// Scrolls an element to this height in the window. Space above the text makes up for what scrolling cannot do: going
// beyond the start of the text, and fractions of a pixel, which would add up.
function holdAt(element, height) {
  const wanted = element.getBoundingClientRect().top - height + main.scrollTop;
  const possible = Math.max(0, Math.ceil(wanted));
  main.style.setProperty("--slack", `${possible - wanted}px`);
  main.scrollTop = possible;
}
