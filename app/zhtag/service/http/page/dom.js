// Only textContent and text nodes are ever set: markup in the user's text must stay text.
export const $ = (id) => document.getElementById(id);
export const element = (name, textContent = "") => Object.assign(document.createElement(name), { textContent });
