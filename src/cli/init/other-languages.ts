import { type Detector, managedVersion, versionIn } from './needs.ts';

export const go: Detector = (project, { variables }) => {
  if (!project.has('go.mod')) return undefined;
  const least = /^go\s+(\d+\.\d+)/m.exec(project.text('go.mod'))?.[1];
  return {
    title: 'Go',
    toolchains: { go: versionIn(managedVersion(project, 'go', 'golang')) ?? (least && `>=${least}`) },
    setup: ['go mod download'],
    registries: ['go'],
    mirrors: { go: /^http[^,|]+/.exec(variables.GOPROXY ?? '')?.[0] },
  };
};

export const rust: Detector = (project) => {
  if (!project.has('Cargo.toml')) return undefined;
  // rust-toolchain, with no extension, is either the channel alone or the same TOML.
  const lines = [...project.lines('rust-toolchain.toml'), ...project.lines('rust-toolchain')];
  const channel = lines
    .map((line) => /^(?:channel\s*=\s*["'])?([\w.-]+)["']?$/.exec(line)?.[1])
    .find(Boolean);
  const config = project.toml('.cargo/config.toml');
  const indexes = [
    ...config.at('registries').items.map((registry) => registry.at('index').text),
    ...config.at('source').items.map((source) => source.at('registry').text),
  ];
  return {
    title: 'Rust',
    toolchains: { rust: channel ?? versionIn(managedVersion(project, 'rust')) },
    setup: [project.has('Cargo.lock') ? 'cargo fetch --locked' : 'cargo fetch'],
    registries: ['crates', ...indexes.map((index) => index?.replace(/^sparse\+/, ''))],
  };
};

export const ruby: Detector = (project) => {
  if (!project.has('Gemfile')) return undefined;
  const gemfile = project.lines('Gemfile').join('\n');
  const pins = [
    project.lines('.ruby-version')[0],
    managedVersion(project, 'ruby'),
    /^ruby[ (]+["']([\d.]+)/m.exec(gemfile)?.[1],
  ];
  return {
    title: 'Ruby with Bundler',
    toolchains: { ruby: pins.map(versionIn).find(Boolean) },
    setup: ['bundle install'],
    registries: [
      'rubygems',
      ...Array.from(gemfile.matchAll(/\bsource[ (:]+["'](http[^"']+)/g), ([, url]) => url),
    ],
  };
};
