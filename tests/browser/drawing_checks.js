// Whether a drawing shows the links of links.csv and no others. It goes by the shapes that the
// browser has made, and takes only their identity from the attributes.
/* exported checkDrawings, lettersOf */
'use strict';

/** @typedef {{x: number, y: number}} Spot */
/** @typedef {Spot & {radius: number, router: number, picture: unknown}} Disc */
/** @typedef {{link: Link, path: SVGPathElement, box: DOMRect, outline: Spot[], from: Disc, tip: Spot}} Arrow */

/**
 * @param {Spot} a
 * @param {Spot} b
 */
function distance(a, b) {
  return Math.hypot(a.x - b.x, a.y - b.y);
}

/** @param {Element} drawing */
function discsOf(drawing) {
  /** @type {Map<number, Disc>} */
  const discs = new Map();
  for (const circle of Array.from(drawing.querySelectorAll('circle')).filter((one) => one.dataset.router)) {
    const router = Number(circle.dataset.router);
    discs.set(router, {x: circle.cx.baseVal.value, y: circle.cy.baseVal.value,
                       radius: circle.r.baseVal.value, router, picture: circle.parentNode});
  }
  return discs;
}

/**
 * @param {Link} link
 * @param {SVGPathElement} path
 * @param {Disc} from
 * @returns {Arrow}
 */
function arrowOf(link, path, from) {
  const length = path.getTotalLength();
  const samples = Math.ceil(length / (0.6 * from.radius));
  const outline = Array.from({length: samples}, (_, at) => {
    const {x, y} = path.getPointAtLength(at * length / samples);
    return {x, y};
  });
  const tip = outline.reduce((a, b) => (distance(b, from) > distance(a, from) ? b : a));
  return {link, path, box: path.getBBox(), outline, from, tip};
}

/**
 * @param {DOMRect} box
 * @param {Spot} spot
 * @param {number} margin
 */
function isNear(box, spot, margin) {
  return spot.x >= box.x - margin && spot.x <= box.x + box.width + margin &&
         spot.y >= box.y - margin && spot.y <= box.y + box.height + margin;
}

/**
 * An arrow must meet the one that comes back. In a grid it may instead wrap round, or lead to another
 * slice, and then it must not meet any.
 * @param {Arrow} arrow
 * @param {Arrow[]} neighbours
 * @param {Disc | undefined} to
 */
function leadsToItsRouter(arrow, neighbours, to) {
  const {link, from, tip} = arrow;
  const meeting = neighbours.filter((other) => other.from !== from && distance(other.tip, tip) < from.radius);
  if (meeting.some((other) => other.link.from === link.to && other.link.to === link.from)) {
    return true;
  }
  if (!to || meeting.length > 0) {
    return false;
  }
  const wrapsRound = Math.abs(distance(tip, to) - distance(from, to) - distance(tip, from)) < from.radius / 4;
  return to.picture !== from.picture || wrapsRound;
}

/**
 * At least a third of its outline, outside its router, must be clear of all other links.
 * @param {Arrow} arrow
 * @param {Arrow[]} neighbours
 */
function standsOut(arrow, neighbours) {
  const outside = arrow.outline.filter((spot) => distance(spot, arrow.from) > arrow.from.radius);
  const clear = outside.filter((spot) => neighbours.every((other) => !isNear(other.box, spot, 0.1) ||
    [[0.1, 0.1], [-0.1, 0.1], [0.1, -0.1], [-0.1, -0.1]].every(
      ([x, y]) => !other.path.isPointInFill(new DOMPoint(spot.x + x, spot.y + y)))));
  return outside.length > 0 && 3 * clear.length >= outside.length;
}

/**
 * @param {Arrow[]} arrows
 * @param {Map<number, Disc>} discs
 * @param {Complain} complain
 */
