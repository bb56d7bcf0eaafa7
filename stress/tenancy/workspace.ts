import { THINGS } from './things.ts';

/** A new workspace that makes things as they are asked for. All that it names or stores has its `word` in it. */
export async function newWorkspace(operator, word, { app, signal }) {
  const api = operator.as((await operator.post('/v1/workspaces', { name: word })).api_key.key);
  const usual = new Map();
  const made = [];
  let names = 0;

  /** The headers of a browser that has just signed in. */
  async function browser() {
    const headers = {
      'content-type': 'application/x-www-form-urlencoded',
      'x-tollgate-dashboard': 'true',
      cookie: `tollgate_browser=${word}`,
    };
    const reply = await api.call('POST', '/sign-in', `key=${api.key}`, { headers });
    return {
      ...headers,
      cookie: `${headers.cookie}; ${[reply.headers['set-cookie']].flat()[0].split(';')[0]}`,
    };
  }

  const newName = () => `${word}${String(names++).padStart(4, '0')}`;

  async function make(kind) {
    const value = await THINGS[kind]({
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
    ...{ api, app, need, valuesFor, browser, newName, word },
    /** What `text` shows of this workspace. */
    marksIn: (text) => [word, word.toUpperCase(), ...made].filter((mark) => text.includes(mark)),
  };
}
