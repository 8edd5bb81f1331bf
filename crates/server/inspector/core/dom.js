// Describes elements as data, and brings the document in line with a description. Elements that stay are kept,
// and with them focus, scroll positions and typed input. Strings only ever become text nodes or attribute values.

/**
 * `key` tells siblings apart, `on…` are handlers, and `style` has properties. All others are attributes.
 * @typedef {Record<string, unknown>} Props
 * @typedef {{ tag: string, props: Props, children: Children }} Tag
 * @typedef {Tag | Element | string | number | boolean | null | undefined | Children} Child
 * @typedef {Child[]} Children
 */

const SVG = "http://www.w3.org/2000/svg";

/** @type {WeakMap<Node, string>} */
const keys = new WeakMap();
/** @type {WeakMap<Node, Props>} */
const applied = new WeakMap();

/**
 * @param {string} selector A tag, and classes after dots.
 * @param {Props} [props]
 * @param {Children} children
 * @returns {Tag}
 */
export function h(selector, props = {}, ...children) {
  const [tag = "", ...classes] = selector.split(".");
  return {
    tag,
    props: { ...props, class: [...classes, props.class].filter(Boolean).join(" ") || null },
    children,
  };
}

/**
 * Makes these the children of `parent`. An `Element` among them is put in as it is.
 * @param {Element} parent
 * @param {Children} children
 */
export function patch(parent, ...children) {
  const wanted = flatten(children, "", new Map());
  /** @type {Map<string, Node>} */
  const kept = new Map();
  for (const node of [...parent.childNodes]) {
    const key = keys.get(node) ?? "";
    const part = wanted.get(key);
    if (part === undefined || (part instanceof Element && part !== node)) node.remove();
    else kept.set(key, node);
  }
  let next = parent.firstChild;
  for (const [key, part] of wanted) {
    const node = kept.get(key) ?? create(part, parent);
    keys.set(node, key);

    if (typeof part === "string") {
      if (node.nodeValue !== part) node.nodeValue = part;
    } else if (!(part instanceof Element)) {
      update(/** @type {HTMLElement} */ (node), part);
    }
    // A new element goes in when it is complete, since `autofocus` counts only then.
    if (node === next) next = next.nextSibling;
    else parent.insertBefore(node, next);
  }
}

/**
 * A new element, for a caller that looks after it.
 * @param {Tag} tag
 */
export function build(tag) {
  const element = /** @type {HTMLElement} */ (create(tag, document.body));
  update(element, tag);
  return element;
}

/**
 * The element of the page with this id.
 * @param {string} id
 */
export function byId(id) {
  const element = document.getElementById(id);
  if (!element) throw new Error(`the page has no #${id}`);
  return element;
}

/**
 * Without a key, a child is known by its position, so one that comes and goes does not displace its siblings.
 * @param {Children} children
 * @param {string} path
 * @param {Map<string, Tag | Element | string>} parts
 */
function flatten(children, path, parts) {
  children.forEach((child, position) => {
    if (child == null || typeof child === "boolean") return;
    if (Array.isArray(child)) flatten(child, `${path}${position}.`, parts);
    else if (typeof child !== "object") parts.set(`${path}${position} #text`, String(child));
    else if (child instanceof Element) parts.set(`${path}${position} #element`, child);
    else {
      const key = `${path}${child.props.key === undefined ? position : `=${child.props.key}`} ${child.tag}`;
      parts.set(parts.has(key) ? `${key} ${position}` : key, child);
    }
  });
  return parts;
}

/**
 * @param {Tag | Element | string} part
 * @param {Element} parent
 * @returns {Node}
 */
function create(part, parent) {
  if (typeof part === "string") return document.createTextNode(part);
  if (part instanceof Element) return part;
  const drawn = part.tag === "svg" || parent.namespaceURI === SVG;
  return drawn ? document.createElementNS(SVG, part.tag) : document.createElement(part.tag);
}

/**
 * @param {HTMLElement} element
 * @param {Tag} tag
 */
function update(element, { props, children }) {
  const before = applied.get(element) ?? {};
  applied.set(element, props);
  // A `select` needs its options before its value.
  patch(element, ...children);
  for (const name of Object.keys({ ...before, ...props })) {
    if (name !== "key" && before[name] !== props[name]) set(element, name, props[name]);
  }
}

/**
 * @param {HTMLElement} element
 * @param {string} name
 * @param {unknown} value
 */
function set(element, name, value) {
  if (name.startsWith("on")) Reflect.set(element, name, value ?? null);
  else if (name === "value") {
    if (element !== document.activeElement) Reflect.set(element, name, value ?? "");
  } else if (name === "style") {
    for (const [property, text] of Object.entries(value ?? {}))
      element.style.setProperty(property, String(text));
  } else if (value == null || (value === false && !name.startsWith("aria-"))) element.removeAttribute(name);
  else element.setAttribute(name, String(value));
}
