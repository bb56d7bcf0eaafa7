import { ENGINE } from '../support/api.ts';

const isThere =
  (path, holds = () => true) =>
  async (api) => {
    const { status, body } = await api.call('GET', path);
    return status === 200 && holds(body);
  };

const keyAnswers = (key, status) => async (api) =>
  (await api.as(key).call('GET', '/v1/me')).status === status;

/** Each makes one write, and once that is acknowledged returns a check that it still holds. */
export const WRITES = {
  async secret(api, name) {
    const secret = await api.post('/v1/secrets', { name: name.toUpperCase(), value: `the value of ${name}` });
    return (_api, { secrets }) => secrets.some(({ id }) => id === secret.id);
  },
  async environment(api, name) {
    const { id } = await api.post('/v1/environments', { name, harness: 'command', command: ['true'] });
    return isThere(`/v1/environments/${id}`);
  },
  async key(api, name) {
    return keyAnswers((await api.post('/v1/api_keys', { name, kind: 'member' })).key, 200);
  },
  async revocation(api, name) {
    const { id, key } = await api.post('/v1/api_keys', { name, kind: 'member' });
    await api.delete(`/v1/api_keys/${id}`);
    return keyAnswers(key, 401);
  },
  async credit(api, name) {
    await api.post('/v1/billing/credits', { amount_usd: 0.01, description: name });
    return (_api, { ledger }) => ledger.filter(({ description }) => description === name).length === 1;
  },
  async toolSession(api, name) {
    const { session_id } = await api.post(`${ENGINE}/tool_router/session`, {
      user_id: name,
      workbench: false,
    });
    return isThere(`${ENGINE}/tool_router/session/${session_id}`);
  },
  async dataset(api, name) {
    const { id } = await api.post('/v1/datasets', { name, rows: [{ name }] });
    return isThere(`/v1/datasets/${id}`, ({ num_rows }) => num_rows === 1);
  },
};
