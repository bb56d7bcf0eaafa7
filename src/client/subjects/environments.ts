import type { z } from 'zod';
import type { List } from '../../base/paging.ts';
import type { Dependent } from '../../platform/dependents/wire.ts';
import type { environmentConfigSchema } from '../../platform/environments/config.ts';
import type { Preview } from '../../platform/environments/preview/wire.ts';
import type { Environment } from '../../platform/environments/routes.ts';
import type { HarnessInfo } from '../../platform/harnesses/routes.ts';
import { Deletable, type DeletedInUse, dependentsAt, Subject } from '../subject.ts';
import { part, withQuery } from '../transport.ts';

export type EnvironmentDefinition = z.input<typeof environmentConfigSchema>;

const TOML = 'application/toml';

export class Environments extends Deletable<Environment, DeletedInUse> {
  protected readonly path = '/v1/environments';

  /**
   * Takes an environment.toml, or the same as an object. A known name gets a new version.
   * With `base_version`, saving over any other version is a `version_conflict`.
   */
  save(
    environment: string | Buffer | EnvironmentDefinition,
    base: { base_version?: number | undefined; base_id?: string | undefined } = {},
  ): Promise<Environment> {
    const path = withQuery(this.path, base);
    return typeof environment === 'string' || Buffer.isBuffer(environment)
      ? this.http.upload('POST', path, TOML, environment)
      : this.http.json('POST', path, environment);
  }

  /** What would stop working without it. */
  dependents(id: string): Promise<Dependent[]> {
    return dependentsAt(this.http, this.pathOf(id));
  }

  /** Checks an environment.toml as saving it would, and says what it grants. */
  check(toml: string | Buffer, options: { grants?: boolean } = {}): Promise<Preview> {
    return this.http.upload('POST', withQuery(`${this.path}/preview`, options), TOML, toml);
  }
}

export class Harnesses extends Subject {
  async list(): Promise<HarnessInfo[]> {
    return (await this.http.json<List<HarnessInfo>>('GET', '/v1/harnesses')).data;
  }

  install(name: string): Promise<HarnessInfo> {
    return this.http.json('POST', `/v1/harnesses/${part(name)}/install`);
  }
}
