import { expect, test } from 'vitest';
import { isCredential } from './credentials.ts';

const KEY = 'Zq81kdLw0PaaXy72hhQ4nn';

test.each([
  ...['TOKEN_GITHUB', 'SHOP_AUTH', 'API_KEYS', 'PROJECT_KEY', '--clientSecret'].map((name) => [name, KEY]),
  ['MYSQL_PWD', 'hunter'],
  ['--config', `{"region": "eu", "apiKey": "${KEY}"}`],
  ['--header', `X-API-Key: ${KEY}`],
  ['', `--fast --api-key ${KEY}`],
  ['DATABASE', `Server=db;Password=${KEY};`],
])('%s=%s is a credential', (name, value) => {
  expect(isCredential(name, value)).toBe(true);
});

test.each([
  ['PROJECT_KEY', 'ENG'],
  ['MAX_TOKENS', '4000'],
  ['AUTH_MODE', 'client_credentials'],
  ['TOKEN_URL', 'https://login.example/oauth2/token'],
  ['AUTH_DOMAIN', 'tenant42.eu.login.example'],
  ['KEY_FILE', '/etc/shop/key-2030.pem'],
  ['TEAM_ID', KEY],
  ['OAUTH_CLIENT_ID', KEY],
  ['--config', `{"apiKey": "", "team": "${KEY}"}`],
])('%s=%s is not', (name, value) => {
  expect(isCredential(name, value)).toBe(false);
});
