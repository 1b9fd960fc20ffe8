/** @typedef {{backdrop: string | null, cutOff: boolean}} Surroundings What an element takes from its ancestors. */

/**
 * Serialises what a reader can see in this frame, and changes nothing in it.
 * Chrome copies the function's source into the page, so it can use nothing from outside itself.
 *
 * @param {number} frameId
 * @param {string[]} mathJaxSources The LaTeX of each `mjx-container`, in document order.
 * @returns {{html: string, head: string, path: string}}
 */
export function captureFrame(frameId, mathJaxSources) {
  const SKIPPED = /^(script|style|noscript|template|input|textarea|select|svg|canvas|video|audio|img)$/;
  const KEPT_TAGS =
    /^(a|article|aside|blockquote|button|caption|code|d[dlt]|del|dialog|fig(ure|caption)|footer|form|h[1-6]|header|kbd|li|main|nav|[ou]l|p|pre|r[pt]|s|section|su[bp]|table|tbody|t[dhr]|tfoot|thead)$/;
  const KEPT_ATTRIBUTES = ["class", "id", "role", "colspan", "rowspan", "start", "type"];
  const FORMULAS = 'math, mjx-container, .katex, .mwe-math-element, [class*="MathJax"][id$="-Frame"]';
  const TRANSPARENT = /^rgba\(.*, 0\)$/;
  const mathJaxContainers = [...document.querySelectorAll("mjx-container")];
  /** @type {Node[]} The text and formulas in order; an anchor is a place in this list. */
  const nodes = [];
  /** @type {string[]} */
  const html = [];

  /** @param {string} text */
  const escaped = (text) => text.replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
  const anchor = () => ` data-at="${frameId}:${nodes.length}"`;

  /**
   * A frame's place among its ancestors' frames, which both sides of an origin boundary can work out.
   * @param {Window} frame
   * @returns {string}
   */
  function pathOf(frame) {
    if (frame === frame.parent) return "";
    const siblings = Array.from({ length: frame.parent.length }, (_, index) => frame.parent[index]);
    return `${pathOf(frame.parent)}/${siblings.indexOf(frame)}`;
  }

  /** @param {Element} element @param {CSSStyleDeclaration} style */
  function isHidden(element, style) {
    if (style.display === "none" || style.contentVisibility === "hidden") return true;
    if (style.opacity === "0" && !fadesInOnScroll(element, style)) return true;
    if (/^rect\(([01]px,? ?){4}\)$/.test(style.clip) || /^inset\((50|100)%\)$/.test(style.clipPath)) return true;
    if (style.transform.startsWith("matrix(0, 0, 0, 0,") || style.scale === "0") return true;
    if (Number.parseFloat(style.textIndent) <= -999 || style.textIndent === "100%") return true;
    const isMoved = style.position !== "static" || style.transform !== "none" || style.marginLeft.startsWith("-");
    return isMoved && isOffScreen(element, style);
  }

  /** @param {Element} element @param {CSSStyleDeclaration} style */
  function fadesInOnScroll(element, style) {
    const animates = style.transitionDuration !== "0s" || style.animationName !== "none" || style.transform !== "none";
    return animates && /static|relative/.test(style.position) && element.getBoundingClientRect().top > innerHeight;
  }

  /** @param {Element} element @param {CSSStyleDeclaration} style */
  function isOffScreen(element, style) {
    const { left, right, bottom, width } = element.getBoundingClientRect();
    const isAbove = Number.parseFloat(style.top) <= -999 && bottom + scrollY <= 0;
    return isAbove || (width > 0 && (right + scrollX <= 0 || (style.position === "fixed" && left >= innerWidth)));
  }

  /** Whether the element cuts off all that flows inside it. @param {Element} element @param {CSSStyleDeclaration} style */
  function isCollapsed(element, style) {
    const [clipsX, clipsY] = [style.overflowX, style.overflowY].map((overflow) => overflow !== "visible");
    if (!(clipsX || clipsY) || /^(inline|contents)$/.test(style.display)) return false;
    const { width, height } = element.getBoundingClientRect();
    return (clipsX && width <= 1) || (clipsY && height <= 1);
  }

  /**
   * The flat colour behind an element's text, or null where something else may be drawn there.
   * @param {CSSStyleDeclaration} style @param {string | null} outer
   */
  function backdropOf(style, outer) {
    if (style.backgroundImage !== "none") return null;
    if (!TRANSPARENT.test(style.backgroundColor)) return style.backgroundColor;
    return style.position === "static" && style.gridRowStart === "auto" ? outer : null;
  }

  /** @param {CSSStyleDeclaration} style @param {Surroundings} surroundings */
  function showsText(style, { backdrop, cutOff }) {
    const blendsIn = backdrop !== null && (style.color === backdrop || TRANSPARENT.test(style.color));
    const isMasked = style.getPropertyValue("-webkit-text-security") !== "none";
    return style.visibility === "visible" && Number.parseFloat(style.fontSize) > 1 && !(blendsIn || cutOff || isMasked);
  }

  /** @param {Element} element @returns {Iterable<Node>} */
  function renderedChildren(element) {
    if (element instanceof HTMLSlotElement && element.assignedNodes().length) return element.assignedNodes();
    if (element instanceof HTMLDetailsElement && !element.open) return element.querySelectorAll(":scope > summary");
    const shadow = element instanceof HTMLElement ? chrome.dom.openOrClosedShadowRoot(element) : null;
    return (shadow ?? element).childNodes;
  }

  /** The markup that holds a formula's source, without its drawing. The host reads it. @param {Element} element */
  function formulaMarkup(element) {
    const script = document.getElementById(element.id.replace(/-Frame$/, ""));
    const type = script?.getAttribute("type") ?? "";
    const latex = type.startsWith("math/tex")
      ? script?.textContent
      : mathJaxSources[mathJaxContainers.indexOf(element)];
    if (latex) {
      const displayed = type.includes("mode=display") || element.getAttribute("display") === "true";
      return `<math alttext="${escaped(latex)}" display="${displayed ? "block" : "inline"}"></math>`;
    }
    const markup = element.querySelector("math") ?? element;
    return markup.matches(".katex") ? `<span>${escaped(markup.textContent)}</span>` : markup.outerHTML;
  }

  /** @param {Element} element @param {CSSStyleDeclaration} style @returns {[string, string]} */
  function tagsFor(element, style) {
    const isBlock = !/^(inline|contents|ruby)/.test(style.display);
    const inline = style.textDecorationLine === "line-through" ? "s" : "span";
    const tag = KEPT_TAGS.test(element.localName) ? element.localName : isBlock ? "div" : inline;
    const kept = KEPT_ATTRIBUTES.filter((name) => element.hasAttribute(name));
    let attributes = kept.map((name) => ` ${name}="${escaped(element.getAttribute(name) ?? "")}"`).join("");
    if (element instanceof HTMLAnchorElement && element.href) {
      const written = element.getAttribute("href") ?? "";
      attributes += ` href="${escaped(written.startsWith("#") ? written : element.href)}"`;
    }
    if (isBlock && tag === "a") return [`<div${anchor()}><a${attributes}>`, "</a></div>"];
    return [`<${tag}${attributes}${isBlock ? anchor() : ""}>`, `</${tag}>`];
  }

  /** @param {Element} element @param {Surroundings} outer */
  function visit(element, outer) {
    if (SKIPPED.test(element.localName) || (element instanceof HTMLElement && element.isContentEditable)) return;
    const style = getComputedStyle(element);
    if (isHidden(element, style)) return;
    const cutOff = (outer.cutOff && style.position !== "fixed") || isCollapsed(element, style);
    const visible = style.visibility === "visible" && !cutOff;
    if (element.matches(FORMULAS)) {
      if (!visible) return;
      html.push(formulaMarkup(element).replace(/^<[\w-]+/, (opening) => opening + anchor()));
      nodes.push(element);
    } else if (element.matches("iframe, frame, embed, object")) {
      const frame = /** @type {HTMLIFrameElement & HTMLObjectElement} */ (element);
      html.push(`<embed src="${escaped(frame.src ?? frame.data)}" type="${escaped(frame.type ?? "")}">`);
      if (visible && frame.contentWindow && frame.clientHeight > 1) html.push(`<!--${pathOf(frame.contentWindow)}-->`);
    } else if (element.localName === "br") {
      html.push("<br>");
    } else {
      visitChildren(element, style, { backdrop: backdropOf(style, outer.backdrop), cutOff });
    }
  }

  /** @param {Element} element @param {CSSStyleDeclaration} style @param {Surroundings} surroundings */
  function visitChildren(element, style, surroundings) {
    const [opening, closing] = tagsFor(element, style);
    html.push(opening);
    for (const child of renderedChildren(element)) {
      if (child instanceof Element) visit(child, surroundings);
      else if (child instanceof Text && (!child.data.trim() || showsText(style, surroundings))) {
        const keepsLines = child.data.includes("\n") && style.whiteSpaceCollapse !== "collapse";
        html.push(keepsLines ? escaped(child.data).replaceAll("\n", "<br>") : escaped(child.data));
        nodes.push(child);
      }
    }
    html.push(closing);
  }

  const rootStyle = getComputedStyle(document.documentElement);
  const scheme = rootStyle.colorScheme + (document.querySelector('meta[name="color-scheme"]')?.outerHTML ?? "");
  const canvas = window === window.top && !scheme.includes("dark") ? "rgb(255, 255, 255)" : null;
  if (document.body && !document.body.isContentEditable) {
    const style = getComputedStyle(document.body);
    visitChildren(document.body, style, { backdrop: backdropOf(style, backdropOf(rootStyle, canvas)), cutOff: false });
  }
  // For `highlightQuote`. This global is the extension's own; the page cannot see it.
  Object.assign(globalThis, { sidelightNodes: nodes });
  const paper = document.querySelector('meta[name="citation_pdf_url" i]')?.outerHTML ?? "";
  return { html: html.join(""), head: `<title>${escaped(document.title)}</title>${paper}`, path: pathOf(window) };
}
