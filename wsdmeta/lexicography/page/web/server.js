// The source of a live workbench.

/** @import {Query, Source} from "./types.js" */

/** An error that has a cause and a remedy. Its status is 0 if the server did not answer. */
export class Refusal extends Error {
  /**
   * @param {{cause: string, remedy: string, place?: string}} problem
   * @param {number} status
   */
  constructor({ cause, remedy, place }, status) {
    const sentence = place ? `${place}: ${cause}` : cause[0].toUpperCase() + cause.slice(1);
    super(`${sentence} ${remedy}`);
    this.status = status;
  }
}

const SILENT = {
  cause: "the server does not answer.",
  remedy:
    "Your labels are saved. Start `wsdmeta serve` again, and open the address that it prints.",
};
const BROKEN = { cause: "the server has failed.", remedy: "Its terminal shows why." };

/**
 * @param {string} path
 * @param {Query} query
 * @param {object} [body]
 */
async function ask(path, query, body) {
  const token = new URLSearchParams(location.search).get("token");
  const given = Object.entries(query).filter(([, value]) => value != null);
  const search = new URLSearchParams(given.map(([name, value]) => [name, String(value)]));
  const response = await fetch(`workbench/${path}?${search}`, {
    method: body ? "POST" : "GET",
    headers: { Authorization: `Bearer ${token}`, "Content-Type": "application/json" },
    body: body && JSON.stringify(body),
  }).catch(() => {
    throw new Refusal(SILENT, 0);
  });
  if (!response.ok) throw new Refusal(await response.json().catch(() => BROKEN), response.status);
  return response;
}

/** @type {Source} */
export const server = {
  readOnly: false,
  about: "",
  countedBy: null,
  get: async (path, query = {}) => (await ask(path, query)).json(),
  post: async (path, body) => (await ask(path, {}, body)).json(),
  download: async (query) => (await ask("download", query)).blob(),
};
