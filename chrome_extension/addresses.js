// What the worker and the panel both make of an address.

/** @param {string} [url] */
export function withoutFragment(url = "") {
  return url.split("#")[0];
}

/** "#history" is a place in the page; "#/inbox" and "#!post" are other pages. @param {string | undefined} url */
export function pageAddress(url) {
  return url?.replace(/#[^/!=]*$/, "");
}

/** The host permission that covers an address. @param {string} url */
export function sitePattern(url) {
  return url.startsWith("file:") ? "file:///*" : `${new URL(url).origin}/*`;
}
