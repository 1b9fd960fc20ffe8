// Compares the extension with the host that has answered the handshake.

/**
 * Which side to update, and how; empty if they are alike.
 * @param {string} version The host's. @param {number} protocolLead The host's number less the extension's.
 */
export function versionAdvice(version, protocolLead) {
  const own = chrome.runtime.getManifest().version;
  const lead = protocolLead || version.localeCompare(own, "en", { numeric: true });
  if (!lead) return "";
  return lead > 0
    ? `The extension (${own}) is older than its host (${version}). Update it: run \`sidelight setup\`, then reload it at \`chrome://extensions\`.`
    : `The host (${version}) is older than the extension (${own}). Update it: run \`python3 install.py\` in the newer Sidelight's folder, then restart the browser.`;
}
