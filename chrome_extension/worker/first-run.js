// Opens the first-run page, once.
import { WELCOME } from "./sample.js";

chrome.runtime.onInstalled.addListener(({ reason }) => {
  if (reason === "install") chrome.tabs.create({ url: WELCOME });
});
