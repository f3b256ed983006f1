// Builds elements. Children are nodes or text, never markup, so that users' text stays text.

const SVG = "http://www.w3.org/2000/svg";

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) value && element.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) element.setAttribute(name, value);
  }
  element.append(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

export const h = (tag, attributes = {}, ...children) => filled(document.createElement(tag), attributes, children);
export const svg = (tag, attributes = {}, ...children) => filled(document.createElementNS(SVG, tag), attributes, children);
export const classes = (...names) => names.filter(Boolean).join(" ");

// Offsets count code points, as in Python; JavaScript's own count UTF-16 units.
export const characters = (analysis, side) => [...(side === "a" ? analysis.sentence1 : analysis.sentence2)];
export const words = (analysis, side, { start, end }) => characters(analysis, side).slice(start, end).join("");

export function mountPoint(parentElement, name) {
  return parentElement.querySelector(`.${name}`) ?? parentElement.appendChild(h("div", { class: `pl ${name}` }));
}
