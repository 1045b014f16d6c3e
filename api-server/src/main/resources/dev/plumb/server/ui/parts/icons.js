// Line icons on a grid of 16.
import { h } from '../core/dom.js';

const RING = 'M8 1.75a6.25 6.25 0 1 0 0 12.5a6.25 6.25 0 0 0 0-12.5';
const PATHS = {
  check: `${RING}M5.3 8.2l1.9 1.9 3.5-4`,
  heart: 'M8 13.6C3.4 10.6 1.9 8.2 1.9 6.1a3.2 3.2 0 0 1 6.1-1.4a3.2 3.2 0 0 1 6.1 1.4c0 2.1-1.5 4.5-6.1 7.5z',
  differs: `${RING}M8 11V5.2M5.5 7.5L8 5l2.5 2.5`,
  cross: `${RING}M5.8 5.8l4.4 4.4M10.2 5.8l-4.4 4.4`,
  spinner: 'M8 1.75A6.25 6.25 0 1 1 1.75 8',
  pause: `${RING}M6.5 5.8v4.4M9.5 5.8v4.4`,
  absent: `${RING}M5.3 8h5.4`,
  question: `${RING}M6.2 6.4a1.8 1.8 0 1 1 2.6 1.6c-.5.3-.8.6-.8 1.1M8 11.3v.1`,
  clock: `${RING}M8 4.8V8l2.2 1.4`,
  warning: 'M8 2l6.5 11.5h-13zM8 6.5v3M8 11.5v.1',
  grid: 'M2.5 2.5h4.5v4.5h-4.5zM9 2.5h4.5v4.5H9zM2.5 9h4.5v4.5h-4.5zM9 9h4.5v4.5H9z',
  steps: 'M1.5 13h4.3V9.5h4.4V6h4.3M11.5 3l3 3-3 3',
  folder: 'M2 3.5h4.2l1.5 1.8H14v7.2H2z',
  branch: 'M4.5 2v8.5a1.75 1.75 0 1 0 .01 0M11.5 6a1.75 1.75 0 1 0-.01 0c0 3-3 3.3-7 3.5',
  server: 'M2 2.5h12v4.5H2zM2 9h12v4.5H2zM4.5 4.75h.1M4.5 11.25h.1',
  refresh: 'M13.5 8a5.5 5.5 0 1 1-1.8-4.1L13.5 5.5M13.5 2.3v3.2h-3.2',
  sync: 'M2.5 5.5h10.5M10.5 3l2.5 2.5L10.5 8M13.5 10.5H3M5.5 8L3 10.5 5.5 13',
  trash: 'M2.5 4.5h11M6 4.5V2.5h4v2M4 4.5l.6 9h6.8l.6-9',
  stop: 'M4 4h8v8H4z',
  plus: 'M8 3v10M3 8h10',
  close: 'M4 4l8 8M12 4l-8 8',
  theme: `${RING}M8 1.75v12.5M8 5h5.3M8 8h6M8 11h5.3`,
  leave: 'M6.5 2.5h-4v11h4M6.5 8H14M11 5l3 3-3 3',
  undo: 'M5.5 3L2.5 6l3 3M2.5 6h7a3.75 3.75 0 0 1 0 7.5H6',
};

export function icon(name) {
  return h('svg.icon', { 'data-shape': name, viewBox: '0 0 16 16', 'aria-hidden': true }, h('path', { d: PATHS[name] }));
}
