import type { Preview } from '../../platform/environments/preview/wire.ts';
import type { Environment } from '../../platform/environments/routes.ts';
import { type Body, type Query, Upload } from '../calls.ts';
import { dependentsMethod, listMethod, method, Subject } from '../subject.ts';

export type EnvironmentDefinition = Body<'POST /v1/environments'>;

const TOML = 'application/toml';

export class Environments extends Subject {
  list = listMethod(this.api, 'GET /v1/environments');
  get = method(this.api, 'GET /v1/environments/{id}');
  dependents = dependentsMethod(this.api, 'GET /v1/environments/{id}/dependents');
  delete = method(this.api, 'DELETE /v1/environments/{id}');

  /**
   * Takes an environment.toml, or the same as an object. A known name gets a new version.
   * With `base_version`, saving over any other version is a `version_conflict`.
   */
  save(
    environment: string | Buffer | EnvironmentDefinition,
    base: Query<'POST /v1/environments'> = {},
  ): Promise<Environment> {
    const isToml = typeof environment === 'string' || Buffer.isBuffer(environment);
    return this.api.call('POST /v1/environments', base, isToml ? new Upload(environment, TOML) : environment);
  }

  /** Checks an environment.toml as saving it would, and says what it grants. */
  check(toml: string | Buffer, options: Query<'POST /v1/environments/preview'> = {}): Promise<Preview> {
    return this.api.call('POST /v1/environments/preview', options, new Upload(toml, TOML));
  }
}

export class SetupResults extends Subject {
  list = listMethod(this.api, 'GET /v1/setup_results');
  /** The next sessions run their setups again. */
  clear = method(this.api, 'DELETE /v1/setup_results');
}

export class Secrets extends Subject {
  /**
   * Stores a secret, or rotates the one of that name. Without `bindings`, a well-known name has its own, and a rotation
   * keeps those that the secret has. With `base_version`, replacing any other version is a `version_conflict`.
   */
  set = method(this.api, 'POST /v1/secrets');
  list = listMethod(this.api, 'GET /v1/secrets');
  dependents = dependentsMethod(this.api, 'GET /v1/secrets/{id}/dependents');
  delete = method(this.api, 'DELETE /v1/secrets/{id}');
}

export class Harnesses extends Subject {
  list = listMethod(this.api, 'GET /v1/harnesses');
  install = method(this.api, 'POST /v1/harnesses/{harness}/install');
}
