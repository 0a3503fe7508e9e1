// The page's controls. The page reads well without them, so this script makes each one itself. It
// handles what the page says only as text, and never as markup.
'use strict';

/**
 * @param {string} label
 * @param {string} meaning For a screen reader, and under the pointer.
 * @param {() => void} action
 */
function button(label, meaning, action) {
  const made = document.createElement('button');
  made.textContent = label;
  made.title = meaning;
  made.setAttribute('aria-label', meaning);
  made.addEventListener('click', action);
  return made;
}

/** @param {Element} block A command, in a code element. */
function addCopyButton(block) {
  const code = block.querySelector('code');
  if (!code) {
    return;
  }
  const copy = button('Copy', 'Copy the command', async () => {
    // Where the browser denies the clipboard, the selection is ready for the reader's own keys.
    const selection = window.getSelection();
    if (selection) {
      selection.selectAllChildren(code);
    }
    try {
      await navigator.clipboard.writeText(code.textContent || '');
      copy.textContent = 'Copied';
    } catch (denied) {
      copy.textContent = 'Selected';
    }
  });
  block.prepend(copy);
}

/**
 * Figures sort by their value, also with commas, a unit or a mark behind them.
 * @param {string} text
 */
function figureIn(text) {
  const match = /^[-+\u2212]?\d[\d,]*(\.\d+)?(e[-+]?\d+)?/.exec(text);
  return match ? Number(match[0].replace(/,/g, '').replace('\u2212', '-')) : NaN;
}

/**
 * @param {string} a
 * @param {string} b
 */
function compareCells(a, b) {
  return figureIn(a) - figureIn(b) || a.localeCompare(b, 'en', {numeric: true});
}

/**
 * A click on a heading sorts by its column, a second one the other way, and a third undoes that.
 * @param {HTMLTableElement} table
 */
function addSorting(table) {
  const [header, ...rows] = Array.from(table.rows);
  if (rows.length < 3) {
    return;
  }
  Array.from(header.cells).forEach((heading, column) => {
    /** @param {HTMLTableRowElement} row */
    const cell = (row) => (row.cells[column] && row.cells[column].textContent) || '';
    const sort = () => {
      const before = heading.getAttribute('aria-sort');
      const sign = before === null ? 1 : before === 'ascending' ? -1 : 0;
      Array.from(header.cells).forEach((other) => other.removeAttribute('aria-sort'));
      const sorted = rows.slice();
      if (sign !== 0) {
        heading.setAttribute('aria-sort', sign > 0 ? 'ascending' : 'descending');
        // Empty cells come last either way.
        sorted.sort((a, b) => Number(!cell(a)) - Number(!cell(b)) || sign * compareCells(cell(a), cell(b)));
      }
      header.after(...sorted);
    };
    heading.tabIndex = 0;
    heading.addEventListener('click', sort);
    heading.addEventListener('keydown', (event) => event.key === 'Enter' && sort());
  });
}

/**
 * Zooming widens the drawing inside a box that scrolls, so more of its labels find room.
 * @param {HTMLElement} drawing
 * @param {Element} canvas
 */
function zoomButtons(drawing, canvas) {
  const MOST = 16;
  const STEP = 1.6;
  let zoom = 1;
  /** @param {number} wanted */
  const zoomTo = (wanted) => {
    const across = (canvas.scrollLeft + canvas.clientWidth / 2) / canvas.scrollWidth;
    const down = (canvas.scrollTop + canvas.clientHeight / 2) / canvas.scrollHeight;
    zoom = Math.min(Math.max(wanted, 1), MOST);
    drawing.style.setProperty('--zoom', String(zoom));
    drawing.classList.toggle('zoomed', zoom > 1);
    canvas.scrollTo(across * canvas.scrollWidth - canvas.clientWidth / 2,
                    down * canvas.scrollHeight - canvas.clientHeight / 2);
  };
  canvas.addEventListener('pointermove', (event) => {
    if (event instanceof PointerEvent && event.pointerType === 'mouse' && event.buttons === 1) {
      canvas.scrollBy(-event.movementX, -event.movementY);
    }
  });
  return [
    button('+', 'Zoom in', () => zoomTo(zoom * STEP)),
    button('\u2212', 'Zoom out', () => zoomTo(zoom / STEP)),
    button('Fit', 'Show the whole network', () => zoomTo(1)),
  ];
}

/**
 * The slider's first stop is the drawing as it was written, and each further stop is a window.
 * @param {HTMLElement} drawing
 * @param {number[]} cycles The first cycle of each window, and the end of the last.
 */
function timeSlider(drawing, cycles) {
  const IDLE = '?'.charCodeAt(0);
  const links = Array.from(drawing.querySelectorAll('path')).filter((path) => path.dataset.link).map(
    (path) => ({path, title: path.children[0], fill: path.style.fill, text: path.textContent}));
  const slider = Object.assign(document.createElement('input'),
                               {type: 'range', min: '0', max: String(cycles.length - 1), value: '0'});
  slider.setAttribute('aria-label', 'The window of time that the colours show');
  const shown = document.createElement('output');
  shown.value = drawing.dataset.whole || '';
  slider.addEventListener('input', () => {
    const stop = slider.valueAsNumber;
    const span = stop === 0 ? '' :
      `Cycles ${cycles[stop - 1].toLocaleString('en')} to ${(cycles[stop] - 1).toLocaleString('en')}`;
    shown.value = span || drawing.dataset.whole || '';
    for (const {path, title, fill, text} of links) {
      // panel.cpp writes a letter for each window, in steps of two per cent.
      const busy = 2 * ((path.dataset.load || '').charCodeAt(stop - 1) - IDLE || 0);
      path.style.fill = span ? `var(--u${busy})` : fill;
      title.textContent = span ? `${text}\n${span}: about ${busy}% busy` : text;
    }
  });
  return [slider, shown];
}

/** @param {Element} canvas */
function addDrawingControls(canvas) {
  const drawing = canvas.closest('.drawing');
  if (!(drawing instanceof HTMLElement)) {
    return;
  }
  const controls = document.createElement('div');
  controls.className = 'controls';
  controls.append(...zoomButtons(drawing, canvas));
  if (drawing.dataset.windows) {
    controls.append(...timeSlider(drawing, drawing.dataset.windows.split(' ').map(Number)));
  }
  canvas.before(controls);
}

document.querySelectorAll('pre.command').forEach(addCopyButton);
document.querySelectorAll('table').forEach(addSorting);
document.querySelectorAll('.canvas').forEach(addDrawingControls);
