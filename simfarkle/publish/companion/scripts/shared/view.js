/** Screens as plain data, and the page made to match. Text only ever becomes text nodes. */

/** @import { Props, Tag, View } from "./types" */

const SVG = "http://www.w3.org/2000/svg";
/** @type {WeakMap<Node, Tag>} */
const drawn = new WeakMap();

/** @param {View} view @returns {(Tag | string)[]} */
function flatten(view) {
  return Array.isArray(view) ? view.flatMap(flatten) : view ? [view] : [];
}

/** @param {string} name As in `button.wide.best`. @param {Props} props @param {View[]} children */
export function tag(name, props = {}, ...children) {
  const [element, ...classes] = name.split(".");
  const names = [...classes, props.class].filter(Boolean).join(" ");
  return { name: element, props: { ...props, class: names || null }, children: flatten(children) };
}

/** @param {string} classes @param {() => void} onclick @param {View} label @param {Props} props */
export function button(classes, onclick, label, props = {}) {
  return tag(`button${classes}`, { type: "button", onclick, ...props }, label);
}

/** @param {Element} element @param {Props} props @param {Props} before */
function setProps(element, props, before) {
  for (const key of Object.keys({ ...before, ...props })) {
    const value = props[key];
    if (key.startsWith("on") || key === "value" || key === "checked") {
      if (Reflect.get(element, key) !== value) Reflect.set(element, key, value ?? null);
    } else if (value === undefined || value === null || value === false) {
      element.removeAttribute(key);
    } else if (value !== before[key]) {
      element.setAttribute(key, value === true ? "" : String(value));
    }
  }
}

/** @param {Element} parent @param {Tag | string} view */
function create(parent, view) {
  if (typeof view === "string") return document.createTextNode(view);
  const isSvg = view.name === "svg" || parent.namespaceURI === SVG;
  return isSvg ? document.createElementNS(SVG, view.name) : document.createElement(view.name);
}

/** @param {Node} node @param {Tag | string} view */
function canShow(node, view) {
  if (typeof view === "string") return node instanceof Text;
  const before = drawn.get(node);
  return before?.name === view.name && before.props["data-key"] === view.props["data-key"];
}

/**
 * Elements stay where they can, so that focus, scrolling and a tap under way survive.
 * @param {Element} parent @param {View} views
 */
export function draw(parent, views) {
  const children = flatten(views);
  children.forEach((view, place) => {
    const old = parent.childNodes[place];
    const node = old && canShow(old, view) ? old : create(parent, view);
    if (!old) parent.append(node);
    else if (node !== old) old.replaceWith(node);
    if (typeof view === "string") {
      if (node.nodeValue !== view) node.nodeValue = view;
    } else if (node instanceof Element) {
      draw(node, view.children);
      setProps(node, view.props, drawn.get(node)?.props ?? {});
      drawn.set(node, view);
    }
  });
  while (parent.childNodes.length > children.length) parent.lastChild?.remove();
}

/** @param {Event} event */
export function fieldOf(event) {
  return /** @type {HTMLInputElement} */ (event.target);
}
