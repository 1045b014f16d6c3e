// Writes an object as YAML lines for reading and comparing. Keys are sorted, so that equal objects give equal text.

const PLAIN = /^[A-Za-z_/][\w./@:=+ -]*$/;
const NOT_A_STRING = /^(y|n|yes|no|on|off|true|false|null)$/i;

export function yamlLines(value) {
  return value === null || value === undefined ? [] : block(value);
}

function block(value) {
  if (Array.isArray(value)) {
    return value.flatMap((item) => {
      const [first, ...rest] = isNested(item) ? block(item) : scalar(item);
      return [`- ${first}`, ...rest.map(indent)];
    });
  }
  return Object.keys(value).sort().flatMap((key) => {
    const item = value[key];
    if (isNested(item)) {
      return [`${quoted(key)}:`, ...block(item).map(indent)];
    }
    const [first, ...rest] = scalar(item);
    return [`${quoted(key)}: ${first}`, ...rest.map(indent)];
  });
}

const indent = (line) => `  ${line}`;
const isNested = (value) => typeof value === 'object' && value !== null && Object.keys(value).length > 0 && !JSON.isRawJSON?.(value);

function scalar(value) {
  if (typeof value !== 'string') {
    return [JSON.stringify(value)];
  }
  // Whatever a block would hide, such as a carriage return or a last blank line, is shown escaped instead.
  if (value.includes('\n') && !/^\s|\n\n$|[\0-\x08\x0b-\x1f]/.test(value)) {
    return [value.endsWith('\n') ? '|' : '|-', ...value.replace(/\n$/, '').split('\n')];
  }
  return [quoted(value)];
}

function quoted(text) {
  return PLAIN.test(text) && !NOT_A_STRING.test(text) && !/: |[: ]$/.test(text) ? text : JSON.stringify(text);
}
