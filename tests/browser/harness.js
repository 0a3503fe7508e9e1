// Runs every check on each page that browser.cpp has put into a pair of frames, of which the second
// runs no script. The findings replace this document.
/* global checkText, checkDrawings, lettersOf, checkControls, checkWithoutScript, luminance */
'use strict';

/** @typedef {(check: string, detail: string) => void} Complain */
/** @typedef {{from: number, to: number, port: number, utilisation: number}} Link */

/**
 * @param {HTMLIFrameElement} frame
 * @param {number} width
 * @param {string} theme
 */
function showAs(frame, width, theme) {
  frame.hidden = false;
  // A frame's page takes the frame's colour scheme for the reader's preference.
  frame.style.cssText = `border:0;width:${width}px;height:800px;color-scheme:${theme}`;
  const page = frame.contentDocument;
  if (!page || frame.clientWidth !== width) {
    throw new Error(`cannot show ${frame.src}`);
  }
  page.querySelectorAll('details').forEach((folded) => folded.setAttribute('open', ''));
  return page;
}

/**
 * @param {Link[][]} drawings
 * @param {HTMLIFrameElement} frame
 * @param {HTMLIFrameElement} frameWithoutScript
 */
function checkPage(drawings, frame, frameWithoutScript) {
  const MOST_OF_A_KIND = 3;
  /** @type {{check: string, view: string, detail: string}[]} */
  const faults = [];
  /** @type {Record<string, unknown>} */
  const letters = {};
  let view = '';
  /** @type {Complain} */
  const complain = (check, detail) => {
    if (faults.filter((fault) => fault.check === check && fault.view === view).length < MOST_OF_A_KIND) {
      faults.push({check, view, detail});
    }
  };
  let texts = Infinity;
  for (const width of [390, 1366]) {
    for (const theme of ['dark', 'light']) {
      view = `${width} ${theme}`;
      const page = showAs(frame, width, theme);
      const background = getComputedStyle(page.body).backgroundColor;
      if ((luminance(background) < 0.2) !== (theme === 'dark')) {
        complain('theme', `the background is ${background}`);
      }
      texts = Math.min(texts, checkText(page, complain));
      letters[view] = lettersOf(page);
    }
  }
  // These do not depend on the window.
  const page = showAs(frame, 1366, 'light');
  const links = checkDrawings(page, drawings, complain);
  checkWithoutScript(page, showAs(frameWithoutScript, 1366, 'light'), complain);
  const controls = checkControls(page, complain);
  const elements = Array.from(new Set(Array.from(page.body.querySelectorAll('*'), (one) => one.localName)));
  const scripts = page.scripts.length;
  frame.remove();
  frameWithoutScript.remove();
  return {faults, seen: Object.assign({texts, links, letters, elements, scripts}, controls)};
}

window.addEventListener('load', () => {
  /** @type {{file: string, drawings: Link[][]}[]} */
  const jobs = JSON.parse(document.scripts[0].text);
  const frames = Array.from(document.querySelectorAll('iframe'));
  const report = Object.fromEntries(
    jobs.map((job, at) => [job.file, checkPage(job.drawings, frames[2 * at], frames[2 * at + 1])]));
  // The browser prints the text of this element as it is.
  const findings = document.createElement('xmp');
  findings.textContent = JSON.stringify(report);
  document.documentElement.replaceChildren(findings);
});
