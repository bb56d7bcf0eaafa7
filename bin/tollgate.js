#!/usr/bin/env node
// Kept to old syntax: on an old Node, this must get as far as its message.
const [major, minor] = process.versions.node.split('.').map(Number);
if (major < 24 || (major === 24 && minor < 15)) {
  console.error(
    `error: Tollgate needs Node 24.15 or newer, and this is ${process.versions.node}. Install a newer Node.`,
  );
  process.exit(2);
}
void import('../dist/cli/main.js');
