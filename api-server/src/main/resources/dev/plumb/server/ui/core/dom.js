// Builds and updates elements. A string is always text: nothing in the UI parses HTML.

const SVG_TAGS = new Set(['svg', 'path']);
const HANDLERS = ['onclick', 'onchange', 'oninput', 'onsubmit', 'onkeydown', 'onclose'];
const LIVE_PROPERTIES = ['checked', 'value'];

/** An element. `key` tells `patch` which element this one stands for. Absent and false children are left out. */
export function h(tag, properties, ...children) {
  const [name, ...classes] = tag.split('.');
  const element = SVG_TAGS.has(name)
    ? document.createElementNS('http://www.w3.org/2000/svg', name)
    : document.createElement(name);
  element.append(...nodes(children));
  for (const [property, value] of Object.entries(properties ?? {})) {
    if (property === 'class') {
      classes.push(value);
    } else if (value !== undefined && value !== null) {
      assign(element, property, value);
    }
  }
  if (classes.some(Boolean)) {
    element.setAttribute('class', classes.filter(Boolean).join(' '));
  }
  return element;
}

function assign(element, property, value) {
  if (property === 'key' || HANDLERS.includes(property) || LIVE_PROPERTIES.includes(property)) {
    element[property] = value;
  } else if (property === 'style') {
    Object.assign(element.style, value);
  } else if (property.startsWith('aria-')) {
    element.setAttribute(property, String(value));
  } else if (value !== false) {
    element.setAttribute(property, value === true ? '' : value);
  }
}

function nodes(children) {
  return children
    .flat(Infinity)
    .filter((child) => child !== undefined && child !== null && child !== false && child !== '')
    .map((child) => (child instanceof Node ? child : document.createTextNode(String(child))));
}

/**
 * Makes a container's children equal to new ones while keeping the elements that are there, so that a live update
 * disturbs no focus, selection or scroll position. A handler must therefore reach its element through the event.
 */
export function patch(container, ...children) {
  const wanted = nodes(children);
  const present = [...container.childNodes];
  const keyed = new Map(present.filter((node) => node.key !== undefined).map((node) => [node.key, node]));
  const unkeyed = present.filter((node) => node.key === undefined);
  let next = 0;
  const result = wanted.map((node) => {
    const old = node.key === undefined ? unkeyed[next++] : keyed.get(node.key);
    keyed.delete(node.key);
    return old?.nodeName === node.nodeName ? update(old, node) : node;
  });
  const kept = new Set(result);
  present.filter((node) => !kept.has(node)).forEach((node) => node.remove());
  let cursor = container.firstChild;
  for (const node of result) {
    if (node === cursor) {
      cursor = cursor.nextSibling;
    } else {
      container.insertBefore(node, cursor);
    }
  }
}

function update(old, fresh) {
  if (old.nodeType === Node.TEXT_NODE) {
    if (old.data !== fresh.data) {
      old.data = fresh.data;
    }
    return old;
  }
  const chosen = fresh.value;
  copyAttributes(old, fresh);
  HANDLERS.forEach((handler) => (old[handler] = fresh[handler]));
  patch(old, [...fresh.childNodes]);
  if (old.nodeName === 'INPUT') {
    old.checked = fresh.checked;
  } else if (old.nodeName === 'SELECT' && old.value !== chosen) {
    old.value = chosen;
  }
  return old;
}

function copyAttributes(old, fresh) {
  // Whether a disclosure is open is for the reader to say, and the content security policy forbids setting `style`.
  const copied = (name) => name !== 'open' && name !== 'style';
  old.getAttributeNames()
    .filter((name) => copied(name) && !fresh.hasAttribute(name))
    .forEach((name) => old.removeAttribute(name));
  fresh.getAttributeNames()
    .filter((name) => copied(name) && old.getAttribute(name) !== fresh.getAttribute(name))
    .forEach((name) => old.setAttribute(name, fresh.getAttribute(name)));
  if (old.style.cssText !== fresh.style.cssText) {
    old.style.cssText = fresh.style.cssText;
  }
}
