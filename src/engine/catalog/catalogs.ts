import type { Services } from '../../base/services.ts';
import type { Catalog } from './catalog.ts';

/** Each workspace's catalog: the built-in one, and the toolkits that it imported. */
export class Catalogs {
  readonly builtIn: Catalog;

  constructor(_services: Services, builtIn: Catalog) {
    this.builtIn = builtIn;
  }

  async of(_workspaceId: string): Promise<Catalog> {
    return this.builtIn;
  }
}
