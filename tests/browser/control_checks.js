// Whether the controls that a page's script adds work, and whether the page can do without them.
/* exported checkControls, checkWithoutScript */
'use strict';

/**
 * @param {Element} drawing
 * @param {Complain} complain
 */
function checkZoom(drawing, complain) {
  const picture = drawing.querySelectorAll('.frame')[0];
  /** @param {string} meaning */
  const widthAfter = (meaning) => {
    Array.from(drawing.querySelectorAll('button')).filter((one) => one.title === meaning).forEach((one) => one.click());
    return picture.clientWidth;
  };
  const whole = picture.clientWidth;
  const [near, nearer] = [widthAfter('Zoom in'), widthAfter('Zoom in')];
  const root = drawing.ownerDocument.documentElement;
  const widens = root.scrollWidth > root.clientWidth;
  if (!(whole < near && near < nearer) || widens || widthAfter('Zoom out') !== near ||
      widthAfter('Show the whole network') !== whole) {
    complain('zoom', `widths of ${whole}, ${near} and ${nearer} px`);
  }
}

/**
 * Moves the slider to its middle, and back.
 * @param {Element} drawing
 * @param {HTMLInputElement} slider
 * @param {Complain} complain
 * @returns What the middle shows: its cycles, and the per cent of each link's colour.
 */
function checkSlider(drawing, slider, complain) {
  const links = Array.from(drawing.querySelectorAll('path')).filter((path) => path.dataset.link);
  /** @param {number} stop */
  const fillsAt = (stop) => {
    slider.value = String(stop);
    slider.dispatchEvent(new Event('input'));
    return links.map((path) => path.style.fill);
  };
  const before = links.map((path) => path.style.fill).join();
  const middle = fillsAt(Math.ceil(Number(slider.max) / 2));
  const cycles = drawing.querySelectorAll('output')[0].value;
  if (middle.join() === before || fillsAt(0).join() !== before) {
    complain('slider', cycles);
  }
  return {cycles, percents: Object.fromEntries(
    links.map((path, at) => [path.dataset.link, Number(middle[at].replace(/\D/g, ''))]))};
}

/**
 * Sorts by each column that holds plain figures.
 * @param {HTMLTableElement} table
 * @param {Complain} complain
 * @returns {number} Those columns.
 */
function checkSorting(table, complain) {
  /** @param {number} column */
  const figures = (column) => Array.from(table.rows).slice(1).map(
    (row) => Number(((row.cells[column] && row.cells[column].textContent) || 'none').replace(/[,%]/g, '')));
  const headings = Array.from(table.rows[0].cells).filter(
    (heading) => table.rows.length > 3 && figures(heading.cellIndex).every(Number.isFinite));
  for (const heading of headings) {
    const first = figures(heading.cellIndex);
    const rising = first.slice().sort((a, b) => a - b);
    for (const expected of [rising, rising.slice().reverse(), first]) {
      heading.click();
      if (figures(heading.cellIndex).join() !== expected.join()) {
        complain('sorting', `by ${heading.textContent}`);
      }
    }
  }
  return headings.length;
}

/**
 * @param {Element} block
 * @param {Complain} complain
 */
function checkCopying(block, complain) {
  let copied = '';
  // A frame that nobody has clicked may not write to the real clipboard.
  const clipboard = (block.ownerDocument.defaultView || window).navigator.clipboard;
  clipboard.writeText = async (text) => { copied = text; };
  block.querySelectorAll('button').forEach((copy) => copy.click());
  if (copied !== block.querySelectorAll('code')[0].textContent) {
    complain('copying', `it copied "${copied}"`);
  }
}

/**
 * @param {Document} page
 * @param {Complain} complain
 */
function checkControls(page, complain) {
  const drawings = Array.from(page.querySelectorAll('.drawing'));
  drawings.forEach((drawing) => checkZoom(drawing, complain));
  const commands = page.querySelectorAll('pre.command');
  commands.forEach((block) => checkCopying(block, complain));
  return {
    commands: commands.length,
    columns: Array.from(page.querySelectorAll('table')).reduce((sum, table) => sum + checkSorting(table, complain), 0),
    windows: drawings.flatMap((drawing) => Array.from(drawing.querySelectorAll('input')).map(
      (slider) => checkSlider(drawing, slider, complain))),
  };
}

/**
 * Without its script, a page must say and draw the same, and have no controls that do nothing.
 * @param {Document} page
 * @param {Document} plain
 * @param {Complain} complain
 */
function checkWithoutScript(page, plain, complain) {
  /** @type {NodeListOf<HTMLElement>} */
  const controls = page.querySelectorAll('button, .controls');
  /** @param {Document} shown */
  const content = (shown) => [shown.body.innerText.replace(/\s+/g, ' '), shown.querySelectorAll('svg *').length];
  controls.forEach((control) => control.style.setProperty('display', 'none'));
  if (content(page).join() !== content(plain).join() || plain.querySelector('button, input')) {
    complain('without script', 'the page differs');
  }
  controls.forEach((control) => control.style.removeProperty('display'));
}
