// The master key's two uses: `Vault` for credentials and `Cipher` for data. A ciphertext opens only at the place that
// it was sealed for, and no place is open to both, so neither can read what the other wrote.
import { type Cipher, DATA_KINDS } from '../base/cipher.ts';
import { readJson } from '../base/json.ts';
import type { MasterKey } from './encryption.ts';
import { reveal, revealInJson } from './reveal.ts';
import { hide, mapTexts, Secret } from './secret.ts';

declare module '../base/parts.ts' {
  interface AllParts {
    vault: Vault;
  }
}

const OAUTH_FLOW = /^links\/.*\/flow$/;
const DATA_PLACE = new RegExp(`^(${DATA_KINDS.join('|')})/`);

/** The fields that are stored beside a credential and are not secret, by place. */
const PUBLIC_FIELDS: [RegExp, string[]][] = [
  [/^auth_configs\//, ['id', 'tenant', 'host', 'clientAuth']],
  [OAUTH_FLOW, ['tap', 'state']],
];

/** Encrypts credentials, secret in and secret out. */
export class Vault {
  readonly #key: MasterKey;

  constructor(key: MasterKey) {
    this.#key = key;
  }

  seal(secret: Secret, place: string): string {
    return this.#key.seal(reveal(secret), requirePlaceFor(place, 'credential'));
  }

  open(sealed: string, place: string): Secret {
    return new Secret(this.#key.open(sealed, requirePlaceFor(place, 'credential')));
  }

  /** For an object that holds secrets. A secret in a public field is stored as its mask. */
  sealFields(fields: object, place: string): string {
    const masked = mapFields(fields, (value, name) =>
      value && isPublic(name, place) ? readJson(JSON.stringify(value)) : value,
    );
    return this.seal(new Secret(revealInJson(masked)), place);
  }

  /** Every text comes out as a secret, except in public fields. */
  openFields<Fields>(sealed: string, place: string): Fields {
    const fields = readJson(reveal(this.open(sealed, place)));
    return mapFields(fields, (value, name) =>
      isPublic(name, place) ? value : mapTexts(value, hide),
    ) as Fields;
  }
}

export function cipherOf(key: MasterKey): Cipher {
  return {
    seal: (text, place) => key.seal(text, requirePlaceFor(place, 'data')),
    open: (sealed, place) => key.open(sealed, requirePlaceFor(place, 'data')),
  };
}

function requirePlaceFor(place: string, wanted: 'credential' | 'data'): string {
  const kind = DATA_PLACE.test(place) && !OAUTH_FLOW.test(place) ? 'data' : 'credential';
  if (kind !== wanted)
    throw new Error(`${place} is not a place for ${wanted === 'data' ? 'data' : 'a credential'}`);
  return place;
}

function isPublic(name: string, place: string): boolean {
  return PUBLIC_FIELDS.some(([places, names]) => places.test(place) && names.includes(name));
}

function mapFields(fields: object, change: (value: unknown, name: string) => unknown): object {
  return Object.fromEntries(Object.entries(fields).map(([name, value]) => [name, change(value, name)]));
}
