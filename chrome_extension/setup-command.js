/** A store gives its copy another id, which the host must be told to accept. */
export function setupCommand() {
  const { key, update_url } = chrome.runtime.getManifest();
  return key && !update_url ? "sidelight setup" : `sidelight setup --extension-id ${chrome.runtime.id}`;
}
