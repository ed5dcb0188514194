/** Small things that the pane remembers. A frame may be denied storage, and then forgets them when it closes. */

// Word on the web gives each host page its own partition, and wants keys kept apart by it.
let prefix = "truenib";

/** @param {string} partition */
export function usePartition(partition) {
  prefix = `${partition}truenib`;
}

/** @param {string} name */
export function recall(name) {
  try {
    return JSON.parse(localStorage.getItem(`${prefix}.${name}`) ?? "null");
  } catch {
    return null;
  }
}

/** @param {string} name @param {unknown} value */
export function remember(name, value) {
  try {
    localStorage.setItem(`${prefix}.${name}`, JSON.stringify(value));
  } catch {
    // See above.
  }
}
