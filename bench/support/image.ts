import { launchRegistry } from '../../test/support/image-registry.ts';

/** Gives `use` an image in a registry on loopback, and the settings with which a server may reach that. */
export async function withImage(use) {
  const registry = await launchRegistry({ isOnPort: true });
  try {
    await registry.push('bench:1');
    await use(`${registry.address}/bench:1`, { outbound: { allow_private: [registry.address] } });
  } finally {
    await registry.stop();
  }
}
