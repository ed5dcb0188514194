/** A pairing code is the editor's own link, `http://127.0.0.1:7340/#token=...`: it holds the address and the token. */

/** @typedef {{url: string, token: string}} Pairing */

const USUAL_SERVER = "http://127.0.0.1:7340";

/** @param {string} origin */
export function socketUrl(origin) {
  return `${origin.replace(/^http/, "ws")}/lsp`;
}

/** @param {string} origin @param {string} token */
export function pairingCode(origin, token) {
  return `${origin}/#token=${encodeURIComponent(token)}`;
}

/** @param {string} code a pairing code, or the bare token that `truenib token` prints @returns {Pairing} */
export function readPairingCode(code) {
  const [, origin = USUAL_SERVER, token] = /^(?:(https?:\/\/[^/\s#?]+)\/?#token=)?([^\s#/]+)$/.exec(code.trim()) ?? [];
  if (!token) throw new Error("That is not a pairing code. Copy it again from the truenib editor.");
  return { url: socketUrl(origin), token: decodeURIComponent(token) };
}
