// Modal dialogs. The browser keeps the focus inside one, closes it on Escape and gives the focus back.
import { h, patch } from '../core/dom.js';
import { icon } from './icons.js';
import { explain } from './states.js';

/** Shows a dialog, and returns it with a signal that ends when it closes. */
export function openDialog(kind, label, ...content) {
  const life = new AbortController();
  const dialog = h('dialog', { class: kind, 'aria-label': label }, content);
  dialog.addEventListener('close', () => {
    life.abort();
    dialog.remove();
  });
  document.body.append(dialog);
  dialog.showModal();
  return { close: () => dialog.close(), element: dialog, signal: life.signal };
}

const closeOwn = (event) => event.currentTarget.closest('dialog').close();

export function closeButton() {
  return h('button.quiet', { type: 'button', 'aria-label': 'Close', onclick: closeOwn }, icon('close'));
}

/**
 * Asks before doing something. If `submit(values)` fails, the dialog stays open with the reason and all that was typed.
 * The result's `offer` changes the confirming button.
 */
export function ask({ title, body, verb, danger = false, ready = true, kind = '', submit }) {
  const problem = h('p.problem', { role: 'alert' });
  const confirm = h('button', { type: 'submit' });
  const form = h('form', { onsubmit },
    h('header', {}, h('h2', {}, title), closeButton()),
    h('div.body', {}, body),
    problem,
    h('footer', {}, h('button', { type: 'button', onclick: closeOwn }, 'Cancel'), confirm));
  let state = { verb, danger, ready, busy: false };

  function offer(changes) {
    state = { ...state, ...changes };
    confirm.className = state.danger ? 'danger' : 'primary';
    confirm.disabled = !state.ready || state.busy;
    patch(confirm, state.busy && icon('spinner'), state.verb);
  }

  async function onsubmit(event) {
    event.preventDefault();
    problem.textContent = '';
    offer({ busy: true });
    try {
      await submit(Object.fromEntries(new FormData(form)));
      dialog.close();
    } catch (error) {
      problem.textContent = explain(error);
      offer({ busy: false });
    }
  }

  offer({});
  const dialog = openDialog(`modal ${kind}`, title, form);
  return { offer, signal: dialog.signal };
}
