// Runs highlight.js and Temml for extras.js.

onmessage = ({ data: { code, language, tex, display } }) => {
  let markup;
  try {
    if (code && !self.hljs) importScripts("../../vendor/highlight.js/highlight.min.js");
    if (tex && !self.temml) importScripts("../../vendor/temml/temml.min.js");
    // A slow network is not held against the text.
    postMessage({ started: true });
    if (tex) markup = temml.renderToString(tex, { displayMode: display, throwOnError: true, maxSize: [10, 100] });
    else if (hljs.getLanguage(language)) markup = hljs.highlight(code, { language }).value;
  } catch {
    // Offline, or a formula with a mistake.
  }
  postMessage({ markup: markup?.length < 500_000 ? markup : undefined });
};
