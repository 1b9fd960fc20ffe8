/**
 * Fetches a file as the page itself would, and gives it as a `data:` URL, or null if the page may not have it.
 * Chrome copies the function's source into the page, so it can use nothing from outside itself.
 *
 * @param {string} url
 */
export async function fetchAsPage(url) {
  const response = await fetch(url).catch(() => null);
  if (!response?.ok) return null;
  const reader = new FileReader();
  reader.readAsDataURL(await response.blob());
  await new Promise((resolve) => reader.addEventListener("loadend", resolve));
  return /** @type {string | null} */ (reader.result);
}
