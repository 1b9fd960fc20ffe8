export const HIGHLIGHT_CSS = "::highlight(sidelight) { background-color: #ffd978; color: #1b1b1f; }";

/** Runs in the page. */
export function clearHighlight() {
  CSS.highlights.delete("sidelight");
}

/**
 * Scrolls to a quote and paints it with the Highlight API, which leaves the DOM alone.
 * It runs in the page, after `captureFrame`, and can use nothing from outside itself.
 *
 * @param {string} quote Empty for a displayed formula, which is found by its place alone.
 * @param {number} place The anchor's place among the captured nodes; it tells repeats apart.
 * @returns {boolean} Whether the quote is still in the page.
 */
export function highlightQuote(quote, place) {
  /** @type {Node[]} */
  const nodes = /** @type {any} */ (globalThis).sidelightNodes ?? [];
  // The host leaves out footnote marks, so the page may have a few more characters than the quote.
  const LONGEST_GAP = 40;

  /** @param {string} text */
  const folded = (text) =>
    text
      .normalize("NFKD")
      .toLowerCase()
      .replace(/[^\p{L}\p{N}]/gu, "");
  const texts = nodes.map((node) => (node instanceof Text ? folded(node.data) : ""));
  const page = texts.join("");
  const words = quote.split(/\s+/).map(folded).filter(Boolean);

  /** @param {number} start @returns {number | null} Where the quote ends, if it starts here. */
  function endFrom(start) {
    let end = start;
    let found = 0;
    for (const word of words) {
      const gap = page.slice(end, end + LONGEST_GAP + word.length).indexOf(word);
      if (gap < 0) continue;
      end += gap + word.length;
      found += word.length;
    }
    return found >= words.join("").length * 0.85 ? end : null;
  }

  /** @returns {[number, number] | null} */
  function locate() {
    let opening = words[0];
    for (const word of words.slice(1)) {
      if (!page.includes(opening + word)) break;
      opening += word;
    }
    const anchor = texts.slice(0, place).join("").length;
    const starts = [];
    for (let at = page.indexOf(opening); at >= 0; at = page.indexOf(opening, at + 1)) starts.push(at);
    for (const start of [...starts.filter((at) => at >= anchor), ...starts.filter((at) => at < anchor).reverse()]) {
      const end = endFrom(start);
      if (end !== null) return [start, end];
    }
    return null;
  }

  /** The offset in a node's text just before its nth folded character. @param {string} text @param {number} nth */
  function offsetOf(text, nth) {
    let offset = 0;
    let seen = 0;
    for (const character of text) {
      seen += folded(character).length;
      if (seen > nth) break;
      offset += character.length;
    }
    return offset;
  }

  /** One range for each node, since a range cannot cross a shadow root. @param {[number, number]} span */
  function rangesOver([start, end]) {
    let from = 0;
    return nodes.flatMap((node, index) => {
      const [first, last] = [from, from + texts[index].length];
      from = last;
      if (last <= start || first >= end) return [];
      const range = contentsOf(node);
      if (node instanceof Text && start >= first) range.setStart(node, offsetOf(node.data, start - first));
      if (node instanceof Text && end <= last) {
        range.setEnd(node, node.data.slice(0, offsetOf(node.data, end - first)).trimEnd().length);
      }
      return [range];
    });
  }

  /** @param {Node} node */
  function contentsOf(node) {
    const range = new Range();
    range.selectNodeContents(node);
    return range;
  }

  const span = words.length ? locate() : null;
  const ranges = span
    ? rangesOver(span)
    : !words.length && nodes[place] instanceof Element
      ? [contentsOf(nodes[place])]
      : [];
  if (!ranges.length) return false;
  CSS.highlights.set("sidelight", new Highlight(...ranges));
  const parent = ranges[0].startContainer.parentNode;
  const holder = parent instanceof ShadowRoot ? parent.host : parent;
  if (holder instanceof Element) holder.scrollIntoView({ block: "center", behavior: "instant" });
  // The middle of a long paragraph may be far from the sentence.
  const { top } = ranges[0].getBoundingClientRect();
  if (top < innerHeight * 0.15 || top > innerHeight * 0.8)
    scrollBy({ top: top - innerHeight / 3, behavior: "instant" });
  return true;
}
