// Signing in, with a password or through the identity provider.
import { get, send } from '../core/api.js';
import { h } from '../core/dom.js';
import { ROOT, href, query } from '../core/router.js';
import { logo } from '../parts/shell.js';
import { explain } from '../parts/states.js';
import { field } from '../parts/widgets.js';

export default async function signIn({ signal }) {
  const settings = await get('settings', {}, signal);
  const provider = providerName(settings);
  const passwords = !settings.userLoginsDisabled;
  document.title = 'Sign in · Plumb';
  document.body.replaceChildren(h('main.sign-in', {}, h('div.card', {},
    h('div.brand', {}, logo(), 'Plumb'),
    h('h1', {}, 'Sign in'),
    provider && h('a.button.primary', { href: href('/auth/login', { return_url: returnAddress() }), target: '_self' }, `Sign in with ${provider}`),
    provider && passwords && h('p.or', {}, 'or'),
    passwords && passwordForm(provider ? '' : 'primary'),
    !provider && !passwords && h('p', {}, 'No way to sign in is set up. Enable an account or single sign-on in argocd-cm.'))));
  document.querySelector('.sign-in a, .sign-in input')?.focus();
}

function providerName({ oidcConfig, dexConfig }) {
  const connectors = dexConfig?.connectors ?? [];
  if (!oidcConfig && connectors.length === 0) {
    return undefined;
  }
  return oidcConfig?.name || (connectors.length === 1 && connectors[0].name) || 'single sign-on';
}

/** Where the person was going, if that is a page of this server. */
function returnAddress() {
  const asked = query().return_url ?? '';
  const url = asked && URL.canParse(asked, location.origin) ? new URL(asked, location.origin) : undefined;
  const own = url?.origin === location.origin && url.pathname.startsWith(`${ROOT}/`) && !url.pathname.startsWith('//');
  return own ? url.pathname + url.search : href('/applications');
}

function passwordForm(kind) {
  const problem = h('p.problem', { role: 'alert' });
  async function onsubmit(event) {
    event.preventDefault();
    problem.textContent = '';
    try {
      await send('POST', 'session', Object.fromEntries(new FormData(event.currentTarget)));
      location.replace(returnAddress());
    } catch (error) {
      problem.textContent = explain(error);
    }
  }
  return h('form', { onsubmit, method: 'post' },
    field('Username', { name: 'username', required: true, autocomplete: 'username' }),
    field('Password', { name: 'password', type: 'password', required: true, autocomplete: 'current-password' }),
    problem,
    h('button', { class: kind, type: 'submit' }, 'Sign in'));
}
