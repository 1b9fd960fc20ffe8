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
  const LONGEST_GAP = 300;

  /** @param {string} text */
  const folded = (text) =>
    text
      .normalize("NFKD")
      .toLowerCase()
      .replace(/[^\p{L}\p{N}]/gu, "");

  /** The host leaves these out of its text: ruby, footnote marks, a heading's "[edit]". @param {Text} node */
  function isAside(node) {
    if (node.parentElement?.closest("rt, rp")) return true;
    const mark = node.parentElement?.closest("sup:has(a), :is(h1, h2, h3, h4, h5, h6) span:has(a)");
    return /^\s*\[[^\]]{1,20}\]\s*$/.test(mark?.textContent ?? "");
  }

  const texts = nodes.map((node) => (node instanceof Text && !isAside(node) ? folded(node.data) : ""));
  const page = texts.join("");
  // Each part must be there letter for letter, so that text which has changed is never shown as the source.
  const parts = quote
    .split(/\n| \| /)
    .map(folded)
    .filter(Boolean);

  /** @param {string[]} wanted @param {number} start @returns {number | null} Where they end, if they start here. */
  function endFrom(wanted, start) {
    let end = start;
    for (const part of wanted) {
      const gap = page.slice(end, end + LONGEST_GAP + part.length).indexOf(part);
      if (gap < 0) return null;
      end += gap + part.length;
    }
    return end;
  }

  /** @param {string[]} wanted @returns {[number, number] | null} The match nearest after the anchor, or else before. */
  function locate(wanted) {
    const anchor = texts.slice(0, place).join("").length;
    const starts = [];
    for (let at = page.indexOf(wanted[0]); at >= 0; at = page.indexOf(wanted[0], at + 1)) starts.push(at);
    for (const start of [...starts.filter((at) => at >= anchor), ...starts.filter((at) => at < anchor).reverse()]) {
      const end = endFrom(wanted, start);
      if (end !== null) return [start, end];
    }
    // A table's row may begin with cells that the host repeated from above.
    return quote.includes(" | ") && wanted.length > 1 ? locate(wanted.slice(1)) : null;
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

  /** A formula, or a line of symbols. */
  function withoutLetters() {
    const symbols = quote.trim();
    const isIt = (/** @type {Node} */ node) => (node instanceof Text ? symbols && node.data.includes(symbols) : true);
    return nodes.slice(place).filter(isIt).slice(0, 1).map(contentsOf);
  }

  /** @param {Node | null} node @returns {Element | null} */
  function parentOf(node) {
    const parent = /** @type {Element} */ (node)?.assignedSlot ?? node?.parentNode;
    return parent instanceof ShadowRoot ? parent.host : parent instanceof Element ? parent : null;
  }

  /** @param {Range} range */
  function bringIntoView(range) {
    const holder = parentOf(range.startContainer);
    holder?.scrollIntoView({ block: "center", behavior: "instant" });
    // The middle of a long block may be far from the sentence, so whatever scrolls around it is corrected.
    for (let outer = holder; outer; outer = parentOf(outer)) {
      const isPage = outer === document.scrollingElement;
      if (!isPage && !/auto|scroll/.test(getComputedStyle(outer).overflowY)) continue;
      const { top, height } = isPage ? { top: 0, height: innerHeight } : outer.getBoundingClientRect();
      const offset = range.getBoundingClientRect().top - top;
      if (offset < height * 0.15 || offset > height * 0.8)
        outer.scrollBy({ top: offset - height / 3, behavior: "instant" });
    }
  }

  const span = parts.length ? locate(parts) : null;
  const ranges = span ? rangesOver(span) : parts.length ? [] : withoutLetters();
  if (!ranges.length) return false;
  CSS.highlights.set("sidelight", new Highlight(...ranges));
  bringIntoView(ranges[0]);
  return true;
}
