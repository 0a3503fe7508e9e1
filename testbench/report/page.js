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
  block.append(copy);
}

document.querySelectorAll('pre.command').forEach(addCopyButton);
