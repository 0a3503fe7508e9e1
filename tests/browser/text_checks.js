// Whether each line of text on a page can be read: its size, its contrast, and what is in its way.
/* exported checkText, luminance */
'use strict';

/** @typedef {{left: number, top: number, right: number, bottom: number}} Box */

/** Two boxes may share so many pixels, since a line's box is a little larger than its letters. */
const SLACK = 1;

/**
 * As WCAG 2 defines it.
 * @param {string} colour As the browser computes it: rgb(...) in bytes, or color(srgb ...) in shares.
 */
function luminance(colour) {
  const [red, green, blue] = (colour.match(/[\d.]+/g) || []).map(Number).map((part) => {
    const share = colour.startsWith('rgb') ? part / 255 : part;
    return share <= 0.04045 ? share / 12.92 : ((share + 0.055) / 1.055) ** 2.4;
  });
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
}

/**
 * @param {Element} element
 * @param {Box} box
 */
function colourBehind(element, box) {
  const picture = element.closest('.badge, .frame');
  const [x, y] = [(box.left + box.right) / 2, (box.top + box.bottom) / 2];
  const disc = picture && element.matches('.name:not(.rimmed), .badge text') &&
    Array.from(picture.querySelectorAll('circle')).find((circle) => {
      const around = circle.getBoundingClientRect();
      return around.left < x && x < around.right && around.top < y && y < around.bottom;
    });
  if (disc) {
    return getComputedStyle(disc).fill;
  }
  let painted = element;
  while (painted.parentElement && getComputedStyle(painted).backgroundColor === 'rgba(0, 0, 0, 0)') {
    painted = painted.parentElement;
  }
  return getComputedStyle(painted).backgroundColor;
}

/**
 * The part of `box` that is in sight, or null if the reader cannot get to see all of it.
 * @param {Element} element
 * @param {Box} box
 * @returns {Box | null}
 */
function inSight(element, box) {
  const {left, top} = box;
  let {right, bottom} = box;
  let scrolls = false;
  for (let around = element; around.parentElement; around = around.parentElement) {
    const overflow = getComputedStyle(around).overflowX;
    if (overflow === 'visible' && !around.matches('section, details, .tiles > div, body')) {
      continue;
    }
    const edge = around.getBoundingClientRect();
    if (!scrolls && (left < edge.left - SLACK || top < edge.top - SLACK)) {
      return null;
    }
    scrolls = scrolls || overflow === 'auto';
    if (!scrolls && (right > edge.right + SLACK || bottom > edge.bottom + SLACK)) {
      return null;
    }
    [right, bottom] = [Math.min(right, edge.right), Math.min(bottom, edge.bottom)];
  }
  return {left, top, right, bottom};
}

/**
 * @param {Element} element
 * @param {string} text
 * @param {Box} box
 * @param {Complain} complain
 */
function checkLetters(element, text, box, complain) {
  const style = getComputedStyle(element);
  const matrix = element.closest('text') && /** @type {SVGTextElement} */ (element).getScreenCTM();
  const pixels = parseFloat(style.fontSize) * (matrix ? Math.hypot(matrix.c, matrix.d) : 1);
  if (pixels < 10) {
    complain('size', `"${text}" has ${pixels.toFixed(1)} px`);
  }
  const [darker, lighter] =
    [matrix ? style.fill : style.color, colourBehind(element, box)].map(luminance).sort((a, b) => a - b);
  const contrast = (lighter + 0.05) / (darker + 0.05);
  if (!(contrast >= 4.5)) {
    complain('contrast', `"${text}" has ${contrast.toFixed(1)} to 1`);
  }
}

/**
 * @param {Document} page
 * @param {Complain} complain
 * @returns {number} The lines of text.
 */
function checkText(page, complain) {
  const root = page.documentElement;
  if (root.scrollWidth > root.clientWidth) {
    complain('sideways', `the page is ${root.scrollWidth} px wide`);
  }
  /** @type {(Box & {text: string})[]} */
  const lines = [];
  const walker = page.createTreeWalker(page.body, NodeFilter.SHOW_TEXT);
  const range = page.createRange();
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    const [element, text] = [node.parentElement, (node.textContent || '').trim().slice(0, 60)];
    if (!element || !text || element.localName === 'title') {
      continue;
    }
    range.selectNodeContents(node);
    for (const box of Array.from(range.getClientRects()).filter((one) => one.width > 0)) {
      checkLetters(element, text, box, complain);
      const visible = inSight(element, box);
      if (visible) {
        lines.push(Object.assign(visible, {text}));
      } else {
        complain('cut off', `"${text}"`);
      }
    }
  }
  lines.sort((a, b) => a.top - b.top);
  lines.forEach((line, at) => {
    for (let next = at + 1; next < lines.length && lines[next].top < line.bottom - SLACK; ++next) {
      const other = lines[next];
      if (Math.min(line.right, other.right) - Math.max(line.left, other.left) > SLACK &&
          other.bottom > other.top) {
        complain('overlap', `"${line.text}" and "${other.text}"`);
      }
    }
  });
  return lines.length;
}
