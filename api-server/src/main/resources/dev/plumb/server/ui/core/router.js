// The address bar: paths below the server's root, and the query, in which pages keep their state.

export const ROOT = new URL('../..', import.meta.url).pathname.replace(/\/$/, '');

let listener = () => {};
let shownPath = location.pathname;
const queries = new EventTarget();

export function currentPath() {
  return location.pathname.slice(ROOT.length).replace(/\/$/, '') || '/';
}

/** "?a=b" for the values that are not empty, or "". A list repeats its name. */
export function queryString(values) {
  const pairs = Object.entries(values).flatMap(([name, value]) => [value].flat().map((each) => [name, each]));
  const text = new URLSearchParams(pairs.filter(([, value]) => (value ?? '') !== '')).toString();
  return text && `?${text}`;
}

export function href(path, values = {}) {
  return ROOT + path + queryString(values);
}

/** The page of an Application or ApplicationSet. */
export function objectHref(collection, { namespace, name }, values) {
  return href(`/${collection}/${[namespace, name].filter(Boolean).map(encodeURIComponent).join('/')}`, values);
}

export function query() {
  return Object.fromEntries(new URLSearchParams(location.search));
}

/** This page's address with some of its query changed. */
export function here(changes) {
  return location.pathname + queryString({ ...query(), ...changes });
}

export function setQuery(changes) {
  navigate(here(changes), { replace: true });
}

export function navigate(address, { replace = false } = {}) {
  history[replace ? 'replaceState' : 'pushState'](null, '', address);
  announce();
}

/** Hears of each move to another page. */
export function onNavigation(show) {
  listener = show;
  window.addEventListener('popstate', announce);
  document.addEventListener('click', followLink);
}

/** Hears of each change of the query within one page. */
export function onQuery(signal, update) {
  queries.addEventListener('change', () => update(), { signal });
}

function announce() {
  if (location.pathname === shownPath) {
    queries.dispatchEvent(new Event('change'));
  } else {
    shownPath = location.pathname;
    window.scrollTo(0, 0);
    listener();
  }
}

function followLink(event) {
  const link = event.target.closest('a[href]');
  const plain = !(event.metaKey || event.ctrlKey || event.shiftKey || event.altKey || event.defaultPrevented);
  if (plain && link?.origin === location.origin && !link.target) {
    event.preventDefault();
    navigate(link.href, { replace: link.hasAttribute('data-replace') });
  }
}
