import { THINGS } from './things.ts';

/** A new workspace that makes things as they are asked for. All that it names or stores has its `word` in it. */
export async function newWorkspace(operator, word, stage) {
  const api = operator.as((await operator.post('/v1/workspaces', { name: word })).api_key.key);
  return newOwner({ ...stage, operator, api, word, things: THINGS });
}

/** Whoever holds the key of `api`. A kind that is not among their `things` comes from `shared`, and is not theirs. */
export function newOwner({ operator, api, word, things, shared, app, signal }) {
  const usual = new Map();
  const made = [];
  let names = 0;

  /** The headers of a browser that has just signed in. */
  async function browser(key = api.key) {
    const headers = {
      'content-type': 'application/x-www-form-urlencoded',
      'x-tollgate-dashboard': 'true',
      cookie: `tollgate_browser=${word}`,
    };
    const reply = await api.call('POST', '/sign-in', `key=${key}`, { headers });
    return {
      ...headers,
      cookie: `${headers.cookie}; ${[reply.headers['set-cookie']].flat()[0].split(';')[0]}`,
    };
  }

  const newName = () => `${word}${String(names++).padStart(4, '0')}`;

  async function make(kind) {
    if (!things[kind]) return shared.make(kind);
    const value = await things[kind]({
      api,
      operator,
      app,
      signal,
      word,
      name: newName(),
      need,
      make,
      browser,
    });
    if (typeof value !== 'string') throw new Error(`Making a ${kind} gave ${value}`);
    made.push(value);
    return value;
  }

  function need(kind) {
    if (!things[kind]) return shared.need(kind);
    if (!usual.has(kind)) usual.set(kind, make(kind));
    return usual.get(kind);
  }

  async function valuesFor(slots) {
    const values = {};
    for (const slot of slots) {
      const [, isNew, kind] = /<(new )?(\w+)>/.exec(slot);
      values[slot] ??= await (isNew ? make(kind) : need(kind));
    }
    return values;
  }

  return {
    ...{ api, app, need, make, valuesFor, browser, newName, word },
    /** What `text` shows of this owner. */
    marksIn: (text) => [word, word.toUpperCase(), ...made].filter((mark) => text.includes(mark)),
  };
}
