import { isContainer } from '../../base/json.ts';

/** In a private repository GitHub adds short-lived tokens to replies. An agent could use those to bypass Tollgate. */
export function withoutTokens(json: unknown): unknown {
  if (!isContainer(json)) return json;
  let clean = json;
  for (const key of Array.isArray(json) ? json.keys() : Object.keys(json)) {
    const value = fieldWithoutTokens(key, json[key]);
    if (value === json[key]) continue;
    if (clean === json) clean = Object(Array.isArray(json) ? [...json] : { ...json });
    if (value === undefined) delete clean[key];
    else clean[key] = value;
  }
  return clean;
}

function fieldWithoutTokens(key: string | number, value: unknown): unknown {
  if (key === 'temp_clone_token') return undefined;
  return key === 'download_url' && typeof value === 'string' ? value.split('?')[0] : withoutTokens(value);
}
