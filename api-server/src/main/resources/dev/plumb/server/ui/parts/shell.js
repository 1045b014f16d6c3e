// What surrounds every page: navigation, the person, and the state of the connection.
import { h, patch } from '../core/dom.js';
import { onConnection } from '../core/live.js';
import { ROOT, href } from '../core/router.js';
import { applyTheme, nextTheme } from '../core/theme.js';
import { icon } from './icons.js';
import { toast } from './states.js';

const SECTIONS = [
  ['applications', 'Applications', 'grid'],
  ['applicationsets', 'Rollouts', 'steps'],
  ['projects', 'Projects', 'folder'],
  ['repositories', 'Repositories', 'branch'],
  ['clusters', 'Clusters', 'server'],
];

document.addEventListener('keydown', (event) => {
  const search = document.querySelector('main input[type=search]');
  if (event.key === '/' && search && !event.target.closest('input, select, dialog')) {
    event.preventDefault();
    search.focus();
  }
});

export const logo = () => h('img', { src: `${ROOT}/ui/logo.svg`, alt: '', width: 24, height: 24 });

/** Fills the body. `open(path)` on the result gives a new page its own, empty `main`. */
export function shell(user) {
  const links = h('nav.sections', { 'aria-label': 'Sections' });
  const connection = h('div.connection', { role: 'status' });
  const frame = { main: h('main'), open };
  document.body.replaceChildren(h('div.shell', {},
    h('button.skip', { onclick: () => frame.main.focus() }, 'Skip to the content'),
    h('aside.side', {},
      h('a.brand', { href: href('/applications') }, logo(), 'Plumb'),
      links,
      h('div.person', {}, themeButton(), account(user))),
    h('div.content', {}, connection, frame.main),
    h('div.toasts', { role: 'status' })));
  onConnection((live) => patch(connection, !live && [icon('spinner'), 'Reconnecting… What you see may be out of date.']));

  function open(path) {
    const current = path.split('/')[1] || 'applications';
    patch(links, SECTIONS.map(([name, label, shape]) =>
      h('a', { href: href(`/${name}`), 'aria-current': name === current ? 'page' : undefined }, icon(shape), label)));
    const main = h('main', { tabindex: -1 });
    frame.main.replaceWith(main);
    frame.main = main;
    return main;
  }
  return frame;
}

function themeButton() {
  const content = (theme) => [icon('theme'), h('span', {}, `Theme: ${theme}`)];
  return h('button.quiet', { onclick: (event) => patch(event.currentTarget, content(nextTheme())) }, content(applyTheme()));
}

function account({ loggedIn, username }) {
  return loggedIn
    ? h('button.quiet', { onclick: signOut }, icon('leave'), h('span', {}, `Sign out ${username}`))
    : h('a.button.quiet', { href: href('/login') }, icon('leave'), h('span', {}, 'Sign in'));
}

async function signOut() {
  try {
    await fetch(`${ROOT}/auth/logout`, { method: 'POST', headers: { 'Content-Type': 'application/json' }, redirect: 'manual' });
    location.assign(href('/login'));
  } catch {
    toast('You are still signed in: the server cannot be reached.', 'bad');
  }
}