function checkShapes(arrows, discs, complain) {
  const allDiscs = Array.from(discs.values());
  // The browser's boxes are slow to read, and each is read thousands of times.
  const boxes = arrows.map(({box}) => [box.x, box.y, box.x + box.width, box.y + box.height]);
  arrows.forEach((arrow, at) => {
    const {link, from, outline} = arrow;
    const name = `${link.from} -> ${link.to}`;
    const [left, top, right, bottom] = boxes[at].map((edge, side) => edge + (side < 2 ? -1 : 1) * from.radius);
    const neighbours = arrows.filter((other, i) => boxes[i][0] < right && boxes[i][2] > left &&
      boxes[i][1] < bottom && boxes[i][3] > top && other !== arrow && other.from.picture === from.picture);
    if (!outline.some((spot) => distance(spot, from) < from.radius) ||
        !leadsToItsRouter(arrow, neighbours, discs.get(link.to))) {
      complain('link ends', name);
    }
    const third = allDiscs.find((disc) => disc.x > left && disc.x < right && disc.y > top && disc.y < bottom &&
      disc !== from && disc.picture === from.picture && outline.some((spot) => distance(spot, disc) < disc.radius));
    if (third) {
      complain('link through a router', `${name} touches ${third.router}`);
    }
    if (!standsOut(arrow, neighbours)) {
      complain('link hidden', name);
    }
  });
}

/**
 * The scale is fixed: a link has the colour of its own per cent, whatever the other links carry.
 * @param {Arrow} arrow
 */
function hasItsColour({link, path}) {
  const style = getComputedStyle(path);
  const fill = (style.fill.match(/\d+/g) || []).map((byte) => Number(byte).toString(16).padStart(2, '0'));
  const percent = Math.min(100, 100 * link.utilisation);
  return [Math.floor(percent), Math.ceil(percent)].some(
    (step) => style.getPropertyValue(`--u${step}`) === `#${fill.join('')}`);
}

/**
 * @param {Document} page
 * @param {Link[][]} expected For each drawing.
 * @param {Complain} complain
 * @returns {number} The links that were checked.
 */
function checkDrawings(page, expected, complain) {
  const drawings = page.querySelectorAll('.drawing');
  if (drawings.length < expected.length) {
    complain('link missing', `the page has ${drawings.length} drawings`);
    return 0;
  }
  return expected.reduce((checked, links, at) => {
    const undrawn = new Map(links.map((link) => [`${link.from}:${link.port}`, link]));
    const discs = discsOf(drawings[at]);
    const arrows = [];
    for (const path of Array.from(drawings[at].querySelectorAll('path')).filter((one) => one.matches('.link'))) {
      const link = undrawn.get(path.dataset.link || '');
      const from = link && discs.get(link.from);
      if (link && from) {
        undrawn.delete(path.dataset.link || '');
        arrows.push(arrowOf(link, path, from));
      } else {
        complain('link invented', path.textContent || '');
      }
    }
    undrawn.forEach((link) => complain('link missing', `${link.from} -> ${link.to}`));
    arrows.filter((arrow) => !hasItsColour(arrow)).forEach(({path}) => complain('link colour', path.textContent || ''));
    checkShapes(arrows, discs, complain);
    return checked + arrows.length;
  }, 0);
}

/**
 * For each letter that is in sight, the hover text of the link at which its line ends, and its words
 * in the key.
 * @param {Document} page
 */
function lettersOf(page) {
  const shown = Array.from(page.querySelectorAll('svg')).filter(
    (svg) => svg.matches('.badge') && getComputedStyle(svg).display !== 'none');
  return shown.map((badge) => {
    const drawing = badge.closest('.drawing') || page;
    const end = new DOMPoint(0, 0).matrixTransform(badge.getScreenCTM() || undefined);
    const paths = Array.from((badge.parentElement || badge).querySelectorAll('path')).filter((one) => one.dataset.link);
    const inPicture = end.matrixTransform((paths[0].getScreenCTM() || new DOMMatrix()).inverse());
    const link = paths.reverse().find((path) => path.isPointInFill(inPicture));
    const entry = Array.from(drawing.querySelectorAll('.callouts li')).find(
      (item) => item.children[0].textContent === badge.textContent);
    return {link: link ? link.textContent : '', words: entry ? entry.children[1].textContent : ''};
  });
}
